"""The poller's view of the feeds: which are due, and how each poll went."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from schema.database import as_json, rows, run, value

CLOCK_SLACK_SECONDS = 1.0

_COLUMNS = """url, host, title, etag, last_modified, digest, gap, failures, last_error, last_full_poll_at,
    last_success_at, last_new_at, last_entry_at, quiet_at, next_poll_at, unfinished_reads"""


@dataclass(frozen=True, slots=True)
class FeedState:
    id: int
    category: str | None
    language: str | None
    now: datetime
    """The database's clock when the feed was found due, so that machines need not agree on the time."""
    is_index: bool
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
    unfinished_reads: int
    """How often in a row the poller has ended while it was reading this feed."""


def due(
    db: Connection, count: int, busy_feeds: list[int], busy_hosts: list[str], longest_wait: float
) -> list[FeedState]:
    """A poll that is further off than the longest wait was planned by a clock that was ahead, and is due too."""
    found = rows(
        db,
        f"""SELECT id, category, language, now(), EXISTS (SELECT FROM sitemaps WHERE feed_id = feeds.id), {_COLUMNS}
        FROM feeds
        WHERE NOT paused AND (next_poll_at <= now() OR next_poll_at > now() + (:longest + :slack) * interval '1s')
            AND id NOT IN (SELECT json_array_elements_text(:feeds)::int)
            AND host NOT IN (SELECT json_array_elements_text(:hosts))
        ORDER BY next_poll_at LIMIT :count""",
        longest=float(longest_wait),
        slack=CLOCK_SLACK_SECONDS,
        count=count,
        feeds=as_json(busy_feeds),
        hosts=as_json(busy_hosts),
    )
    return [FeedState(*row) for row in found]


def set_unfinished_reads(db: Connection, feed_id: int, unfinished_reads: int) -> None:
    limit_waits(db, lock_seconds=1)
    run(db, "SET LOCAL synchronous_commit = off")  # It need only outlive the poller, not the server.
    run(db, "UPDATE feeds SET unfinished_reads = :reads WHERE id = :id", id=feed_id, reads=unfinished_reads)


def forgive_unfinished_reads(db: Connection) -> None:
    """For a poller that stops because it is asked to, which is no feed's fault."""
    run(
        db,
        """UPDATE feeds SET unfinished_reads = 0
        WHERE id IN (SELECT id FROM feeds WHERE unfinished_reads > 0 FOR NO KEY UPDATE SKIP LOCKED)""",
    )


def record(db: Connection, feeds: Sequence[FeedState]) -> set[int]:
    """Save the feeds' states, and return the ids of those that another transaction holds, which are not saved.

    One that has moved to where another feed is keeps its old address.
    """
    ids = [feed.id for feed in feeds]
    existing = set(run(db, "SELECT id FROM feeds WHERE id = ANY (:ids)", ids=ids).scalars())
    free = set(run(db, "SELECT id FROM feeds WHERE id = ANY (:ids) FOR UPDATE SKIP LOCKED", ids=ids).scalars())
    feeds = [feed for feed in feeds if feed.id in free]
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
    return existing - free


def limit_waits(db: Connection, lock_seconds: float, statement_seconds: float = 10) -> None:
    """Set shorter limits than the session's for this transaction, since other polls are waiting for it."""
    run(
        db,
        "SELECT set_config('lock_timeout', :lock, true), set_config('statement_timeout', :statement, true)",
        lock=f"{lock_seconds * 1000:.0f}",
        statement=f"{statement_seconds * 1000:.0f}",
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
