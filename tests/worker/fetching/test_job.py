import inspect

from rq import SimpleWorker

from worker.fetching import queues
from worker.fetching.job import REGISTRATION_SECONDS, _Worker


def test_an_idle_worker_waits_less_for_a_job_than_for_an_answer(servers):
    with queues.connect(servers.redis_url) as redis:
        worker = _Worker(["idle"], connection=redis, worker_ttl=REGISTRATION_SECONDS)
        assert worker.dequeue_timeout < queues.ANSWER_SECONDS


def test_rq_still_calls_each_method_that_is_overridden():
    """One of them is private. If RQ dropped it, RQ would take over the signals, or fail on its thread."""
    source = "".join(inspect.getsource(base) for base in SimpleWorker.__mro__[:-1])
    overridden = [name for name, member in vars(_Worker).items() if inspect.isfunction(member)]
    assert "_install_signal_handlers" in overridden
    assert [name for name in overridden if f"self.{name}(" not in source] == []
