"""Telling a host's failure from a page's. Only different pages that fail in a row count against the host."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from schema.database import as_json, rows, run
from schema.worklist.retries import Retries

FAILURES_BEFORE_BACKOFF = 5
LONGEST_BACKOFF_IN_FIRST_WAITS = 60
"""Half an hour, by default."""
# News is always let through soon: it is how a host shows that only some old pages are broken.
NEWS_BACKOFF = 2.0
FAILURES_OF_AN_OUTAGE, NEWS_BACKOFF_IN_OUTAGE = 20, 30.0


class Backoff(NamedTuple):
    news: float
    rest: float
    """For retries and old work."""


def backoff(failures: int, retries: Retries) -> Backoff:
    if failures < FAILURES_BEFORE_BACKOFF:
        return Backoff(0.0, 0.0)
    doubled = 2.0 ** min(failures - FAILURES_BEFORE_BACKOFF + 1, 64)
    rest = min(doubled, LONGEST_BACKOFF_IN_FIRST_WAITS * retries.first_wait)
    news = NEWS_BACKOFF if failures < FAILURES_OF_AN_OUTAGE else NEWS_BACKOFF_IN_OUTAGE
    return Backoff(min(news, rest, retries.first_wait), rest)


def record_failures(db: Connection, first_failures: Mapping[str, int], retries: Retries) -> None:
    """Make these hosts rest. Each comes with the number of its pages that failed for the first time, perhaps none."""
    if not first_failures:
        return
    counted = rows(
        db,
        """INSERT INTO hosts AS h (host, failures, failing_since)
        SELECT key, value::int, now() FROM json_each_text(:failures) ORDER BY 1
        ON CONFLICT (host) DO UPDATE SET failures = h.failures + excluded.failures,
            failing_since = CASE WHEN h.failures = 0 THEN now() ELSE h.failing_since END
        RETURNING host, failures""",
        failures=as_json(first_failures),
    )
    waits = [{"host": host, **backoff(failures, retries)._asdict()} for host, failures in counted]
    run(
        db,
        """UPDATE hosts h
        SET news_backoff_until = now() + w.news * interval '1s', backoff_until = now() + w.rest * interval '1s'
        FROM json_to_recordset(:waits) AS w (host text, news float, rest float) WHERE h.host = w.host AND w.rest > 0""",
        waits=as_json(waits),
    )


def record_successes(db: Connection, hosts: Collection[str], retries: Retries) -> None:
    """When a host is back, the addresses that failed while it was away need not wait out their time."""
    if not hosts:
        return
    for host, since in forgive(db, hosts):
        run(
            db,
            """UPDATE urls SET next_attempt_at = now() + :wait * interval '1s' WHERE id = ANY (ARRAY(
                SELECT id FROM urls WHERE host = :host AND state NOT IN ('pending', 'working')
                    AND next_attempt_at > now() + :wait * interval '1s' AND finished_at >= :since
                    AND reason NOT IN ('host_paused', 'robots')
                FOR UPDATE SKIP LOCKED))""",
            host=host,
            since=since,
            wait=retries.first_wait,
        )


def forgive(db: Connection, hosts: Collection[str]) -> Sequence[tuple[str, datetime]]:
    """End these hosts' back-off, and return those that were failing, with since when."""
    query = """UPDATE hosts SET backoff_until = '-infinity', news_backoff_until = '-infinity', failures = 0
        WHERE failures > 0 AND host = ANY (CAST(:hosts AS text[])) RETURNING host, failing_since"""
    return rows(db, query, hosts=sorted(hosts))
