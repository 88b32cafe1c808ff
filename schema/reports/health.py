"""The figures behind `status`, /healthz, /metrics and the dashboard."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from schema.database import LEADER_LOCK, LOCKS, rows, run
from schema.processes import ALIVE

Rows = list[dict[str, Any]]
SHOWN = 5


def _rows(db: Connection, sql: str, **parameters: object) -> Rows:
    return [dict(row) for row in run(db, sql, **parameters).mappings()]


@dataclass(frozen=True)
class Pulse:
    """Whether the service works. Cheap enough to ask for every few seconds."""

    running: bool
    standbys: int
    workers: int
    fault: str | None
    backlog: int
    """Fresh work that is due."""
    backlog_age: float | None
    """Seconds that the oldest of it has been due, leaving out hosts that are paused."""
    requeued: int
    working: int
    retrying: int

    @property
    def problems(self) -> list[str]:
        late = (self.backlog_age or 0) / 60
        checks = [
            (not self.running, "the service is not running; start it with `newsrake run`"),
            (self.running and not self.workers, "no worker is running; start some with `newsrake work`"),
            (self.fault, self.fault),
            (
                self.running and late > 60,
                f"news has been waiting for {late:.0f} minutes: add workers, or see the hosts",
            ),
        ]
        return [str(message) for failed, message in checks if failed]


def pulse(db: Connection) -> Pulse:
    (row,) = _rows(
        db,
        f"""SELECT * FROM (
            SELECT count(*) FILTER (WHERE role = 'leader') > 0 AND EXISTS (
                    SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database AND d.datname = current_database()
                    WHERE locktype = 'advisory' AND classid = :locks AND objid = :lock AND objsubid = 2
                ) AS running,
                count(*) FILTER (WHERE role = 'standby') AS standbys,
                    count(*) FILTER (WHERE role = 'worker') AS workers,
                max(fault) AS fault
            FROM processes WHERE {ALIVE}
        ) alive, (
            SELECT count(*) AS backlog,
                extract(epoch FROM now() - min(greatest(next_attempt_at, paused_until, backoff_until))
                FILTER (WHERE coalesce(greatest(paused_until, backoff_until) < now(), true)
                    AND coalesce(failures, 0) = 0))::float AS backlog_age
            FROM urls u LEFT JOIN hosts h ON h.host = u.host COLLATE "default"
            WHERE state = 'pending' AND stage = 'fetch' AND fresh
        ) due, (SELECT
            (SELECT count(*) FROM urls WHERE state = 'pending' AND stage = 'fetch' AND NOT fresh)
                + (SELECT count(*) FROM urls WHERE state = 'pending' AND stage <> 'fetch') AS requeued,
            (SELECT count(*) FROM urls WHERE state = 'working') AS working,
            (SELECT count(*) FROM urls WHERE state = 'retrying') AS retrying
        ) other""",
        locks=LOCKS,
        lock=LEADER_LOCK,
    )
    return Pulse(**row)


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

    @property
    def problems(self) -> list[str]:
        """Trouble with so much of the news that the cause is probably on this side."""
        polled, failing = sum(self.feeds.values()) - self.feeds.get("paused", 0), self.feeds.get("failing", 0)
        lost = sum(row["count"] for row in self.reasons if row["state"] != "skipped")
        checks = [
            (failing > polled / 2, f"{failing} of {polled} feeds are failing"),
            (
                lost > self.stored_last_day and lost >= 5,
                f"most pages failed in the last day: {lost}, against {self.stored_last_day} stored",
            ),
        ]
        return [message for failed, message in checks if failed]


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
            """SELECT id, state, url, last_error FROM newsrake.feeds WHERE state NOT IN ('active', 'paused')
            ORDER BY failures DESC, state, id LIMIT :shown""",
            shown=shown,
        ),
        corpora=_rows(db, "SELECT * FROM newsrake.corpus ORDER BY articles DESC, language"),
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
