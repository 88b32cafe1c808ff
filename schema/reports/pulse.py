"""Whether the service works, and what to do if not. Cheap enough to ask for every few seconds."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from schema.database import run, value
from schema.leadership import LEADER
from schema.processes import ALIVE, LEAST_SILENCE, Timing
from schema.reports import delays
from schema.reports.blocked import BlockedHost, blocked_hosts
from schema.reports.delays import LatePolls, Queue

MOST_HOSTS_NAMED = 5
SILENCES_OF_OLD_NEWS = 10
"""News is old after poll_max_seconds, but no sooner than this."""


@dataclass(frozen=True)
class Pulse:
    problems: list[str]
    """Work stands still or falls behind, for a cause on this side."""
    warnings: list[str]
    """Part of the work waits, and a restart would not help."""
    running: bool
    standbys: int
    workers: int
    fault: str | None
    backlog: int
    """Fresh work that is due."""
    requeued: int
    working: int
    retrying: int
    backlog_age: float | None
    """Seconds that the oldest fresh work has been due, leaving out hosts that are paused or failing."""
    stalled_seconds: float
    """For so long there has been work that could be done, and no attempt has ended."""
    late_feeds: int
    poll_delay_seconds: float
    blocked_hosts: list[BlockedHost]


def duration(seconds: float) -> str:
    unit, size = next(pair for pair in [("d", 86_400), ("h", 3600), ("min", 60), ("s", 0)] if seconds >= 2 * pair[1])
    return f"{seconds / (size or 1):.0f} {unit}"


def pulse(db: Connection) -> Pulse:
    """The thresholds follow the settings of the service that is running, not those of whoever asks."""
    counts, waiting, blocked = _counts(db), delays.queues(db), blocked_hosts(db)
    news = [queue for queue in waiting if queue.fresh and not queue.resting]
    claimed = counts.pop("claimed")
    problems, warnings = [], _host_warnings(blocked)
    stalled, polls = 0.0, LatePolls(0, 0, 0, 0.0)
    if counts["running"]:
        timing = Timing(**value(db, "SELECT timing FROM installation"))
        stalled = delays.standstill(db, waiting)
        polls = delays.late_polls(db, max(timing.poll_min_seconds / 2, LEAST_SILENCE) + timing.download_seconds)
        if counts["fault"]:
            problems.append(counts["fault"])
        if counts["workers"]:
            problems += _standstill(stalled, claimed, timing)
        else:
            problems.append("no worker is running; start some with `newsrake work`")
        _judge_polls(polls, problems, warnings)
        _judge_news(news, timing, problems, warnings)
        warnings += map(in_the_way, delays.open_transactions(db, timing.silence))
    elif counts["workers"] or counts["standbys"]:
        problems.append("the coordinator is not running; unless it is replaced within a minute, start `newsrake run`")
    else:
        problems.append("the service is not running; start it with `newsrake run`")
    return Pulse(
        problems,
        warnings,
        **counts,
        backlog_age=max((max(0, queue.age) for queue in news), default=None),
        stalled_seconds=stalled,
        late_feeds=polls.feeds,
        poll_delay_seconds=polls.seconds,
        blocked_hosts=blocked,
    )


def _counts(db: Connection) -> dict[str, Any]:
    query = f"""SELECT * FROM (
            SELECT count(*) FILTER (WHERE role = 'leader') > 0 AND EXISTS ({LEADER}) AS running,
                count(*) FILTER (WHERE role = 'standby') AS standbys,
                count(*) FILTER (WHERE role = 'worker') AS workers, max(fault) AS fault
            FROM processes WHERE {ALIVE}
        ) alive, (
            SELECT count(*) AS working,
                count(*) FILTER (WHERE worker IS NOT NULL AND lease_until > now()) > 0 AS claimed
            FROM urls WHERE state = 'working'
        ) leased, (SELECT
            (SELECT count(*) FROM urls WHERE state = 'pending' AND stage = 'fetch' AND fresh) AS backlog,
            (SELECT count(*) FROM urls WHERE state = 'pending' AND stage = 'fetch' AND NOT fresh)
                + (SELECT count(*) FROM urls WHERE state = 'pending' AND stage <> 'fetch') AS requeued,
            (SELECT count(*) FROM urls WHERE state = 'retrying') AS retrying
        ) other"""
    return dict(run(db, query).mappings().one())


def _standstill(seconds: float, claimed: bool, timing: Timing) -> list[str]:
    """A worker that has an address in hand may need two downloads, robots.txt and the page, and the time to read it."""
    in_hand = 2 * timing.download_seconds + timing.parse_seconds if claimed else 0
    if seconds <= timing.silence + in_hand:
        return []
    return [
        f"work has stood still for {duration(seconds)}; see the workers' log, "
        "and that they use the same Redis as the service"
    ]


def _judge_polls(polls: LatePolls, problems: list[str], warnings: list[str]) -> None:
    late = f"polls are late, by up to {duration(polls.seconds)}, for {polls.feeds:,} of the feeds"
    if polls.hosts > polls.of_hosts / 2:
        problems.append(f"{late}; see the coordinator's log, or raise poll_min_seconds if it has too many")
    elif polls.feeds:
        warnings.append(f"{late}; their hosts are slow or have many feeds, and `newsrake feeds list` shows them")


def _judge_news(news: list[Queue], timing: Timing, problems: list[str], warnings: list[str]) -> None:
    """More workers do not help a host whose turns are all being used."""
    limit = max(timing.poll_max_seconds, SILENCES_OF_OLD_NEWS * timing.silence)
    old = sorted((queue for queue in news if queue.age > limit), key=lambda queue: -queue.age)
    paced: list[Queue] = []
    starved: list[Queue] = []
    for queue in old:
        has_turns = max(timing.host_delay, queue.crawl_delay) > 0
        (paced if has_turns and queue.free_for < timing.silence else starved).append(queue)
    if starved:
        problems.append(f"news has been waiting for {duration(starved[0].age)}; add workers with `newsrake work`")
    warnings += [
        f"{queue.host} lists more than its turns allow, and its news has waited for {duration(queue.age)}; "
        + ("its robots.txt sets the pace" if queue.crawl_delay > timing.host_delay else "lower host_delay if it agrees")
        for queue in paced[:MOST_HOSTS_NAMED]
    ]


def _host_warnings(blocked: list[BlockedHost]) -> list[str]:
    warnings = [
        f"{host.host}{f' ({host.reason})' if host.reason else ''} {host.advice}" for host in blocked[:MOST_HOSTS_NAMED]
    ]
    if more := len(blocked) - len(warnings):
        warnings.append(f"{more:,} more hosts are blocked; `newsrake status --json` lists them")
    return warnings


def in_the_way(transaction: dict[str, Any]) -> str:
    return (
        f"{transaction['program'] or 'a program'} has left a transaction open for {duration(transaction['seconds'])}, "
        f"and what it has locked waits; commit it, or SELECT pg_terminate_backend({transaction['pid']})"
    )
