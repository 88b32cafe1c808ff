"""Applying what `states` decides. No other statement changes the state of an address."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, Row

from ingest.web.urls import host_of
from schema.database import as_json, run
from schema.worklist.states import Status, Step

STATUS = ", ".join(Status._fields)
"""The columns that a query selects for `status_of`."""


class Lease(NamedTuple):
    id: UUID
    seconds: float


def status_of(row: Row[Any]) -> Status:
    return Status._make(getattr(row, name) for name in Status._fields)


def move(db: Connection, locked: Iterable[Row[Any]], decide: Callable[[Status], Step]) -> None:
    """Let the same thing happen to each of these rows, which have an `id` and the `STATUS` columns."""
    apply(db, {row.id: decide(status_of(row)) for row in locked})


def apply(db: Connection, steps: Mapping[int, Step], lease: Lease | None = None) -> None:
    """Take each address, given by id and locked by the caller, its step. Only one that is `working` has a lease."""
    groups = defaultdict[Step, list[int]](list)
    for url_id, step in steps.items():
        groups[step].append(url_id)
    if not groups:
        return
    taken = ", ".join(f"{name} = (s.status).{name}" for name in Status._fields)
    run(
        db,
        f"""UPDATE urls u SET {taken},
            article_id = coalesce(s.article_id, u.article_id),
            lease = CASE WHEN (s.status).state = 'working' THEN coalesce(:lease, u.lease) END,
            lease_until = coalesce(now() + CAST(:seconds AS float) * interval '1s', u.lease_until),
            worker = CASE WHEN (s.status).state = 'working' AND CAST(:lease AS uuid) IS NULL THEN u.worker END,
            next_attempt_at = CASE WHEN s.wait IS NOT NULL THEN now() + s.wait * interval '1s'
                WHEN (s.status).state IN ('pending', 'working', 'retrying') OR (s.status).owed
                THEN u.next_attempt_at END,
            redirect = CASE WHEN s.ends_attempt THEN s.redirect ELSE u.redirect END,
            redirect_host = CASE WHEN s.ends_attempt THEN s.redirect_host ELSE u.redirect_host END,
            finished_at = CASE WHEN s.ends_attempt THEN now() ELSE u.finished_at END
        FROM json_to_recordset(:steps) AS s (
            status urls, wait float, ends_attempt bool, article_id bigint, redirect text, redirect_host text,
            ids bigint[]
        )
        WHERE u.id = ANY (s.ids)""",
        steps=as_json([_fields(step) | {"ids": ids} for step, ids in groups.items()]),
        lease=lease and lease.id,
        seconds=lease and lease.seconds,
    )


def _fields(step: Step) -> dict[str, object]:
    host = step.redirect and host_of(step.redirect)
    return step._asdict() | {"status": step.status._asdict(), "redirect_host": host}
