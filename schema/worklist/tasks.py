"""A worker's view of the work list: claiming leased addresses, keeping the lease, and handing it back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from sqlalchemy import Connection, Row

from ingest.article.model import Article
from ingest.feeds.entry import Entry
from ingest.stages import Stage
from ingest.web.urls import host_of
from schema.articles import pages, records
from schema.database import as_json, rows, run
from schema.worklist import states, transitions
from schema.worklist.transitions import STATUS

NEW = states.Status()


@dataclass(frozen=True)
class Task:
    id: int
    url: str
    stage: Stage
    lease: UUID | None = None
    article_id: int | None = None
    status: states.Status = NEW
    """As it was when the task was claimed."""
    kept_entry: dict[str, Any] | None = None
    labels: tuple[str, ...] = ()
    redirect: str | None = None
    """Where an earlier attempt got to, before it had to wait for that host."""
    kept_page: pages.Packed | None = None
    """At the stage `parse`."""
    article: Article | None = None
    """The stored article that was made from this address, unless a kept page is to be split."""

    @cached_property
    def entry(self) -> Entry | None:
        """It is read when first needed, so that one that cannot be read fails only its own task."""
        return _entry(self.kept_entry)

    @property
    def needs_download(self) -> bool:
        """An address has an anchor only if it is a post, whose text is the feed's."""
        return self.stage == "fetch" and "#" not in self.url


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
        f"""UPDATE urls u SET worker = :worker, lease_until = now() + :seconds * interval '1s' WHERE id = ANY (ARRAY(
            SELECT id FROM urls WHERE id = ANY (:ids) AND lease = :lease AND worker IS NULL FOR UPDATE SKIP LOCKED))
        RETURNING id, url, article_id, entry, labels, redirect, {STATUS},
            EXISTS (SELECT FROM articles WHERE id = article_id AND url_id = u.id) AS writes""",
        lease=lease,
        ids=ids,
        worker=worker,
        seconds=seconds,
    )
    kept = pages.load(db, [row.id for row in claimed if row.stage == "parse"])
    needing_article = [row for row in claimed if row.id not in kept and (row.writes or row.stage != "fetch")]
    stored = records.load(db, [row.article_id for row in needing_article])
    articles = {row.id: stored.get(row.article_id) for row in needing_article}
    return [
        Task(
            id=row.id,
            url=row.url,
            stage="keyphrases" if row.stage == "parse" and row.id not in kept else row.stage,
            lease=lease,
            article_id=row.article_id,
            status=transitions.status_of(row),
            kept_entry=row.entry,
            labels=tuple(row.labels),
            redirect=row.redirect,
            kept_page=kept.get(row.id),
            article=articles.get(row.id),
        )
        for row in claimed
    ]


def renew(db: Connection, worker: str, reached: Mapping[int, str | None], seconds: float) -> None:
    """Renew the leases of addresses, each given with where redirects have led. That frees its own host's place."""
    run(
        db,
        """UPDATE urls SET lease_until = now() + :seconds * interval '1s',
            redirect_host = coalesce(CAST(:hosts AS jsonb) ->> id::text, redirect_host)
        WHERE id = ANY (ARRAY(
            SELECT id FROM urls WHERE id = ANY (:ids) AND state = 'working' AND worker = :worker
            FOR UPDATE SKIP LOCKED))""",
        worker=worker,
        ids=list(reached),
        hosts=as_json({str(url_id): host_of(url) for url_id, url in reached.items() if url}),
        seconds=seconds,
    )


def lock_held(db: Connection, tasks: Sequence[Task]) -> dict[int, Row[Any]]:
    """Lock the tasks' addresses, and return by id those whose lease still holds."""
    leases = {task.id: task.lease for task in tasks}
    locked = rows(
        db,
        f"""SELECT id, lease, article_id, feed_id, first_seen_at, now(), cardinality(labels) AS labels, {STATUS}
        FROM urls WHERE id = ANY (:ids) ORDER BY id FOR UPDATE""",
        ids=list(leases),
    )
    return {row.id: row for row in locked if row.lease == leases[row.id]}


def release(db: Connection, worker: str | None) -> None:
    """Hand back all that a worker holds; with None, all that is leased but that no worker has claimed."""
    query = f"""SELECT id, {STATUS} FROM urls WHERE state = 'working' AND worker IS NOT DISTINCT FROM :worker
        FOR UPDATE SKIP LOCKED"""
    transitions.move(db, rows(db, query, worker=worker), states.released)


def blame(db: Connection, url_id: int, reason: str, detail: str) -> None:
    """Count a worker's death against the page that it was reading."""
    query = f"SELECT id, {STATUS} FROM urls WHERE id = :id AND state IN ('working', 'pending') FOR UPDATE SKIP LOCKED"
    transitions.move(db, rows(db, query, id=url_id), lambda status: states.crashed(status, reason, detail))
