"""Who has covered an event, and when there last was one."""

from datetime import datetime

from sqlalchemy import Connection

from schema.database import value
from schema.reports.dashboard import Rows, select


def latest_news_at(db: Connection) -> datetime | None:
    moment: datetime | None = value(db, "SELECT max(last_at) FROM events WHERE last_at <= now()")
    return moment


def coverage(db: Connection, event_id: int) -> Rows:
    """Return each article's id, source and time, the earliest first."""
    query = """SELECT article_id AS id, source, dated_at AS appeared_at
        FROM article_events JOIN search_texts USING (article_id)
        WHERE event_id = :id ORDER BY appeared_at, id"""
    return select(db, query, id=event_id)
