"""The operator's list of feeds."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, RowMapping

from ingest.errors import NewsrakeError
from ingest.feeds.opml import Subscription
from ingest.web.urls import clean_url, host_of
from schema.database import as_json, run, value


def add(db: Connection, subscriptions: Sequence[Subscription]) -> int:
    """Add feeds and return how many were new. A known one only takes a category or language that is given."""
    given = {
        (url := clean_url(s.url, of_feed=True)): {
            "url": url,
            "host": host_of(url),
            "title": s.title or None,
            "category": s.category or None,
            "language": s.language or None,
        }
        for s in subscriptions
    }
    return int(
        value(
            db,
            """WITH given AS (
                SELECT g.*, coalesce((SELECT id FROM feeds WHERE url = g.url),
                    (SELECT id FROM feeds WHERE added_as = g.url)) id
                FROM json_to_recordset(:given) AS g (url text, host text, title text, category text, language text)
            ), changed AS (
                UPDATE feeds f SET category = coalesce(g.category, f.category),
                    language = coalesce(g.language, f.language),
                    etag = '', last_modified = '', digest = ''
                FROM given g WHERE f.id = g.id AND (g.category IS NOT NULL AND g.category IS DISTINCT FROM f.category
                    OR g.language IS NOT NULL AND g.language IS DISTINCT FROM f.language)
                RETURNING f.id
            ), forgotten AS (
                DELETE FROM sitemaps WHERE feed_id IN (SELECT id FROM changed)
            ), added AS (
                INSERT INTO feeds (url, added_as, host, title, category, language)
                SELECT url, url, host, title, category, language FROM given WHERE id IS NULL
                ON CONFLICT DO NOTHING RETURNING 1
            ) SELECT count(*) FROM added""",
            given=as_json(list(given.values())),
        )
    )


def find_all(db: Connection, names: Iterable[str]) -> list[int]:
    return sorted({find(db, name) for name in names})


def find(db: Connection, name: str) -> int:
    """Return the id of the feed that an id or an address names."""
    if name.isdecimal():
        found = value(db, "SELECT id FROM feeds WHERE id::text = :id", id=name)
    else:
        url = clean_url(name, of_feed=True)
        found = value(db, "SELECT min(id) FROM feeds WHERE :url IN (url, added_as)", url=url)
    if found is None:
        raise NewsrakeError(f"there is no feed {name}; `newsrake feeds list` shows them")
    return int(found)


def remove(db: Connection, ids: list[int]) -> None:
    run(db, "DELETE FROM feeds WHERE id = ANY (:ids)", ids=ids)


def set_paused(db: Connection, ids: list[int], paused: bool) -> None:
    run(db, "UPDATE feeds SET paused = :paused, next_poll_at = now() WHERE id = ANY (:ids)", ids=ids, paused=paused)


def overview(db: Connection) -> Sequence[RowMapping]:
    return run(db, "SELECT * FROM newsrake.feeds ORDER BY id").mappings().all()


def subscriptions(db: Connection) -> list[Subscription]:
    query = "SELECT url, coalesce(title, ''), coalesce(category, ''), coalesce(language, '') FROM feeds ORDER BY id"
    return [Subscription(*row) for row in run(db, query)]
