"""What imports need of the work list: they bring their own text, and use no queue."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from ingest.web.urls import host_of, url_key
from schema.articles import records
from schema.database import as_json, rows, run
from schema.worklist import outcomes, states, transitions
from schema.worklist.outcomes import Outcome
from schema.worklist.tasks import Task
from schema.worklist.transitions import STATUS

_GIVEN = "json_to_recordset(:given) AS g (key text, url text, host text, digest text)"


class Imported(NamedTuple):
    """A record of a user's file, as the work list knows it."""

    url: str
    digest: str


def _given(imports: Iterable[Imported]) -> str:
    return as_json([{"key": url_key(i.url), "host": host_of(i.url), **i._asdict()} for i in imports])


def settled(db: Connection, imports: Iterable[Imported]) -> set[str]:
    """Return the addresses whose record is imported already, or whose article was removed."""
    query = f"""SELECT g.url FROM {_GIVEN} JOIN urls u ON u.key = g.key
        WHERE u.reason = 'removed' OR u.imported = g.digest AND u.state <> 'failed'"""
    return set(run(db, query, given=_given(imports)).scalars())


def save(db: Connection, finished: Sequence[tuple[Imported, Outcome]]) -> None:
    """Give each record its place on the work list, taking it from any worker that has it, and store its outcome."""
    listed = rows(
        db,
        f"""INSERT INTO urls (key, url, host, imported, stage, fresh)
        SELECT key, url, host, digest, 'parse', false FROM {_GIVEN} ORDER BY key
        ON CONFLICT (key) DO UPDATE SET imported = excluded.imported RETURNING key, id, article_id, {STATUS}""",
        given=_given(imported for imported, _ in finished),
    )
    transitions.move(db, [row for row in listed if row.state == "working"], states.released)
    by_key = {row.key: row for row in listed}
    placed = []
    for imported, outcome in finished:
        row = by_key[url_key(imported.url)]
        placed.append((Task(row.id, imported.url, "parse", article_id=row.article_id), outcome))
    outcomes.save(db, placed)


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
