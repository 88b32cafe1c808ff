"""The sitemaps of each sitemap index, and what was last seen of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from ingest.feeds.entry import Entry
from ingest.feeds.sitemap_index import MAX_SITEMAPS
from schema.database import as_json, rows, run

_POLLED = """lastmod_read, due, etag, last_modified, digest, last_full_poll_at, asked_at, last_new_at, resting_until,
    last_error"""
_LIKELIEST_FIRST = "lastmod DESC NULLS LAST, rank, id"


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
    id: int | None = None
    depth: int = 1
    rank: int = 0
    is_index: bool = False


def of_feed(db: Connection, feed_id: int) -> list[Sitemap]:
    """Return the sitemaps level by level, and in each the likeliest to hold news first."""
    query = f"""SELECT url, lastmod, {_POLLED}, id, depth, rank, EXISTS (SELECT FROM sitemaps WHERE parent_id = s.id)
        FROM sitemaps s WHERE feed_id = :feed ORDER BY depth, {_LIKELIEST_FIRST}"""
    return [Sitemap(*row) for row in rows(db, query, feed=feed_id)]


def replace_all(db: Connection, feed_id: int, index: Sitemap | None, children: Sequence[Entry]) -> int:
    """Keep the sitemaps that an index, or else the feed, lists now, with what is known of them, and forget the others.

    Return how many of that level's sitemaps there was no room for.
    """
    place = {"feed": feed_id, "parent": index and index.id, "depth": index.depth + 1 if index else 1}
    ranked = enumerate(children, index.rank if index else 0)
    listed = {child.url: {"url": child.url, "rank": rank, "lastmod": child.updated} for rank, child in ranked}
    run(
        db,
        "DELETE FROM sitemaps WHERE feed_id = :feed AND parent_id IS NOT DISTINCT FROM :parent AND url <> ALL (:urls)",
        urls=list(listed),
        **place,
    )
    run(
        db,
        """INSERT INTO sitemaps AS s (feed_id, parent_id, depth, url, rank, lastmod)
        SELECT f.id, :parent, :depth, l.url, l.rank, l.lastmod
        FROM feeds f, json_populate_recordset(NULL::sitemaps, :listed) l
        WHERE f.id = :feed AND (:depth = 1 OR EXISTS (SELECT FROM sitemaps WHERE id = :parent))
        ON CONFLICT (feed_id, coalesce(parent_id, 0), url)
        DO UPDATE SET rank = excluded.rank, lastmod = excluded.lastmod
        WHERE (s.rank, s.lastmod) IS DISTINCT FROM (excluded.rank, excluded.lastmod)""",
        listed=as_json(list(listed.values())),
        **place,
    )
    beyond_limit = f"""SELECT id FROM sitemaps WHERE feed_id = :feed AND depth = :depth
        ORDER BY {_LIKELIEST_FIRST} OFFSET {MAX_SITEMAPS}"""
    return run(db, f"DELETE FROM sitemaps WHERE id IN ({beyond_limit})", **place).rowcount


def record(db: Connection, sitemaps: Sequence[Sitemap]) -> None:
    run(
        db,
        f"""UPDATE sitemaps s SET ({_POLLED}) = (SELECT {_POLLED} FROM (SELECT p.*) polled)
        FROM json_populate_recordset(NULL::sitemaps, :sitemaps) p WHERE s.id = p.id""",
        sitemaps=as_json(sitemaps),
    )
