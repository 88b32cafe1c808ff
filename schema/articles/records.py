"""Articles as rows, and rows as articles."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import orjson
from sqlalchemy import Connection, Row, text

from ingest.article.model import Article
from ingest.web.urls import host_of
from schema.database import rows

_COLUMNS = """id, url, external_id, source, language, title, lead, body, authors, section, tags, categories,
    partial, published_at, updated_at"""


def content_of(article: Article) -> dict[str, object]:
    """Return the columns that come from the publisher, with their digest."""
    content: dict[str, object] = {
        "language": article.language,
        "title": article.title,
        "lead": article.lead,
        "body": article.body,
        "authors": article.authors,
        "section": article.section or None,
        "tags": article.tags,
        "categories": article.categories,
        "partial": article.partial,
        "published_at": article.published,
        "updated_at": article.updated,
    }
    named_source = {"source": article.source} if article.source and not host_of(article.url) else {}
    digest = blake2b(orjson.dumps(content | named_source), digest_size=12).hexdigest()
    return content | {"digest": digest, "external_id": None if article.id is None else str(article.id)}


def _article(row: Row[Any]) -> Article:
    return Article(
        title=row.title,
        lead=row.lead,
        body=row.body,
        language=row.language,
        url=row.url,
        id=row.external_id,
        published=row.published_at,
        updated=row.updated_at,
        authors=tuple(row.authors),
        section=row.section or "",
        tags=tuple(row.tags),
        categories=tuple(row.categories),
        partial=row.partial,
        source=row.source or "",
    )


def load(db: Connection, ids: list[int | None]) -> dict[int, Article]:
    query = f"SELECT {_COLUMNS} FROM articles WHERE id = ANY (CAST(:ids AS bigint[]))"
    return {row.id: _article(row) for row in rows(db, query, ids=ids)} if ids else {}


def labelled(db: Connection) -> Iterator[Article]:
    """Stream the articles that have categories, each story once."""
    query = f"SELECT {_COLUMNS} FROM articles WHERE categories <> '{{}}' AND duplicate_of IS NULL ORDER BY id"
    return map(_article, db.execute(text(query), execution_options={"yield_per": 500}))
