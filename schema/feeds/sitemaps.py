"""The sitemaps of each sitemap index, and what was last seen of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from ingest.feeds.entry import Entry
from schema.database import as_json, rows, run

_POLLED = """lastmod_read, due, etag, last_modified, digest, last_full_poll_at, asked_at, last_new_at, resting_until,
    last_error"""


@dataclass(frozen=True, slots=True)
class Sitemap:
    url: str
    lastmod: datetime | None = None
    lastmod_read: datetime | None = None
    due: bool = False
    etag: str = ""
    last_modified: str = ""
    digest: str = ""
    last_full_poll_at: datetime | None = None
    asked_at: datetime | None = None
    last_new_at: datetime | None = None
    resting_until: datetime | None = None
    last_error: str | None = None


def of_feed(db: Connection, feed_id: int) -> list[Sitemap]:
    """Return the sitemaps, the likeliest to hold news first."""
    found = rows(db, f"SELECT url, lastmod, {_POLLED} FROM sitemaps WHERE feed_id = :feed ORDER BY rank", feed=feed_id)
    return [Sitemap(*row) for row in found]


def replace_all(db: Connection, feed_id: int, children: Sequence[Entry]) -> None:
    """Keep the sitemaps that an index lists now, with what is known of them, and forget the others."""
    listed = {child.url: {"url": child.url, "rank": n, "lastmod": child.updated} for n, child in enumerate(children)}
    run(db, "DELETE FROM sitemaps WHERE feed_id = :feed AND url <> ALL (:urls)", feed=feed_id, urls=list(listed))
    run(
        db,
        """INSERT INTO sitemaps AS s (feed_id, url, rank, lastmod)
        SELECT f.id, l.url, l.rank, l.lastmod FROM feeds f, json_populate_recordset(NULL::sitemaps, :listed) l
        WHERE f.id = :feed
        ON CONFLICT (feed_id, url) DO UPDATE SET rank = excluded.rank, lastmod = excluded.lastmod
        WHERE (s.rank, s.lastmod) IS DISTINCT FROM (excluded.rank, excluded.lastmod)""",
        feed=feed_id,
        listed=as_json(list(listed.values())),
    )


def record(db: Connection, feed_id: int, sitemaps: Sequence[Sitemap]) -> None:
    run(
        db,
        f"""UPDATE sitemaps s SET ({_POLLED}) = (SELECT {_POLLED} FROM (SELECT p.*) polled)
        FROM json_populate_recordset(NULL::sitemaps, :sitemaps) p WHERE s.feed_id = :feed AND s.url = p.url""",
        feed=feed_id,
        sitemaps=as_json(sitemaps),
    )
