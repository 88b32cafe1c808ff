"""Committing a batch of finished work."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Engine

from ingest.article.evidence import Degree, settle
from ingest.web.faults import PassingError
from ingest.web.urls import host_of
from schema.articles import pages, store
from schema.articles.results import Result
from schema.database import explain_error, is_held_up, is_outage, run, transact
from schema.worklist import backoff, states, tasks, transitions
from schema.worklist.retries import LATE_TRIES_OF_OTHERS, Retries, Verdict, judge
from schema.worklist.stand_ins import Witnesses, text_of
from schema.worklist.tasks import Task

MAX_DETAIL = 500
LOCKED = Verdict("retrying", "locked", "another transaction has locked an article that it needs", 15.0, tried=False)
SHARED = "other addresses of the host give the same text"


@dataclass(frozen=True, slots=True)
class Setback:
    """Work that gave no article."""

    verdict: Verdict
    page: pages.Packed | None = None
    served: str | None = None
    """The mark of the stand-in that came instead."""
    reached: str | None = None
    """The address at which the download stopped, if redirects led there."""


Outcome = Result | Setback
"""What the work was done for: a worker's task, or a record of an import."""


def commit[Origin](
    engine: Engine,
    finished: list[tuple[Origin, Outcome]],
    write: Callable[[Connection, list[tuple[Origin, Outcome]]], None],
) -> list[tuple[Origin, Outcome]]:
    """Write outcomes in one transaction, and return them as written. One that cannot be, fails or waits alone."""
    try:
        if finished:
            transact(engine, write, finished)
        return finished
    except Exception as error:
        locked = is_held_up(error)
        if is_outage(error) and not locked:
            raise
        if len(finished) > 1:
            half = len(finished) // 2
            return commit(engine, finished[:half], write) + commit(engine, finished[half:], write)
        ((origin, outcome),) = finished
        refusal = Setback(LOCKED if locked else Verdict("failed", "not_storable", explain_error(error)[:MAX_DETAIL]))
        if not isinstance(outcome, Setback) or outcome.verdict.reason != refusal.verdict.reason:
            return commit(engine, [(origin, refusal)], write)
        if locked:
            return finished  # The address itself is locked. Its lease lapses when it is free.
        raise


def save(db: Connection, finished: Sequence[tuple[Task, Outcome]]) -> None:
    """Store each outcome whose lease still holds."""
    store.begin(db, _results(finished))
    _write(db, finished)


def _results(finished: Sequence[tuple[Task, Outcome]]) -> list[tuple[Task, Result]]:
    return [(task, outcome) for task, outcome in finished if isinstance(outcome, Result)]


def _write(db: Connection, finished: Sequence[tuple[Task, Outcome]]) -> None:
    if results := _results(finished):
        store.save(db, results)
    if setbacks := [(task, outcome) for task, outcome in finished if isinstance(outcome, Setback)]:
        _record(db, setbacks)


def save_fetched(db: Connection, finished: Sequence[tuple[Task, Outcome]], retries: Retries) -> None:
    """Settle the doubts about a worker's pages, store its outcomes, and note how their hosts fared."""
    store.begin(db, _results(finished))
    if marks := {task.id: outcome.served for task, outcome in finished if outcome.served}:
        finished = _settle_doubts(db, finished, Witnesses(db, marks), retries)
    _write(db, finished)
    _judge_hosts(db, [(task, outcome) for task, outcome in finished if task.stage == "fetch"], retries)


def _settle_doubts(
    db: Connection, finished: Sequence[tuple[Task, Outcome]], witnesses: Witnesses, retries: Retries
) -> list[tuple[Task, Outcome]]:
    batch = [task.id for task, _ in finished]
    condemned = {text_of(outcome.served) for _, outcome in finished if isinstance(outcome, Setback) and outcome.served}
    settled: list[tuple[Task, Outcome]] = []
    shared = set(condemned)
    for task, outcome in finished:
        if isinstance(outcome, Result) and outcome.doubt and outcome.served:
            host = host_of(task.url) if outcome.doubt.degree is Degree.OPEN else None
            company = witnesses.company(task.id, host, batch, condemned)
            repeated = task.status.served == outcome.served
            lasting = repeated and task.status.attempts + 1 >= retries.max_attempts + LATE_TRIES_OF_OTHERS
            fate = settle(outcome.doubt, company, waited=repeated, lasting=lasting)
            if fate == "wait":
                _await_company(db, task, outcome, outcome.doubt.why, outcome.served)
                continue
            if fate == "refuse":
                alone = outcome.doubt.degree is Degree.STRONG and not company.sharing
                shared.update([] if alone else [text_of(outcome.served)])
                error = PassingError("stand_in", outcome.doubt.why if alone else SHARED)
                outcome = Setback(judge(error, task.status.tries, retries), outcome.page, outcome.served)
        settled.append((task, outcome))
    witnesses.take_back(shared, judge(PassingError("stand_in", SHARED), 0, retries))
    return settled


def _await_company(db: Connection, task: Task, result: Result, why: str, served: str) -> None:
    if row := tasks.lock_held(db, [task]).get(task.id):
        page = None if row.article_id else result.page
        pages.keep(db, {task.id: page} if page else {})
        step = states.awaits_company(transitions.status_of(row), why, served, page_is_kept=bool(page))
        transitions.apply(db, {task.id: step})


def _record(db: Connection, setbacks: Sequence[tuple[Task, Setback]]) -> None:
    held = tasks.lock_held(db, [task for task, _ in setbacks])
    steps, kept = {}, {}
    for task, setback in setbacks:
        if row := held.get(task.id):
            status = transitions.status_of(row)
            steps[task.id] = states.set_back(status, setback.verdict, setback.served, setback.reached)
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


def _judge_hosts(db: Connection, fetched: Sequence[tuple[Task, Outcome]], retries: Retries) -> None:
    first_failures, serving = Counter[str](), set()
    for task, outcome in fetched:
        verdict = outcome.verdict if isinstance(outcome, Setback) else outcome.page_fault
        reached = outcome.reached if isinstance(outcome, Setback) else outcome.page_url
        host = host_of(reached or task.url)
        if verdict is None:
            serving.update([host_of(task.url), host])
        elif verdict.may_be_hosts_fault:
            first_failures[host] += task.status.attempts == 0
    backoff.record_successes(db, serving, retries)
    backoff.record_failures(db, {host: n for host, n in first_failures.items() if host not in serving}, retries)
