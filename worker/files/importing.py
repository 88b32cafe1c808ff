"""`import`: batches of records are stored on all cores and then counted, and listed addresses are fetched."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ingest.sources.read import Record, read_sources
from schema.database import connect, transact
from schema.worklist import importing
from worker.coordinator import folding
from worker.fetching.queues import BATCH
from worker.files.import_batch import BatchImporter, Fate
from worker.files.pool import Lost, in_processes
from worker.pipeline import prepare
from worker.servers.connect import servers
from worker.settings import Settings
from worker.supervision.service import run_once, worker_count

Item = TypeVar("Item")

# No stoplist is published before this many records are in, so that a corpus's first articles profit from all of it.
HEAD_START = 5000
BATCHES_A_FOLD = 16


def import_files(settings: Settings, paths: Iterable[Path], report: Callable[[Fate], object]) -> dict[str, int]:
    """Report each record's fate as it comes, and return how many were stored, known, skipped, failed or are waiting."""
    with servers(settings) as found:
        totals = _store(settings, found.database_url, read_sources(paths, detect=False), report)
        summary = {kind: totals[kind] for kind in ("stored", "known", "skipped", "failed", "waiting")}
        if totals["listed"] or totals["relisted"]:
            with servers(settings, needs_redis=True) as both:
                fetched = run_once(replace(settings, log_level="warning", listen=None), both, polling=False)
            summary["known"] += totals["relisted"]
            for kind in ("stored", "skipped", "failed", "waiting"):
                summary[kind] += fetched[kind]
    return summary


def _store(
    settings: Settings, database_url: str, records: Iterable[Record], report: Callable[[Fate], object]
) -> Counter[str]:
    # The importer's engine is first used in the pool's processes, so each has connections of its own.
    importer = BatchImporter(settings, connect(database_url, "batch"), prepare(settings))
    engine = connect(database_url, "batch")
    processes = max(1, worker_count(settings))
    totals = Counter[str]()
    for number, fates in enumerate(_in_batches(importer.store, records, processes, lambda record: record.place), 1):
        for fate in fates:
            totals[fate.kind] += 1
            report(fate)
        if number % BATCHES_A_FOLD == 0:
            folding.fold_due(engine, publishing=totals["stored"] >= HEAD_START)
    folding.fold_all(engine)
    for fates in _in_batches(importer.redo, transact(engine, importing.provisional), processes, "article {}".format):
        for fate in fates:
            report(fate)
    engine.dispose()
    return totals


def _in_batches(
    work: Callable[[list[Item]], list[Fate]], items: Iterable[Item], processes: int, name: Callable[[Item], str]
) -> Iterator[list[Fate]]:
    with closing(in_processes(work, _batches(iter(items)), processes)) as results:
        for result in results:
            if isinstance(result, Lost):
                yield from _one_by_one(work, result.job, name)
            else:
                yield result


def _batches(items: Iterator[Item]) -> Iterator[list[Item]]:
    while batch := list(islice(items, BATCH)):
        yield batch


def _one_by_one(
    work: Callable[[list[Item]], list[Fate]], batch: list[Item], name: Callable[[Item], str]
) -> Iterator[list[Fate]]:
    """Find the item that killed a process, by giving each a process to itself."""
    for item in batch:
        (result,) = in_processes(work, [[item]], processes=1)
        yield [Fate("failed", f"{name(item)}: it hangs or crashes the parser")] if isinstance(result, Lost) else result
