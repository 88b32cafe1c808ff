"""The stored articles that a classifier can learn from."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from sqlalchemy import Connection, text

from ingest.labels.files import Reference
from ingest.web.urls import url_key
from schema.database import rows

Field = Literal["categories", "section", "tags"]

_LABELS: dict[Field | None, str] = {
    "categories": "categories",
    "section": "array_remove(ARRAY[section], NULL)",
    "tags": "tags",
    None: "CAST('{}' AS text[])",
}
_MATCHES: dict[Reference, str] = {
    "article_id": "SELECT CAST(id AS text), id FROM articles WHERE CAST(id AS text) = ANY (:keys)",
    "id": "SELECT external_id, id FROM articles WHERE external_id = ANY (:keys)",
    "url": """SELECT key, id FROM articles WHERE key = ANY (:keys)
        UNION ALL
        SELECT key, article_id FROM urls u WHERE key = ANY (:keys) AND article_id IS NOT NULL
            AND NOT EXISTS (SELECT FROM articles a WHERE a.key = u.key)""",
}


class Stored(NamedTuple):
    id: int
    story: int
    """The same for an article and its copies."""
    source: str
    language: str
    digest: str
    labels: list[str]


def newest_first(db: Connection, field: Field | None) -> Iterator[Stored]:
    """Stream the articles, with the labels in that field.

    Undated articles of one day come in no order, since a file's order is often that of its labels.
    """
    query = f"""SELECT id, coalesce(duplicate_of, id), coalesce(source, ''), language, digest, {_LABELS[field]}
        FROM articles ORDER BY coalesce(published_at, date_trunc('day', first_seen_at)) DESC, md5(title), digest"""
    with db.execute(text(query), execution_options={"yield_per": 5_000}) as found:
        yield from map(Stored._make, found)


def find(db: Connection, kind: Reference, references: Collection[str]) -> dict[str, list[int]]:
    """Return the ids of the articles that each reference names. Two archives may use the same imported id."""
    keys = {reference: url_key(reference) if kind == "url" else reference for reference in references}
    ids = defaultdict(list)
    for key, article_id in rows(db, _MATCHES[kind], keys=list(keys.values())):
        ids[key].append(article_id)
    return {reference: ids[key] for reference, key in keys.items()}
