"""A worker's view of the work list: claiming leased addresses, keeping the lease, and handing it back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Connection, Row

from ingest.article.model import Article
from ingest.feeds.entry import Entry
from ingest.stages import Stage
from ingest.web.page import Page
from schema.articles import pages, records
from schema.database import rows, run
from schema.worklist import states, transitions
from schema.worklist.transitions import STATUS


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    url: str
    stage: Stage
    lease: UUID | None = None
    attempts: int = 0
    article_id: int | None = None
    entry: Entry | None = None
    labels: tuple[str, ...] = ()
    page: Page | None = None
    """The kept page, at the stage `parse`."""
    article: Article | None = None
    """The stored article, when there is to be no fetching and no page is kept."""


def _entry(fields: dict[str, Any] | None) -> Entry | None:
    if fields is None:
        return None
    times: dict[str, Any] = {
        name: fields[name] and datetime.fromisoformat(fields[name]) for name in ("published", "updated")
    }
    fields = fields | times | {name: tuple(fields[name]) for name in ("authors", "categories")}
    return Entry(**fields)


def claim(db: Connection, lease: UUID, ids: list[int], worker: str, seconds: float) -> list[Task]:
    """Take the addresses that are still under this lease, with whatever their stage starts from."""
    run(db, "SET LOCAL synchronous_commit = off")
    claimed = rows(
        db,
        """UPDATE urls SET worker = :worker, lease_until = now() + :seconds * interval '1s'
        WHERE id = ANY (:ids) AND lease = :lease AND worker IS NULL
        RETURNING id, url, stage, attempts, article_id, entry, labels""",
        lease=lease,
        ids=ids,
        worker=worker,
        seconds=seconds,
    )
    kept = pages.load(db, {row.id: row.url for row in claimed if row.stage == "parse"})
    stored = records.load(db, [r.article_id for r in claimed if r.stage != "fetch" and r.id not in kept])
    return [
        Task(
            id=row.id,
            url=row.url,
            stage="keyphrases" if row.stage == "parse" and row.id not in kept else row.stage,
            lease=lease,
            attempts=row.attempts,
            article_id=row.article_id,
            entry=_entry(row.entry),
            labels=tuple(row.labels),
            page=kept.get(row.id),
            article=stored.get(row.article_id),
        )
        for row in claimed
    ]


def renew(db: Connection, worker: str, ids: list[int], seconds: float) -> None:
    run(
        db,
        """UPDATE urls SET lease_until = now() + :seconds * interval '1s' WHERE id = ANY (ARRAY(
            SELECT id FROM urls WHERE id = ANY (:ids) AND state = 'working' AND worker = :worker
            FOR UPDATE SKIP LOCKED))""",
        worker=worker,
        ids=ids,
        seconds=seconds,
    )


def lock_held(db: Connection, tasks: Sequence[Task]) -> dict[int, Row[Any]]:
    """Lock the tasks' addresses, and return by id those whose lease still holds."""
    leases = {task.id: task.lease for task in tasks}
    locked = rows(
        db,
        f"""SELECT id, lease, article_id, feed_id, first_seen_at, cardinality(labels) AS labels, {STATUS} FROM urls
        WHERE id = ANY (:ids) ORDER BY id FOR UPDATE""",
        ids=list(leases),
    )
    return {row.id: row for row in locked if row.lease == leases[row.id]}


def release(db: Connection, worker: str | None) -> None:
    """Hand back all that a worker holds; with None, all that is leased but that no worker has claimed."""
    query = f"SELECT id, {STATUS} FROM urls WHERE state = 'working' AND worker IS NOT DISTINCT FROM :worker FOR UPDATE"
    transitions.move(db, rows(db, query, worker=worker), states.released)


def blame(db: Connection, url_id: int, reason: str, detail: str) -> None:
    """Count a worker's death against the page that it was reading."""
    query = f"SELECT id, {STATUS} FROM urls WHERE id = :id AND state IN ('working', 'pending') FOR UPDATE"
    transitions.move(db, rows(db, query, id=url_id), lambda status: states.crashed(status, reason, detail))
