import multiprocessing
import os
import signal
from contextlib import closing
from itertools import count, islice

import pytest

from ingest.errors import NewsrakeError
from worker.files.pool import JOBS_AHEAD, Lost, contained, in_processes, spread

# pytest-xdist runs each test beside a thread of its own.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def test_small_work_starts_no_process():
    assert set(spread(lambda _: os.getpid(), range(50), processes=2)) == {os.getpid()}


def test_processes_keep_the_order():
    results = list(spread(lambda job: (job, os.getpid()), range(50), processes=2, alone_seconds=0))
    assert [job for job, _ in results] == list(range(50))
    assert os.getpid() not in {process for _, process in results}


def test_few_jobs_are_taken_ahead_and_closing_ends_the_processes():
    jobs, before = count(), set(multiprocessing.active_children())
    with closing(spread(abs, jobs, processes=2, alone_seconds=0)) as results:
        assert list(islice(results, 5)) == [0, 1, 2, 3, 4]
    assert next(jobs) <= 5 + 2 * JOBS_AHEAD
    assert set(multiprocessing.active_children()) <= before


def test_a_killed_process_is_an_error_and_not_a_hang():
    parent = os.getpid()

    def die(_):
        assert os.getpid() != parent
        os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(NewsrakeError, match="was killed"):
        list(spread(die, range(4), processes=2, alone_seconds=0))


def test_after_a_death_each_job_is_either_done_or_named_as_lost():
    def work(job):
        return os.kill(os.getpid(), signal.SIGKILL) if job == 9 else job

    results = list(in_processes(work, range(40), processes=2))
    assert [result.job if isinstance(result, Lost) else result for result in results] == list(range(40))
    assert results[9] == Lost(9)
    assert results[-1] == 39


def test_only_the_parts_that_kill_are_lost():
    def work(batch):
        return os.kill(os.getpid(), signal.SIGKILL) if {9, 10, 39} & set(batch) else batch

    batches = [range(start, start + 4) for start in range(0, 40, 4)]
    results = list(contained(work, batches, 2, lambda batch: [[item] for item in batch]))
    assert [item for result in results for item in getattr(result, "job", result)] == list(range(40))
    assert [result for result in results if isinstance(result, Lost)] == [Lost([9]), Lost([10]), Lost([39])]
