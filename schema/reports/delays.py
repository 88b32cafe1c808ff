"""What has waited longer than it should: polls, due work, and whatever another program's transaction holds."""

from typing import Any, NamedTuple

from sqlalchemy import Connection

from schema.database import rows, run

_TURN_HOST = "coalesce(redirect_host, host)"
_MAY_GO = """greatest(u.next_attempt_at, h.next_at, h.paused_until,
    CASE WHEN u.fresh THEN h.news_backoff_until ELSE h.backoff_until END)"""
_ITS_HOST = 'LEFT JOIN LATERAL (SELECT * FROM hosts WHERE host = u.name COLLATE "default" LIMIT 1) h ON true'
_SERVING_SINCE = "(SELECT least(serving_since, now()) FROM installation)"


class Queue(NamedTuple):
    """A host's pending fetches, either the fresh ones or the rest. Times are in seconds."""

    host: str
    fresh: bool
    age: float
    """Since the oldest fell due."""
    free_for: float
    """Since then, or since the host last made it wait. Negative while it still does."""
    resting: bool
    crawl_delay: float


def queues(db: Connection) -> list[Queue]:
    """The cost depends on the number of hosts, not on the length of their backlogs."""
    waiting = "state = 'pending' AND stage = 'fetch' AND fresh = w.fresh"
    query = f"""WITH RECURSIVE w (fresh, name) AS (
            VALUES (true, '' COLLATE "C"), (false, '')
            UNION ALL SELECT fresh, (SELECT min({_TURN_HOST}) FROM urls WHERE {waiting} AND {_TURN_HOST} > w.name)
            FROM w WHERE name IS NOT NULL
        )
        SELECT u.name, u.fresh, extract(epoch FROM now() - u.next_attempt_at)::float,
            extract(epoch FROM now() - {_MAY_GO})::float,
            coalesce(h.paused_until > now() OR h.failures > 0, false), coalesce(h.crawl_delay, 0)
        FROM w, LATERAL (
            SELECT w.name, fresh, coalesce(next_attempt_at, now()) AS next_attempt_at FROM urls
            WHERE {waiting} AND {_TURN_HOST} = w.name ORDER BY urls.next_attempt_at LIMIT 1
        ) u {_ITS_HOST}"""
    return [Queue(*row) for row in rows(db, query)]


def standstill(db: Connection, waiting: list[Queue]) -> float:
    """Return for how many seconds there has been work that could be done, while no attempt has ended."""
    ((other_work, quiet),) = rows(
        db,
        f"""SELECT extract(epoch FROM now() - least(
                (SELECT min({_MAY_GO})
                FROM (SELECT *, {_TURN_HOST} AS name FROM urls WHERE state = 'working') u {_ITS_HOST}),
                (SELECT next_attempt_at FROM urls WHERE state = 'pending' AND stage <> 'fetch'
                ORDER BY fresh, id LIMIT 1),
                (SELECT min(next_attempt_at) FROM urls WHERE state NOT IN ('pending', 'working')),
                now()))::float,
            extract(epoch FROM now() - greatest(
                (SELECT max(finished_at) FROM urls WHERE finished_at <= clock_timestamp()),
                {_SERVING_SINCE}))::float""",
    )
    could_be_done_for: float = max([other_work, *(queue.free_for for queue in waiting)])
    return max(0.0, min(could_be_done_for, quiet))


class LatePolls(NamedTuple):
    feeds: int
    hosts: int
    of_hosts: int
    seconds: float
    """By which the latest of all is overdue, whether or not that counts as late."""


def late_polls(db: Connection, grace: float) -> LatePolls:
    """The time before the service was started does not count."""
    (row,) = rows(
        db,
        f"""SELECT count(*) FILTER (WHERE late > :grace), count(DISTINCT host) FILTER (WHERE late > :grace),
            count(DISTINCT host), greatest(max(late), 0)
        FROM (
            SELECT host, extract(epoch FROM now() - greatest(next_poll_at, {_SERVING_SINCE}))::float AS late
            FROM feeds WHERE NOT paused
        ) polls""",
        grace=grace,
    )
    return LatePolls(*row)


def open_transactions(db: Connection, seconds: float) -> list[dict[str, Any]]:
    """Return pid, program and seconds of the transactions that have held more than a reader's locks for so long.

    newsrake's own may be at work for long, and count only while they are idle. Another role's are not visible.
    """
    query = """SELECT pid, application_name AS program, extract(epoch FROM now() - xact_start)::float AS seconds
        FROM pg_stat_activity
        WHERE datname = current_database() AND backend_type = 'client backend'
            AND CASE WHEN application_name <> current_setting('application_name') THEN xact_start
                WHEN state <> 'active' THEN state_change + :seconds * interval '1s' END
                < now() - :seconds * interval '1s'
            AND pid IN (SELECT pid FROM pg_locks JOIN pg_class c ON c.oid = relation
                WHERE granted AND mode <> 'AccessShareLock' AND relnamespace = 'newsrake_data'::regnamespace)
        ORDER BY xact_start"""
    return [dict(row) for row in run(db, query, seconds=seconds).mappings()]
