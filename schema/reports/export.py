"""Reading whole articles with their keyphrases, terms and labels, from one snapshot of the public views."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Engine, text

from schema.database import run, value
from schema.reports.changes import last_cursor

BATCH = 100
Batch = list[dict[str, Any]]

_STORED = """id url source language title lead body published_at first_seen_at categories section tags authors partial
    duplicate_of external_id extractor_version stoplist_version"""
# These come last, since a program may know a CSV file's columns by their places.
_FURTHER = ["features_version", "updated_at", "event_id"]
_GATHERED = {
    "keyphrases": """(SELECT coalesce(json_agg(k), '[]') FROM (
        SELECT phrase, key, score, rake_score, section, offsets, tag, kind FROM keyphrases
        WHERE article_id = a.id ORDER BY rank) k)""",
    "terms": """(SELECT coalesce(json_agg(t), '[]') FROM (
        SELECT term, weight FROM terms WHERE article_id = a.id ORDER BY rank) t)""",
    "labels": """(SELECT coalesce(json_agg(l), '[]') FROM (
        SELECT classifier, rank, label, score, chosen FROM labels
        WHERE article_id = a.id ORDER BY classifier, rank) l)""",
}
_CONDITIONS = {
    "since": "dated_at >= :since",
    "until": "dated_at < :until",
    "feeds": "id IN (SELECT article_id FROM article_feeds WHERE feed_id = ANY (:feeds))",
    "languages": "language = ANY (:languages)",
    "originals": "duplicate_of IS NULL",
}


@dataclass(frozen=True)
class Selection:
    since: datetime | None = None
    until: datetime | None = None
    feeds: list[int] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    originals: bool = False


@dataclass(frozen=True)
class Snapshot:
    columns: list[str]
    count: int
    cursor: int
    """The last change that it holds."""
    batches: Iterator[Batch]


def feed_id(db: Connection, name: str) -> int | None:
    """Find a feed by its id or by its address as the public view shows it."""
    found: int | None = value(db, "SELECT min(id) FROM feeds WHERE :name IN (id::text, url)", name=name)
    return found


def _selected(stored: list[str]) -> str:
    return ", ".join([*stored, *(f"{query} AS {name}" for name, query in _GATHERED.items()), *_FURTHER])


def whole_article(db: Connection, article_id: int) -> dict[str, Any] | None:
    """Return one article as an export holds it."""
    run(db, "SET LOCAL search_path = newsrake")
    query = f"SELECT {_selected(_STORED.split())} FROM articles a WHERE id = :id"
    row = run(db, query, id=article_id).mappings().first()
    return dict(row) if row else None


@contextmanager
def snapshot(engine: Engine, selection: Selection, with_text: bool = True) -> Iterator[Snapshot]:
    stored = [name for name in _STORED.split() if with_text or name not in ("lead", "body")]
    given = {name: wanted for name, wanted in asdict(selection).items() if wanted}
    source = f"FROM articles a WHERE {' AND '.join(_CONDITIONS[name] for name in given) or 'true'}"
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as db:
        count, cursor = value(db, f"SELECT count(*) {source}", **given), last_cursor(db)
        query = text(f"SELECT {_selected(stored)} {source} ORDER BY id").execution_options(yield_per=BATCH)
        with db.execute(query, given) as result:
            batches = ([dict(row) for row in rows] for rows in result.mappings().partitions(BATCH))
            yield Snapshot([*stored, *_GATHERED, *_FURTHER], count, cursor, batches)
