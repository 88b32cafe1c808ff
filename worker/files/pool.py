"""The process pool for files: a map over all cores that keeps its order, holds few jobs, and outlives a crash."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ingest.errors import NewsrakeError
from worker.supervision.allocator import reuse_freed_memory

# The first second's work is done here. It warms the caches, which each forked process then has for nothing.
ALONE_SECONDS = 1.0
JOBS_AHEAD = 3

_work: Callable[[Any], Any]


@dataclass(frozen=True)
class Lost[Job]:
    """A job that was under way when a process died, though perhaps not in that process."""

    job: Job


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread[Job, Result](
    work: Callable[[Job], Result], jobs: Iterable[Job], processes: int, alone_seconds: float = ALONE_SECONDS
) -> Generator[Result]:
    """Yield `work(job)` for each job in order. Small work starts no process, and a process that dies is an error."""
    jobs = iter(jobs)
    spent = 0.0
    while processes == 1 or spent < alone_seconds:
        if not (taken := list(islice(jobs, 1))):
            return
        start = time.process_time()
        result = work(taken[0])
        spent += time.process_time() - start
        yield result
    ahead = list(islice(jobs, processes))
    if len(ahead) <= 1:
        yield from map(work, ahead)
        return
    with closing(in_processes(work, chain(ahead, jobs), len(ahead))) as results:
        for outcome in results:
            if isinstance(outcome, Lost):
                raise NewsrakeError("a process was killed, perhaps for lack of memory; try fewer with --jobs")
            yield outcome


def in_processes[Job, Result](
    work: Callable[[Job], Result], jobs: Iterable[Job], processes: int
) -> Generator[Result | Lost[Job]]:
    """Yield `work(job)` or `Lost(job)` for each job in order. Closing the generator ends the processes."""
    jobs = iter(jobs)
    while rest := (yield from _until_a_death(work, jobs, processes)):
        yield from rest


def contained[Job, Result](
    work: Callable[[Job], Result], jobs: Iterable[Job], processes: int, parts: Callable[[Job], Iterable[Job]]
) -> Generator[Result | Lost[Job]]:
    """Yield results in order. A lost job is done again in `parts`, and only one that kills by itself is `Lost`."""
    jobs = iter(jobs)
    ahead = list(islice(jobs, processes))
    with closing(in_processes(work, chain(ahead, jobs), max(1, len(ahead)))) as results:
        for result in results:
            if isinstance(result, Lost):
                yield from _one_at_a_time(work, parts(result.job))
            else:
                yield result


def _one_at_a_time[Job, Result](work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result | Lost[Job]]:
    """With one process, the first job that is lost is the one that killed it."""
    jobs = iter(jobs)
    while rest := (yield from _until_a_death(work, jobs, processes=1)):
        yield rest[0]
        jobs = chain([each.job for each in rest[1:] if isinstance(each, Lost)], jobs)


def _until_a_death[Job, Result](
    work: Callable[[Job], Result], jobs: Iterator[Job], processes: int
) -> Generator[Result, None, list[Result | Lost[Job]]]:
    """Yield results until the jobs end or a process dies, and return what became of the jobs that were under way."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    def submitted(job: Job) -> Future[Result]:
        try:
            return pool.submit(_run, job)
        except BrokenExecutor as error:
            refused = Future[Result]()
            refused.set_exception(error)
            return refused

    def is_lost(future: Future[Result]) -> bool:
        return isinstance(future.exception(), BrokenExecutor)

    # The collector writes to each object that it visits, which would make every process copy the shared memory.
    gc.freeze()
    under_way = deque[tuple[Job, Future[Result]]]()
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start, (work,))
    try:
        while True:
            under_way += [(job, submitted(job)) for job in islice(jobs, JOBS_AHEAD * processes - len(under_way))]
            if not under_way or is_lost(under_way[0][1]):
                return [
                    future.result() if future.done() and not is_lost(future) else Lost(job) for job, future in under_way
                ]
            yield under_way.popleft()[1].result()
    finally:
        # Jobs in hand are finished, since the pool would wait for ever on a result that was cut off in mid-pipe.
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _start(work: Callable[[Any], Any]) -> None:
    """A pool's process leaves Ctrl-C to its parent, and ends when the parent does."""
    global _work
    _work = work
    reuse_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(job: object) -> Any:
    return _work(job)
