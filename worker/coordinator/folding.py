"""Folding tallies into the corpus counts, and publishing the stoplists that follow from them."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import Connection, Engine, Row

from ingest.stoplist.counts import Counts
from ingest.stoplist.learn import MIN_ARTICLES, Stopword, compose, learn
from ingest.stoplist.schedule import fold_is_due, version_is_due
from schema.corpus import counts as stored_counts
from schema.corpus import stoplists
from schema.corpus.counts import FOLD_BATCH
from schema.database import allow_long_work, transact
from worker.supervision.allocator import give_back_freed_memory

log = logging.getLogger(__name__)


def fold_due(engine: Engine, publishing: bool = True) -> None:
    """Fold a batch in each language where one is due."""

    def fold_batch(row: Row[Any]) -> None:
        if fold_is_due(row.articles, row.waiting, row.age, FOLD_BATCH):
            transact(engine, _fold, row.language, publishing, False)
            give_back_freed_memory()

    _in_each_language(engine, fold_batch, threads=1)


def fold_all(engine: Engine, only_first_statistics: bool = False) -> None:
    """Fold all that is waiting now, and bring each stoplist up to date with its counts."""

    def catch_up(row: Row[Any]) -> None:
        if not only_first_statistics or (not row.has_statistics and row.articles + row.waiting >= MIN_ARTICLES):
            for batches_left in range(row.waiting // FOLD_BATCH, -1, -1):
                transact(engine, _fold, row.language, not batches_left, True)

    # A command is waiting for this, and much of it is NumPy's or the database's.
    _in_each_language(engine, catch_up, threads=2)


def _in_each_language(engine: Engine, work: Callable[[Row[Any]], None], threads: int) -> None:
    """One language's failure is raised only when the others have had their turn."""
    with ThreadPoolExecutor(threads) as pool:
        turns = [pool.submit(work, row) for row in transact(engine, stored_counts.backlog)]
    for turn in turns:
        turn.result()


def _fold(db: Connection, language: str, publishing: bool, always: bool) -> None:
    allow_long_work(db)
    counts = stored_counts.lock(db, language)
    stored_counts.fold(db, language, counts)
    state = stoplists.state(db, language)
    # Until there are statistics, one version with the standard list is all there is to say.
    too_few = max(counts.articles, state.articles) < MIN_ARTICLES
    if state.age is None:
        due = True
    else:
        due = not too_few and (always or version_is_due(counts.articles, state.articles, state.age))
    if publishing and state.unpublished and due:
        publish(db, counts, "corpus")


def publish(db: Connection, counts: Counts, cause: str, learnt: Sequence[Stopword] | None = None) -> int:
    """Publish a version from the locked counts. The learnt words are found anew, unless given or held."""
    language = counts.language
    has_statistics = counts.articles >= MIN_ARTICLES
    if learnt is None:
        current = stoplists.load(db, language)
        learnt = current.learnt if current else []
        if not stoplists.state(db, language).held:
            learnt = learn(counts, {stopword.word for stopword in learnt}) if has_statistics else []
    words = compose(counts if has_statistics else Counts(language), learnt, stoplists.pins(db, language))
    statistics = counts.statistics().to_bytes() if has_statistics else None
    number = stoplists.publish(db, language, cause, counts.articles, words, learnt, statistics)
    details = {"language": language, "version": number, "articles": counts.articles, "learnt": len(learnt)}
    log.log(logging.INFO if has_statistics else logging.DEBUG, "new stoplist", extra=details)
    return number
