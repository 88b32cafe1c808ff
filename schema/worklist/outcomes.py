"""Committing a batch of finished work."""

from collections.abc import Callable

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from schema.articles import store
from schema.articles.store import Result
from schema.database import explain_error, is_outage, transact
from schema.worklist import tasks
from schema.worklist.tasks import Setback

Outcome = Result | Setback
Enrol = Callable[[Connection, list[Outcome]], list[Outcome]]


def commit(engine: Engine, outcomes: list[Outcome], enrol: Enrol | None = None) -> list[Outcome]:
    """Store outcomes in one transaction, and return them as stored. An article that is refused fails alone.

    `enrol` puts work that is not yet on the work list there, in the same transaction.
    """
    try:
        return transact(engine, _write, outcomes, enrol) if outcomes else []
    except (DBAPIError, TypeError, ValueError) as error:
        if is_outage(error) or (len(outcomes) == 1 and isinstance(outcomes[0], Setback)):
            raise
        if len(outcomes) > 1:
            return [stored for outcome in outcomes for stored in commit(engine, [outcome], enrol)]
        return commit(engine, [Setback(outcomes[0].task, "failed", "not_storable", explain_error(error)[:500])], enrol)


def _write(db: Connection, outcomes: list[Outcome], enrol: Enrol | None) -> list[Outcome]:
    outcomes = enrol(db, outcomes) if enrol else outcomes
    if results := [outcome for outcome in outcomes if isinstance(outcome, Result)]:
        store.save(db, results)
    if setbacks := [outcome for outcome in outcomes if isinstance(outcome, Setback)]:
        tasks.record(db, setbacks)
    return outcomes
