"""A map over all cores that keeps its order, holds few jobs at a time, and costs nothing when the work is small."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from ingest.errors import NewsrakeError

Job = TypeVar("Job")
Result = TypeVar("Result")

# The first second's work is done here. It warms the caches, which each forked process then has for nothing.
ALONE_SECONDS = 1.0
JOBS_AHEAD = 3

_work: Callable[[Any], Any]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    work: Callable[[Job], Result], jobs: Iterable[Job], processes: int, alone_seconds: float = ALONE_SECONDS
) -> Generator[Result, None, None]:
    """Yield `work(job)` for each job in order. Closing the generator ends the processes."""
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
    if len(ahead) > 1:
        yield from _pooled(work, chain(ahead, jobs), len(ahead))
    else:
        yield from map(work, ahead)


def _pooled(work: Callable[[Job], Result], jobs: Iterator[Job], processes: int) -> Iterator[Result]:
    import gc
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    # The collector writes to each object that it visits, which would make every process copy the shared memory.
    gc.freeze()
    running: deque[Future[Result]] = deque()
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start, (work,))
    try:
        for job in jobs:
            running.append(pool.submit(_run, job))
            if len(running) >= JOBS_AHEAD * processes:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor:
        raise NewsrakeError("a process was killed, perhaps for lack of memory; try fewer with --jobs") from None
    finally:
        # Jobs in hand are finished, since the pool would wait for ever on a result that was cut off in mid-pipe.
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    join_pool()


def join_pool() -> None:
    """Start a pool's process: it leaves Ctrl-C to its parent, and ends when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(job: object) -> Any:
    return _work(job)
