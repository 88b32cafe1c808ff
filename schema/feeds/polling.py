"""The poller's view of the feeds: which are due, and how each poll went."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from schema.database import as_json, rows, run, value

_COLUMNS = """url, host, title, etag, last_modified, digest, gap, failures, last_error, last_full_poll_at,
    last_success_at, last_new_at, last_entry_at, quiet_at, next_poll_at"""


@dataclass(frozen=True, slots=True)
class FeedState:
    id: int
    category: str | None
    language: str | None
    now: datetime
    """The database's clock when the feed was found due, so that machines need not agree on the time."""
    url: str
    host: str
    title: str | None
    etag: str
    last_modified: str
    digest: str
    gap: float | None
    failures: int
    last_error: str | None
    last_full_poll_at: datetime | None
    last_success_at: datetime | None
    last_new_at: datetime | None
    last_entry_at: datetime | None
    quiet_at: datetime | None
    next_poll_at: datetime


def due(db: Connection, count: int, busy_feeds: list[int], busy_hosts: list[str]) -> list[FeedState]:
    found = rows(
        db,
        f"""SELECT id, category, language, now(), {_COLUMNS} FROM feeds
        WHERE NOT paused AND next_poll_at <= now()
            AND id NOT IN (SELECT json_array_elements_text(:feeds)::int)
            AND host NOT IN (SELECT json_array_elements_text(:hosts))
        ORDER BY next_poll_at LIMIT :count""",
        count=count,
        feeds=as_json(busy_feeds),
        hosts=as_json(busy_hosts),
    )
    return [FeedState(*row) for row in found]


def record(db: Connection, feeds: Sequence[FeedState]) -> None:
    """Save the feeds' states. One that has moved to where another feed is keeps its old address."""
    # Two feeds of one batch must not both take the same new address.
    holders = {feed.url: feed.id for feed in feeds}
    kept = _COLUMNS.removeprefix("url, host, ")
    run(
        db,
        f"""UPDATE feeds f SET ({kept}) = (SELECT {kept} FROM (SELECT p.*) polled),
            (url, host) = (SELECT CASE WHEN free THEN p.url ELSE f.url END, CASE WHEN free THEN p.host ELSE f.host END
                FROM (SELECT p.url <> f.url AND p.id = ANY (:holders)
                    AND NOT EXISTS (SELECT FROM feeds WHERE url = p.url) AS free) m)
        FROM json_populate_recordset(NULL::feeds, :feeds) p WHERE f.id = p.id""",
        feeds=as_json(feeds),
        holders=list(holders.values()),
    )


def make_all_due(db: Connection) -> datetime:
    run(db, "UPDATE feeds SET next_poll_at = now() WHERE NOT paused AND next_poll_at > now()")
    return now(db)


def now(db: Connection) -> datetime:
    moment: datetime = value(db, "SELECT now()")
    return moment


def any_due_since(db: Connection, moment: datetime) -> bool:
    query = "SELECT EXISTS (SELECT FROM feeds WHERE NOT paused AND next_poll_at <= :moment)"
    return bool(value(db, query, moment=moment))
