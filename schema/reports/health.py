"""The totals behind `status`, /metrics and the dashboard."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from schema.database import rows, run
from schema.reports.blocked import blocked_hosts, count_others

Rows = list[dict[str, Any]]
SHOWN = 5


def _rows(db: Connection, sql: str, **parameters: object) -> Rows:
    return [dict(row) for row in run(db, sql, **parameters).mappings()]


@dataclass(frozen=True)
class Report:
    articles: int
    stored_last_hour: int
    stored_last_day: int
    last_stored_at: datetime | None
    failed: int
    skipped: int
    feeds: dict[str, int]
    """By state."""
    reasons: Rows
    """Of the last day's setbacks: state, reason, count."""
    hosts: Rows
    """Those with most setbacks in the last day: host, count, reason, paused_until."""
    troubled_feeds: Rows
    corpora: Rows
    problems: list[str]
    """Trouble with so many publishers that the cause is probably on this side."""


def _widespread_trouble(db: Connection) -> list[str]:
    """Hosts are counted, since one publisher may have most of the feeds or of the pages."""
    problems = []
    query = "SELECT count(*) FILTER (WHERE failures > 0) AS failing, count(*) AS feeds FROM feeds WHERE NOT paused"
    hosts = rows(db, f"{query} GROUP BY host")
    if sum(host.failing == host.feeds for host in hosts) > len(hosts) / 2:
        failing, feeds = sum(host.failing for host in hosts), sum(host.feeds for host in hosts)
        problems.append(f"{failing} of {feeds} feeds are failing; check this machine's network and proxy")
    blocked = [host.host for host in blocked_hosts(db) if host.kind != "paused"]
    if blocked and (others := count_others(db, blocked, most=len(blocked))) < len(blocked):
        problems.append(
            f"pages fail on {len(blocked)} of {len(blocked) + others} hosts; "
            "check this machine's network, proxy and user_agent"
        )
    return problems


def report(db: Connection, shown: int = SHOWN) -> Report:
    (totals,) = _rows(
        db,
        """SELECT (SELECT count(*) FROM articles) AS articles, (SELECT max(stored_at) FROM articles) AS last_stored_at,
            (SELECT count(*) FROM articles WHERE stored_at > now() - interval '1 hour') AS stored_last_hour,
            (SELECT count(*) FROM articles WHERE stored_at > now() - interval '1 day') AS stored_last_day,
            count(*) FILTER (WHERE state = 'failed') AS failed, count(*) FILTER (WHERE state = 'skipped') AS skipped
        FROM urls WHERE state IN ('failed', 'skipped')""",
    )
    setbacks = """(SELECT state, reason, host FROM urls WHERE state = 'retrying' UNION ALL SELECT state, reason, host
        FROM urls
        WHERE state IN ('failed', 'skipped') AND finished_at > now() - interval '1 day'
            AND reason <> 'removed') setbacks"""
    return Report(
        **totals,
        feeds=dict(rows(db, "SELECT state, count(*) FROM newsrake.feeds GROUP BY 1 ORDER BY 1")),
        reasons=_rows(db, f"SELECT state, reason, count(*) FROM {setbacks} GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"),
        hosts=_rows(
            db,
            f"""SELECT host, count(*), mode() WITHIN GROUP (ORDER BY reason) AS reason,
                (SELECT greatest(paused_until, backoff_until) FROM hosts h
                WHERE h.host = setbacks.host COLLATE "default" AND greatest(paused_until, backoff_until) > now())
                    AS paused_until
            FROM {setbacks} WHERE host <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT :shown""",
            shown=shown,
        ),
        troubled_feeds=_rows(
            db,
            """SELECT id, state, url, last_error FROM newsrake.feeds
            WHERE state <> 'paused' AND (state <> 'active' OR last_error IS NOT NULL)
            ORDER BY failures DESC, state, id LIMIT :shown""",
            shown=shown,
        ),
        corpora=_rows(db, "SELECT * FROM newsrake.corpus ORDER BY articles DESC, language"),
        problems=_widespread_trouble(db),
    )


def summary_since(db: Connection, moment: datetime) -> dict[str, int]:
    (row,) = _rows(
        db,
        """SELECT * FROM (
            SELECT count(*) FILTER (WHERE last_success_at >= :moment OR failures > 0) AS feeds_polled,
                count(*) FILTER (WHERE failures > 0) AS feeds_failing FROM feeds WHERE NOT paused
        ) feeds, (SELECT count(*) AS stored FROM articles WHERE stored_at >= :moment) stored, (
            SELECT count(*) FILTER (WHERE state = 'skipped') AS skipped,
                count(*) FILTER (WHERE state = 'failed') AS failed
            FROM urls WHERE state IN ('failed', 'skipped') AND finished_at >= :moment
        ) lost, (
            SELECT (SELECT count(*) FROM urls WHERE state = 'retrying')
                + (SELECT count(*) FROM urls WHERE state = 'pending' AND stage = 'fetch') AS waiting
        ) later""",
        moment=moment,
    )
    return row
