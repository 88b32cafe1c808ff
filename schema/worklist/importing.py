"""What imports need of the work list: they bring their own text, and use no queue."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple
from zlib import crc32

from sqlalchemy import Connection, Engine, Row

from ingest.article.identity import story_key
from ingest.article.model import Article
from ingest.sources.revisions import OPENING_CHARACTERS, STAND_IN, Version
from ingest.web.urls import host_of
from schema.articles import records
from schema.database import LOCKS, allow_long_work, as_json, rows, run
from schema.worklist import outcomes, states, transitions
from schema.worklist.outcomes import Outcome, Setback
from schema.worklist.tasks import Task
from schema.worklist.transitions import STATUS

IMPORT_LOCKS = LOCKS + 1
CANDIDATES = 20
"""Of the articles that share a record's id, its opening or its address, only so many of each are compared with it."""


class Imported(NamedTuple):
    """A record of a user's file, as the work list knows it."""

    url: str
    digest: str
    external_id: str = ""


class Address(NamedTuple):
    article_id: int | None
    removed: bool
    imported: str | None
    """The digest of the record that was last imported there, unless that failed."""


class Candidate(NamedTuple):
    version: Version
    address: str
    """The one that wrote it."""
    imported: str | None


class Surroundings(NamedTuple):
    """What is stored that a batch of records may have to do with."""

    addresses: dict[str, Address]
    """By key."""
    candidates: list[list[Candidate]]
    """For each record."""
    removed: set[str]
    """Those of their digests whose article had a stand-in address, and was deleted."""


@contextmanager
def turn(engine: Engine, marks: Iterable[str]) -> Iterator[None]:
    """Wait for the batches that share a mark with this one, such as an id, so that it sees what they store."""
    numbers = sorted({crc32(mark.encode()) >> 1 for mark in marks})
    with engine.begin() as db:
        allow_long_work(db)
        query = "SELECT count(pg_advisory_xact_lock(:locks, n)) FROM unnest(CAST(:numbers AS integer[])) n"
        run(db, query, locks=IMPORT_LOCKS, numbers=numbers)
        yield


def surroundings(db: Connection, batch: Sequence[Version], digests: list[str], run_id: str) -> Surroundings:
    listed = rows(
        db,
        """SELECT key, article_id, reason IS NOT DISTINCT FROM 'removed', CASE WHEN state <> 'failed' THEN imported END
        FROM urls WHERE key = ANY (:keys)""",
        keys=[key for record in batch for key in record.keys],
    )
    addresses = {key: Address(*rest) for key, *rest in listed}
    given = [
        {
            "place": place,
            "holders": [addresses[key].article_id for key in record.keys if key in addresses],
            "url": record.article.url or None,
            "external_id": record.id or None,
            "opening": record.article.body[:OPENING_CHARACTERS],
            "digest": record.digest,
        }
        for place, record in enumerate(batch)
    ]
    candidates: list[list[Candidate]] = [[] for _ in batch]
    for row in rows(db, _CANDIDATES, given=as_json(given), run=run_id):
        keys = tuple(key for key in batch[row.place].keys if key in addresses and addresses[key].article_id == row.id)
        candidates[row.place].append(_candidate(row, keys))
    query = "SELECT imported FROM urls WHERE reason = 'removed' AND imported = ANY (:digests) AND host = ''"
    removed = run(db, query, digests=digests).scalars()
    return Surroundings(addresses, candidates, set(removed))


_SAME_OPENING = (
    f"SELECT id FROM articles WHERE page_url LIKE '{STAND_IN}%' AND opening_of(body) = opening_of(g.opening)"
)
_CANDIDATES = f"""
    SELECT g.place, a.id, a.url, a.external_id, a.source, a.title, a.lead, a.body, a.published_at, a.first_seen_at,
        a.digest, a.sketch, u.url AS address, CASE WHEN u.state <> 'failed' THEN u.imported END AS imported,
        u.import_run IS NOT DISTINCT FROM CAST(:run AS uuid) AS in_this_run
    FROM json_to_recordset(:given)
        AS g (place integer, holders bigint[], url text, external_id text, opening text, digest text),
    LATERAL (
        SELECT unnest(g.holders) AS id
        UNION (SELECT id FROM articles WHERE url = g.url ORDER BY digest <> g.digest LIMIT {CANDIDATES})
        UNION (
            SELECT id FROM articles WHERE external_id IS NOT NULL AND md5(external_id) = md5(g.external_id)
            ORDER BY md5(external_id) DESC, id DESC LIMIT {CANDIDATES}
        )
        UNION ({_SAME_OPENING} AND digest = g.digest LIMIT {CANDIDATES})
        UNION ({_SAME_OPENING} LIMIT {CANDIDATES})
    ) near, LATERAL (SELECT * FROM articles WHERE id = near.id OFFSET 0) a JOIN urls u ON u.id = a.url_id"""


def _candidate(row: Row[Any], keys: tuple[str, ...]) -> Candidate:
    article = Article(row.title, row.lead, row.body, "", row.url, row.external_id, row.published_at)
    version = Version(
        replace(article, source=row.source or ""),
        row.digest,
        keys,
        row.in_this_run,
        first_seen=row.first_seen_at,
        stored_sketch=row.sketch,
    )
    return Candidate(version, row.address, row.imported)


def note_known(db: Connection, urls: Iterable[str], run_id: str) -> None:
    """Mark the articles that this import has given unchanged, so that none of its other records revises them."""
    query = """UPDATE urls SET import_run = CAST(:run AS uuid)
        WHERE id = ANY (ARRAY(SELECT id FROM urls WHERE key = ANY (:keys) FOR UPDATE SKIP LOCKED))"""
    if keys := list(map(story_key, urls)):
        run(db, query, keys=keys, run=run_id)


def save(db: Connection, finished: Sequence[tuple[Imported, Outcome]], run_id: str) -> None:
    """Give each record its place on the work list, taking it from any worker that has it, and store its outcome."""
    given = [{"key": story_key(each.url), "host": host_of(each.url), **each._asdict()} for each, _ in finished]
    listed = rows(
        db,
        f"""INSERT INTO urls (key, url, host, imported, import_run, stage, fresh)
        SELECT key, url, host, digest, CAST(:run AS uuid), 'parse', false
        FROM json_to_recordset(:given) AS g (key text, url text, host text, digest text) ORDER BY key
        ON CONFLICT (key) DO UPDATE SET imported = excluded.imported, import_run = excluded.import_run
        RETURNING key, id, article_id, {STATUS}""",
        given=as_json(given),
        run=run_id,
    )
    transitions.move(db, [row for row in listed if row.state == "working"], states.released)
    by_key = {row.key: row for row in listed}
    placed, named = [], []
    for imported, outcome in finished:
        row = by_key[story_key(imported.url)]
        placed.append((Task(row.id, imported.url, "parse", article_id=row.article_id), final(outcome)))
        if row.article_id and imported.external_id and not isinstance(outcome, Setback):
            named.append({"id": row.article_id, "name": imported.external_id})
    outcomes.save(db, placed)
    if named:
        query = """UPDATE articles a SET external_id = name FROM json_to_recordset(:named) AS n (id bigint, name text)
            WHERE a.id = n.id AND external_id IS NULL"""
        run(db, query, named=as_json(named))


def final(outcome: Outcome) -> Outcome:
    """Only the file has a record's text, so nothing but another import can try it again."""
    if isinstance(outcome, Setback) and outcome.verdict.state == "retrying":
        return replace(outcome, verdict=outcome.verdict._replace(state="failed", wait=None, tried=True))
    return outcome


def provisional(db: Connection) -> list[int]:
    """Return the articles that were done before their language had statistics, now that it has."""
    query = "SELECT a.id FROM corpora c JOIN articles a ON a.language = c.language AND provisional WHERE has_statistics"
    return sorted(run(db, query).scalars())


def redo_tasks(db: Connection, article_ids: list[int]) -> list[Task]:
    stored = records.load(db, list(article_ids))
    writers = rows(
        db,
        """SELECT u.id, u.url, a.id FROM articles a JOIN urls u ON u.id = a.url_id
        WHERE a.id = ANY (:ids) AND a.provisional AND (u.state = 'stored' OR u.stage = 'keyphrases')""",
        ids=list(stored),
    )
    return [Task(url_id, url, "keyphrases", article_id=a, article=stored[a]) for url_id, url, a in writers]
