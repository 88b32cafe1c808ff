"""Importing files: batches of records are stored on all cores, and then counted."""

import multiprocessing
import signal
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import TypeVar

from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import Record
from schema.database import connect, transact
from schema.worklist import importing
from worker.coordinator import folding
from worker.fetching.queues import BATCH
from worker.files.import_batch import Fate, Importer
from worker.files.pool import join_pool
from worker.pipeline import prepare
from worker.settings import Settings
from worker.supervision.service import worker_count

T = TypeVar("T")

# No stoplist is published before this many records are in, so that a corpus's first articles profit from all of it.
HEAD_START = 5000

_importer: Importer


def _begin(settings: Settings, database_url: str, extractor: Extractor) -> None:
    global _importer
    join_pool()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _importer = Importer(settings, database_url, extractor)


def _store(records: list[Record]) -> list[Fate]:
    return _importer.store(records)


def _redo(article_ids: list[int]) -> list[Fate]:
    return _importer.redo(article_ids)


class Backfill:
    def __init__(self, settings: Settings, database_url: str) -> None:
        self._processes, self._engine = max(1, worker_count(settings)), connect(database_url)
        self._start = (settings, database_url, prepare(settings))

    def run(self, records: Iterable[Record], report: Callable[[Fate], object]) -> Counter[str]:
        """Store and count the records, and return how many met each fate."""
        totals = Counter[str]()
        for number, fates in enumerate(self._map(_store, records, lambda record: record.place)):
            for fate in fates:
                totals[fate.kind] += 1
                report(fate)
            if number % 16 == 15:
                folding.fold_due(self._engine, publishing=totals["stored"] >= HEAD_START)
        folding.fold_all(self._engine)
        for fates in self._map(_redo, transact(self._engine, importing.provisional), "article {}".format):
            for fate in fates:
                report(fate)
        self._engine.dispose()
        return totals

    def _pool(self) -> ProcessPoolExecutor:
        self._engine.dispose()  # A connection must not cross a fork.
        return ProcessPoolExecutor(self._processes, multiprocessing.get_context("fork"), _begin, self._start)

    def _map(
        self, work: Callable[[list[T]], list[Fate]], items: Iterable[T], name: Callable[[T], str]
    ) -> Iterator[list[Fate]]:
        """When a process dies, the batches under way are done again an item at a time, to find the one at fault."""
        source, pool = iter(items), self._pool()
        batches, running = deque[list[T]](), deque[Future[list[Fate]]]()
        try:
            while True:
                try:
                    while len(batches) < 2 * self._processes and (batch := list(islice(source, BATCH))):
                        batches.append(batch)
                        running.append(pool.submit(work, batch))
                    if not batches:
                        return
                    yield running.popleft().result()
                    batches.popleft()
                except BrokenProcessPool:
                    pool.shutdown()
                    pool = self._pool()
                    for item in (item for batch in batches for item in batch):
                        try:
                            yield pool.submit(work, [item]).result()
                        except BrokenProcessPool:
                            yield [Fate("failed", f"{name(item)}: it hangs or crashes the parser")]
                            pool.shutdown()
                            pool = self._pool()
                    batches.clear()
                    running.clear()
        finally:
            pool.shutdown(cancel_futures=True)
