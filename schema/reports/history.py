"""What is known of one address or one article."""

from typing import Any

from sqlalchemy import Connection

from ingest.errors import RejectedError, UsageError
from ingest.web.urls import clean_url, url_key
from schema.database import run, value


def url_id(db: Connection, url: str, writer: bool = False) -> int | None:
    """Find an address in any spelling; with `writer`, the one that its article was made from."""
    try:
        key = url if url.startswith("urn:") else url_key(clean_url(url if ":" in url else f"https://{url}"))
    except RejectedError as error:
        raise UsageError(f"{url} is not an address: {error.detail}") from None
    found: int | None = value(
        db,
        """SELECT coalesce(a.url_id, u.id) FROM urls u LEFT JOIN articles a ON a.id = u.article_id AND :writer
        WHERE u.key IN (:key, :key || '#' || :anchor) ORDER BY u.key DESC LIMIT 1""",
        key=key,
        anchor=url.partition("#")[2],
        writer=writer,
    )
    return found


def of_url(db: Connection, url_id: int) -> dict[str, Any]:
    found = run(
        db,
        """SELECT u.url, state, stage, u.reason, detail, attempts, u.first_seen_at, finished_at, next_attempt_at,
            article_id, a.url AS article_url, a.title, a.duplicate_of, a.partial, a.note,
            ARRAY(SELECT url FROM newsrake.feeds WHERE id = ANY (u.feed_ids) ORDER BY id) AS feeds,
            ARRAY(SELECT url FROM newsrake.urls WHERE article_id = u.article_id AND url <> u.url
                UNION SELECT url FROM aliases WHERE url_id = u.id ORDER BY 1) AS other_addresses,
            (SELECT fetched_at FROM pages WHERE url_id = u.id) AS page_kept_since,
            (SELECT greatest(paused_until, backoff_until) FROM hosts h
                WHERE h.host = u.host COLLATE "default" AND greatest(paused_until, backoff_until) > now())
                    AS host_paused_until
        FROM urls u LEFT JOIN articles a ON a.id = u.article_id WHERE u.id = :id""",
        id=url_id,
    )
    return dict(found.mappings().one())


def feeds_of_site(db: Connection, source: str) -> list[dict[str, Any]]:
    query = """SELECT id, state, url, last_success_at, last_error FROM newsrake.feeds WHERE id IN (
        SELECT id FROM feeds WHERE host = :source OR right(host, length(:source) + 1) = '.' || :source)
        ORDER BY id LIMIT 10"""
    return [dict(row) for row in run(db, query, source=source).mappings()]


def of_article(db: Connection, article_id: int) -> dict[str, Any] | None:
    found = run(
        db,
        """SELECT id, url, title, language, extractor_version, stoplist_version, note,
            ARRAY(SELECT phrase FROM keyphrases WHERE article_id = a.id ORDER BY rank) AS phrases
        FROM articles a WHERE id = :id""",
        id=min(article_id, 2**63 - 1),
    )
    return next((dict(row) for row in found.mappings()), None)
