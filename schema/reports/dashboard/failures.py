"""The addresses whose pages could not be had, and how much work ended well or ill."""

from dataclasses import asdict, dataclass
from datetime import timedelta

from sqlalchemy import Connection

from schema.reports.dashboard import Rows, select

STATES = ("failed", "skipped", "retrying", "stored")
"""A stored address is a setback when its feed's text stands in for the page."""

_LOST = "state IN ('failed', 'skipped') AND reason <> 'removed'"


@dataclass(frozen=True)
class Setbacks:
    """A selection of setbacks. Those that await a retry are in every period."""

    period: timedelta | None = None
    feed: int | None = None
    host: str = ""
    state: str = ""
    reason: str = ""

    @property
    def sql(self) -> str:
        columns = """id, url, host, state, coalesce(reason, 'unknown') AS reason, detail, attempts, finished_at,
            next_attempt_at, feed_id, feed_ids"""
        ended = "finished_at > now() - CAST(:period AS interval)" if self.period else "finished_at IS NOT NULL"
        narrowed = " AND (feed_id = :feed OR :feed = ANY (feed_ids))" if self.feed else ""
        return f"""(
            SELECT * FROM (
                SELECT {columns} FROM urls WHERE state = 'retrying'
                UNION ALL SELECT {columns} FROM urls WHERE {_LOST} AND {ended}
                UNION ALL SELECT {columns} FROM urls WHERE state = 'stored' AND reason = 'feed_text' AND {ended}
            ) every WHERE :host IN ('', host) AND :state IN ('', state) AND :reason IN ('', reason){narrowed}
        ) setbacks"""


def reasons(db: Connection, chosen: Setbacks) -> Rows:
    """Count the setbacks by state and reason, and name the host that has most of each."""
    query = f"""SELECT state, reason, sum(count)::bigint AS count, count(*) AS hosts,
            (array_agg(host ORDER BY count DESC, host))[1] AS host
        FROM (SELECT state, reason, host, count(*) FROM {chosen.sql} GROUP BY 1, 2, 3) by_host
        GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"""
    return select(db, query, **asdict(chosen))


def addresses(db: Connection, chosen: Setbacks, offset: int, limit: int) -> Rows:
    """Return the latest setbacks, each with the feeds that list it."""
    query = f"""SELECT *, (
            SELECT coalesce(json_agg(f ORDER BY id), '[]')
            FROM (SELECT id, title, url FROM newsrake.feeds WHERE id = ANY (feed_ids || feed_id)) f
        ) AS feeds
        FROM (SELECT * FROM {chosen.sql} ORDER BY finished_at DESC, id DESC OFFSET :offset LIMIT :limit) latest
        ORDER BY finished_at DESC, id DESC"""
    return select(db, query, offset=offset, limit=limit, **asdict(chosen))


def throughput(db: Connection, period: timedelta, step: timedelta) -> Rows:
    """Return for each step of time how many articles were stored and addresses lost.

    The first step is cut short, so that the steps add up to exactly the period.
    """
    return select(
        db,
        f"""SELECT start, lost.*, (
            SELECT count(*) FROM articles WHERE stored_at > since AND stored_at >= start AND stored_at < start + step
        ) AS stored
        FROM (SELECT CAST(:step AS interval) AS step, now() - CAST(:period AS interval) AS since) asked,
            generate_series(date_bin(step, since, '2000-01-01'), now(), step) start, LATERAL (
                SELECT count(*) FILTER (WHERE state = 'skipped') AS skipped,
                    count(*) FILTER (WHERE state = 'failed') AS failed
                FROM urls WHERE {_LOST} AND finished_at > since AND finished_at >= start AND finished_at < start + step
            ) lost ORDER BY start""",
        period=period,
        step=step,
    )
