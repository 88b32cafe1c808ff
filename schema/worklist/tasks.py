"""A worker's view of the work list: claiming leased addresses, keeping the lease, and recording setbacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import Connection

from ingest.article.model import Article
from ingest.feeds.entry import Entry
from ingest.web.page import Page
from schema.articles import pages, records
from schema.database import as_json, rows, run

Stage = Literal["fetch", "parse", "keyphrases"]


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


@dataclass(frozen=True, slots=True)
class Setback:
    """Work that gave no article, and what becomes of it."""

    task: Task
    state: Literal["retrying", "skipped", "failed"]
    reason: str
    detail: str = ""
    wait: float | None = None
    page: pages.Packed | None = None
    tried: bool = True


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


def release(db: Connection, worker: str) -> None:
    """Hand back all that a worker holds, at no cost to the addresses."""
    run(
        db,
        "UPDATE urls SET state = 'pending', lease = NULL, worker = NULL WHERE state = 'working' AND worker = :worker",
        worker=worker,
    )


def blame(db: Connection, url_id: int, reason: str, detail: str, most: int) -> None:
    """Count a worker's death against the page that it was reading; the page fails at the `most`th."""
    run(
        db,
        """UPDATE urls SET crashes = crashes + 1, attempts = attempts + 1, reason = :reason, detail = :detail,
            lease = NULL, worker = NULL, finished_at = now(),
            state = CASE WHEN crashes + 1 >= :most THEN 'failed' ELSE 'pending' END,
            next_attempt_at = CASE WHEN crashes + 1 < :most THEN now() END
        WHERE id = :id AND state IN ('working', 'pending')""",
        id=url_id,
        reason=reason,
        detail=detail,
        most=most,
    )


def record(db: Connection, setbacks: Sequence[Setback]) -> None:
    """Record each setback whose lease still holds."""
    changes = [
        {
            "id": s.task.id,
            "lease": s.task.lease,
            "state": s.state,
            "reason": s.reason,
            "detail": s.detail,
            "wait": s.wait,
        }
        | {"tried": s.tried}
        for s in setbacks
    ]
    recorded = rows(
        db,
        """UPDATE urls u SET state = s.state, reason = s.reason, detail = nullif(s.detail, ''), lease = NULL,
            worker = NULL,
            attempts = attempts + s.tried::int, next_attempt_at = now() + s.wait * interval '1s',
            finished_at = now()
        FROM json_to_recordset(:changes) AS s (id bigint, lease uuid, state text, reason text, detail text, wait float,
            tried bool)
        WHERE u.id = s.id AND u.lease IS NOT DISTINCT FROM s.lease RETURNING u.id, u.feed_id""",
        changes=as_json(changes),
    )
    ids = {row.id for row in recorded}
    # A page that was no article must not replace the page of a stored one.
    pages.keep(db, {s.task.id: s.page for s in setbacks if s.page and s.task.id in ids and not s.task.article_id})
    run(
        db,
        "UPDATE feeds SET suspect = NOT suspect WHERE id = ANY (CAST(:feeds AS int[])) AND suspect <> barren(id)",
        feeds=list({row.feed_id for row in recorded}),
    )
