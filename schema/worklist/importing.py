"""What imports need of the work list: they bring their own text, and use no queue."""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection

from ingest.web.urls import host_of, url_key
from schema.articles import records
from schema.database import as_json, rows, run
from schema.worklist.outcomes import Outcome
from schema.worklist.tasks import Task

_GIVEN = "json_to_recordset(:given) AS g (key text, url text, host text, digest text)"


def _given(digests: Mapping[str, str]) -> str:
    return as_json([{"key": url_key(u), "url": u, "host": host_of(u), "digest": d} for u, d in digests.items()])


def settled(db: Connection, digests: Mapping[str, str]) -> set[str]:
    """Return the addresses whose record, given by its digest, is imported already, or whose article was removed."""
    query = f"""SELECT g.url FROM {_GIVEN} JOIN urls u ON u.key = g.key
        WHERE u.reason = 'removed' OR u.imported = g.digest AND u.state <> 'failed'"""
    return set(run(db, query, given=_given(digests)).scalars())


def enrol(digests: Mapping[str, str], db: Connection, outcomes: list[Outcome]) -> list[Outcome]:
    """Give each outcome's task its place on the work list, taking it from any worker that has it."""
    listed = rows(
        db,
        f"""INSERT INTO urls (key, url, host, imported, stage, fresh)
        SELECT key, url, host, digest, 'parse', false FROM {_GIVEN} ORDER BY key
        ON CONFLICT (key) DO UPDATE SET lease = NULL, imported = excluded.imported RETURNING key, id, article_id""",
        given=_given({outcome.task.url: digests[outcome.task.url] for outcome in outcomes}),
    )
    by_key = {row.key: row for row in listed}
    places = (by_key[url_key(outcome.task.url)] for outcome in outcomes)
    return [
        replace(outcome, task=replace(outcome.task, id=row.id, article_id=row.article_id))
        for outcome, row in zip(outcomes, places, strict=True)
    ]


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
