"""Saving finished work. An article, its keyphrases, its terms and its address's state commit together.

Its share of the corpus counts and its change record follow by trigger, in the same transaction.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from sqlalchemy import Connection, Row

from ingest.analysis import Analysis
from ingest.article.fingerprint import Fingerprint
from ingest.article.identity import Identity, Placement, Register
from ingest.article.model import Article
from ingest.web.urls import source_of, url_key
from schema.articles import pages
from schema.articles.records import content_of
from schema.database import as_json, rows, run
from schema.worklist import arrivals, states, tasks, transitions
from schema.worklist.tasks import Task

_WRITTEN = """key, url, page_url, url_id, source, language, title, lead, body, authors, section, tags, categories,
    partial, published_at, updated_at, duplicate_of, bands, sketch, digest, tally, note, extractor_version,
    stoplist_version, provisional"""
_REWRITTEN = ", ".join(f"excluded.{column.strip()}" for column in _WRITTEN.split(","))


@dataclass(frozen=True, slots=True)
class Result:
    article: Article
    analysis: Analysis
    fingerprint: Fingerprint | None
    extractor_version: str
    stoplist_version: int | None
    provisional: bool
    page_url: str
    page: pages.Packed | None = None
    page_fault: str = ""
    """Why the page could not be had, when the text is the feed's."""


def _claim(task: Task, result: Result) -> Identity:
    """The text's claim, under a negative id that stands in until the article proves to be new."""
    article = result.article
    story = None if task.stage == "keyphrases" else result.fingerprint
    sketch, bands = (story.sketch, story.bands) if story else (b"", ())
    url = article.url or result.page_url
    return Identity(-task.id, url, result.page_url, task.id, article.title, sketch, bands, article.partial)


def save(db: Connection, results: Sequence[tuple[Task, Result]]) -> None:
    """Store each result whose lease still holds."""
    claims = {task.id: _claim(task, result) for task, result in results}
    known = _lock(db, [task for task, _ in results], list(claims.values()))
    held = tasks.lock_held(db, [task for task, _ in results])
    register = Register(_identity(row) for row in known.values())
    placed = []
    for task, result in results:
        if task.id in held and (placement := _place(register, task, claims[task.id], held[task.id].article_id)):
            placed.append((task, result, placement))
    if len(results) > 1 and any(placement.orphans or placement.evicted for _, _, placement in placed):
        # These rare cases change other articles too, which the rest of the batch must see.
        for one in results:
            save(db, [one])
        return
    ids = _allocate(db, [placement.article.id for _, _, placement in placed])
    writes: dict[int, tuple[Result, dict[str, object]]] = {}
    for task, result, placement in placed:
        if placement.write:
            article = placement.article
            columns = _columns(result, article, ids) | {"first_seen_at": held[task.id].first_seen_at}
            if not _unchanged(known.get(article.id), columns):
                writes[ids[article.id]] = result, columns
        _move_others(db, placement)
    _write(db, writes, replaced=[article_id for article_id in writes if article_id in known])
    pages.keep(db, {task.id: result.page for task, result, placement in placed if result.page and placement.write})
    steps, arrived = {}, []
    for task, result, placement in placed:
        row, article_id = held[task.id], ids[placement.article.id]
        relabelled = task.lease is not None and row.labels > len(task.labels)
        steps[task.id] = states.stored(transitions.status_of(row), article_id, result.page_fault, relabelled)
        canonical = placement.article.url if placement.write else result.page_url
        arrived.append(arrivals.Arrival(task.url, result.page_url, canonical, article_id))
    transitions.apply(db, steps)
    arrivals.link_other_addresses(db, arrived)


def _move_others(db: Connection, placement: Placement) -> None:
    if evicted := placement.evicted:
        move = "UPDATE articles SET url = :url, key = :key WHERE id = :id"
        run(db, move, url=evicted.url, key=url_key(evicted.url), id=evicted.id)
    if placement.orphans:
        run(db, "SELECT release_copies(:id)", id=placement.article.id)


def _lock(db: Connection, batch: Sequence[Task], texts: list[Identity]) -> dict[int, Row[Any]]:
    """Wait for whoever is storing the same addresses or stories, and return the articles that these may be."""
    keys = {url_key(url) for text in texts for url in {text.url, text.page_url}}
    bands = {band for text in texts for band in text.bands}
    locks = sorted(bands | {crc32(key.encode()) for key in keys})
    run(db, "SELECT count(pg_advisory_xact_lock(k)) FROM unnest(CAST(:locks AS bigint[])) k", locks=_array(locks))
    found = rows(
        db,
        """SELECT id, url, page_url, url_id, title, sketch, bands, partial, duplicate_of, digest, extractor_version,
            stoplist_version
        FROM articles WHERE id = ANY (CAST(:ids AS bigint[]) || ARRAY(
            SELECT id FROM articles WHERE key = ANY (:keys)
            UNION ALL
            SELECT a.id FROM unnest(CAST(:bands AS bigint[])) b,
                LATERAL (SELECT id FROM articles WHERE duplicate_of IS NULL AND bands @> ARRAY[b] LIMIT 20) a))
        ORDER BY id FOR UPDATE""",
        ids=_array([task.article_id for task in batch if task.article_id]),
        keys=list(keys),
        bands=_array(list(bands)),
    )
    return {row.id: row for row in found}


def _array(numbers: list[int]) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"


def _identity(row: Row[Any]) -> Identity:
    bands = tuple(row.bands)
    return Identity(
        row.id, row.url, row.page_url, row.url_id, row.title, row.sketch, bands, row.partial, row.duplicate_of
    )


def _place(register: Register, task: Task, text: Identity, leads_to: int | None) -> Placement | None:
    if task.stage != "keyphrases":
        return register.place(text, leads_to)
    known = register.get(leads_to)
    return Placement(known, write=known.writer == text.writer) if known else None


def _allocate(db: Connection, ids: list[int]) -> dict[int, int]:
    """Map each id to itself, or to a real one if it only stands in."""
    new = list(dict.fromkeys(article_id for article_id in ids if article_id < 0))
    query = "SELECT nextval('articles_id_seq') FROM generate_series(1, :count)"
    real = run(db, query, count=len(new)).scalars().all() if new else []
    return {article_id: article_id for article_id in ids} | dict(zip(new, real, strict=True))


def _columns(result: Result, article: Identity, ids: dict[int, int]) -> dict[str, object]:
    return content_of(result.article) | {
        "id": ids[article.id],
        "key": url_key(article.url),
        "url": article.url,
        "page_url": article.page_url,
        "url_id": article.writer,
        "source": source_of(article.url) or None,
        "duplicate_of": article.duplicate_of and ids.get(article.duplicate_of, article.duplicate_of),
        "bands": article.bands,
        "sketch": article.sketch,
        "tally": result.analysis.tally,
        "note": result.analysis.note or None,
        "extractor_version": result.extractor_version,
        "stoplist_version": result.stoplist_version,
        "provisional": result.provisional,
    }


def _unchanged(before: Row[Any] | None, columns: dict[str, object]) -> bool:
    compared = ("digest", "url", "url_id", "duplicate_of", "extractor_version", "stoplist_version")
    return before is not None and all(getattr(before, name) == columns[name] for name in compared)


def _write(db: Connection, writes: dict[int, tuple[Result, dict[str, object]]], replaced: list[int]) -> None:
    if replaced:
        run(db, "DELETE FROM keyphrases WHERE article_id = ANY (:ids)", ids=replaced)
        run(db, "DELETE FROM article_terms WHERE article_id = ANY (:ids)", ids=replaced)
    if not writes:
        return
    analyses = [(article_id, result.analysis) for article_id, (result, _) in writes.items()]
    keyphrases = [
        {"article_id": article_id, "rank": rank, **keyphrase._asdict()}
        for article_id, analysis in analyses
        for rank, keyphrase in enumerate(analysis.keyphrases, 1)
    ]
    terms = [
        {
            "article_id": article_id,
            "terms": [term for term, _ in analysis.terms],
            "weights": [weight for _, weight in analysis.terms],
        }
        for article_id, analysis in analyses
    ]
    run(
        db,
        f"""WITH k AS (INSERT INTO keyphrases SELECT * FROM json_populate_recordset(NULL::keyphrases, :keyphrases)),
        t AS (INSERT INTO article_terms SELECT * FROM json_populate_recordset(NULL::article_terms, :terms))
        INSERT INTO articles AS a (id, first_seen_at, external_id, {_WRITTEN})
        SELECT id, first_seen_at, external_id, {_WRITTEN} FROM json_populate_recordset(NULL::articles, :articles)
        ON CONFLICT (id) DO UPDATE SET ({_WRITTEN}) = ({_REWRITTEN})""",
        articles=as_json([columns for _, columns in writes.values()]),
        keyphrases=as_json(keyphrases),
        terms=as_json(terms),
    )
