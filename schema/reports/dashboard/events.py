"""Who has covered an event, and when there last was one."""

from datetime import datetime

from sqlalchemy import Connection

from schema.database import rows, value
from schema.reports.dashboard import Rows, select

SOURCES_NAMED = 8


def latest_news_at(db: Connection) -> datetime | None:
    moment: datetime | None = value(db, "SELECT max(last_at) FROM events WHERE last_at <= now()")
    return moment


def first_sources(db: Connection, event_ids: list[int]) -> dict[int, list[str]]:
    """Return the sources that were first to report each event."""
    query = f"""SELECT id, ARRAY(
            SELECT source FROM article_events m, LATERAL (
                SELECT source, dated_at FROM search_texts WHERE article_id = m.article_id OFFSET 0
            ) a WHERE event_id = id AND source IS NOT NULL
            GROUP BY source ORDER BY min(dated_at), source LIMIT {SOURCES_NAMED}
        ) FROM unnest(CAST(:ids AS bigint[])) id"""
    return dict(rows(db, query, ids=event_ids))


def coverage(db: Connection, event_id: int) -> Rows:
    """Return each article's id, source and time, the earliest first."""
    query = """SELECT article_id AS id, source, dated_at AS appeared_at
        FROM article_events JOIN search_texts USING (article_id)
        WHERE event_id = :id ORDER BY appeared_at, id"""
    return select(db, query, id=event_id)
