"""Committing a batch of finished work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from schema.articles import pages, store
from schema.articles.store import Result
from schema.database import explain_error, is_outage, run, transact
from schema.worklist import states, tasks, transitions
from schema.worklist.states import Verdict
from schema.worklist.tasks import Task

MAX_DETAIL = 500


@dataclass(frozen=True, slots=True)
class Setback:
    """Work that gave no article."""

    verdict: Verdict
    page: pages.Packed | None = None


Outcome = Result | Setback
Origin = TypeVar("Origin")
"""What the work was done for: a worker's task, or a record of an import."""


def commit(
    engine: Engine,
    finished: list[tuple[Origin, Outcome]],
    write: Callable[[Connection, list[tuple[Origin, Outcome]]], None],
) -> list[tuple[Origin, Outcome]]:
    """Write outcomes in one transaction, and return them as written. An article that is refused fails alone."""
    try:
        if finished:
            transact(engine, write, finished)
        return finished
    except (DBAPIError, TypeError, ValueError) as error:
        (origin, outcome), *others = finished
        if is_outage(error) or (not others and isinstance(outcome, Setback)):
            raise
        if others:
            return [written for one in finished for written in commit(engine, [one], write)]
        refusal = Setback(Verdict("failed", "not_storable", explain_error(error)[:MAX_DETAIL]))
        return commit(engine, [(origin, refusal)], write)


def save(db: Connection, finished: Sequence[tuple[Task, Outcome]]) -> None:
    """Store each outcome whose lease still holds."""
    if results := [(task, outcome) for task, outcome in finished if isinstance(outcome, Result)]:
        store.save(db, results)
    if setbacks := [(task, outcome) for task, outcome in finished if isinstance(outcome, Setback)]:
        _record(db, setbacks)


def _record(db: Connection, setbacks: Sequence[tuple[Task, Setback]]) -> None:
    held = tasks.lock_held(db, [task for task, _ in setbacks])
    steps, kept = {}, {}
    for task, setback in setbacks:
        if row := held.get(task.id):
            steps[task.id] = states.set_back(transitions.status_of(row), setback.verdict)
            # A page that was no article must not replace the page of a stored one.
            if setback.page and not row.article_id:
                kept[task.id] = setback.page
    transitions.apply(db, steps)
    pages.keep(db, kept)
    run(
        db,
        "UPDATE feeds SET suspect = NOT suspect WHERE id = ANY (CAST(:feeds AS int[])) AND suspect <> barren(id)",
        feeds=list({row.feed_id for row in held.values()}),
    )
