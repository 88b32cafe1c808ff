"""Importing files: batches of records go through the workers' pipeline, on all cores, with no queue."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple, TypeVar

from ingest.article.model import Article
from ingest.errors import InputError, RejectedError
from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import Record, to_article
from ingest.web.page import Page
from ingest.web.urls import clean_url, url_key
from schema import imports, listing
from schema.articles import content_of
from schema.database import connect, transact
from schema.outcomes import commit
from schema.tasks import Setback, Task
from worker import curator
from worker.child import follow
from worker.pipeline import Pipeline, prepare
from worker.queues import BATCH
from worker.service import worker_count
from worker.settings import Settings
from worker.watchdog import time_limit

T = TypeVar("T")

# No stoplist is published before this many records are in, so that a corpus's first articles profit from all of it.
HEAD_START = 5000


class Fate(NamedTuple):
    kind: str
    """stored, known, skipped, failed, or listed (an address that is yet to be fetched)."""
    message: str = ""


def address_of(record: Record, item: Article | Page) -> str:
    """A record with no address is named by its id and its title: files from different places may share ids."""
    try:
        if item.url:
            return clean_url(item.url)
    except RejectedError:
        pass
    if isinstance(item, Page):
        essence = item.body
    else:
        essence = (
            item.title if item.title and record.id is not None else f"{item.title}\n{item.lead}\n{item.body}"
        ).encode()
    return f"urn:newsrake:{blake2b(repr(record.id).encode() + essence, digest_size=12).hexdigest()}"


class _Importer:
    """The part that runs in each process of the pool."""

    def __init__(self, settings: Settings, database_url: str, extractor: Extractor) -> None:
        self._seconds, self._engine = settings.parse_seconds, connect(database_url)
        self._pipeline = Pipeline(settings, extractor, self._engine)

    def store(self, records: list[Record]) -> list[Fate]:
        fates = [Fate("failed", str(record.item)) for record in records if isinstance(record.item, InputError)]
        if links := [listing.Sighting(r.item, r.item) for r in records if isinstance(r.item, str)]:
            new = transact(self._engine, listing.enlist, links)
            fates += [Fate("listed")] * new + [Fate("relisted")] * (len(links) - new)
        texts = [(address_of(r, r.item), r, r.item) for r in records if isinstance(r.item, Article | Page)]
        latest = {url_key(url): (url, record, item) for url, record, item in texts}.values()
        digests = {url: _digest(item) for url, _, item in latest}
        settled = transact(self._engine, imports.settled, digests)
        transact(self._engine, self._pipeline.corpora.refresh)
        outcomes, places = [], {url: record.place for url, record, _ in latest}
        for url, record, item in latest:
            if url not in settled:
                with time_limit(self._seconds):
                    material = item if isinstance(item, Page) else to_article(record)
                    outcomes.append(self._pipeline.process(Task(0, url, "parse"), material, record.id))
        for outcome in commit(self._engine, outcomes, partial(imports.enrol, digests)):
            if isinstance(outcome, Setback):
                fates.append(Fate(outcome.state, f"{places[outcome.task.url]}: {outcome.reason}: {outcome.detail}"))
            else:
                fates.append(Fate("stored"))
        return fates + [Fate("known")] * (len(texts) - len(outcomes))

    def redo(self, article_ids: list[int]) -> list[Fate]:
        transact(self._engine, self._pipeline.corpora.refresh)
        tasks = transact(self._engine, imports.redo_tasks, article_ids)
        commit(self._engine, [self._pipeline.process(task, task.article) for task in tasks if task.article])
        return []


def _digest(item: Article | Page) -> str:
    return blake2b(item.body, digest_size=12).hexdigest() if isinstance(item, Page) else str(content_of(item)["digest"])


_importer: _Importer


def _begin(settings: Settings, database_url: str, extractor: Extractor, parent: int) -> None:
    global _importer
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow, args=(parent,), daemon=True).start()
    _importer = _Importer(settings, database_url, extractor)


def _store(records: list[Record]) -> list[Fate]:
    return _importer.store(records)


def _redo(article_ids: list[int]) -> list[Fate]:
    return _importer.redo(article_ids)


class Backfill:
    def __init__(self, settings: Settings, database_url: str) -> None:
        self._processes, self._engine = max(1, worker_count(settings)), connect(database_url)
        self._start = (settings, database_url, prepare(settings), os.getpid())

    def run(self, records: Iterable[Record], report: Callable[[Fate], object]) -> Counter[str]:
        """Store and count the records, and return how many met each fate."""
        totals = Counter[str]()
        for number, fates in enumerate(self._map(_store, records, lambda record: record.place)):
            for fate in fates:
                totals[fate.kind] += 1
                report(fate)
            if number % 16 == 15:
                curator.fold_due(self._engine, publishing=totals["stored"] >= HEAD_START)
        curator.fold_all(self._engine)
        for fates in self._map(_redo, transact(self._engine, imports.provisional), "article {}".format):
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
