"""`import`: batches of records are stored on all cores and then counted, and listed addresses are fetched."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from ingest.sources.record import Record
from schema.database import connect, transact
from schema.worklist import importing
from worker.coordinator import folding, grouping
from worker.fetching.queues import BATCH
from worker.files.batches import batches_of, blame, singly
from worker.files.import_batch import BatchImporter, Fate
from worker.files.pool import Lost, contained
from worker.pipeline import prepare
from worker.servers.connect import servers
from worker.settings import Settings
from worker.supervision.service import run_once, worker_count

# No stoplist is published before this many records are in, so that a corpus's first articles profit from all of it.
HEAD_START = 5000
BATCHES_A_FOLD = 16


def import_files(settings: Settings, records: Iterable[Record], report: Callable[[Fate], object]) -> dict[str, int]:
    """Report each record's fate as it comes, and return how many were stored, known, skipped, failed or are waiting."""
    with servers(settings) as found:
        totals = _store(settings, found.database_url, records, report)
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
    stored = _fates(importer.store, batches_of(records, BATCH), processes, lambda record: record.place)
    for number, fates in enumerate(stored, 1):
        for fate in fates:
            totals[fate.kind] += 1
            report(fate)
        if number % BATCHES_A_FOLD == 0:
            folding.fold_due(engine, publishing=totals["stored"] >= HEAD_START)
    folding.fold_all(engine)
    ids = transact(engine, importing.provisional)
    batches = (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))
    for fates in _fates(importer.redo, batches, processes, "article {}".format):
        for fate in fates:
            report(fate)
    grouping.group_all(engine)
    engine.dispose()
    return totals


def _fates[Item](
    work: Callable[[list[Item]], list[Fate]], batches: Iterable[list[Item]], processes: int, name: Callable[[Item], str]
) -> Iterator[list[Fate]]:
    with closing(contained(work, batches, processes, singly)) as results:
        for result in results:
            yield [Fate("failed", blame(name(result.job[0])))] if isinstance(result, Lost) else result
