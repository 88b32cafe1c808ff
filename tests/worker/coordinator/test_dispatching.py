"""The dispatcher, between a real database and a real Redis."""

from collections import Counter
from uuid import uuid4

import pytest

from schema.database import rows, run, transact, value
from schema.worklist import listing
from worker.coordinator.dispatching import IDLE_TICK, LEAST_JOBS_QUEUED, Dispatcher
from worker.fetching.queues import BATCH, Queues, connect
from worker.settings import Settings


@pytest.fixture
def queues(servers):
    with connect(servers.redis_url) as redis:
        yield Queues(redis, uuid4().hex)


@pytest.fixture
def dispatcher(engine, queues):
    return Dispatcher(Settings(), engine, queues)


def enlist(engine, hosts, each, fresh=True):
    urls = [f"https://{host}.example/{fresh}/{n}" for host in hosts for n in range(each)]
    transact(engine, listing.enlist, [listing.Sighting(url, url, fresh) for url in urls])


def queued_hosts(engine, queue):
    ids = [url_id for job in queue.jobs for url_id in job.args[1]]
    return Counter(host for (host,) in transact(engine, rows, "SELECT host FROM urls WHERE id = ANY (:ids)", ids=ids))


def test_with_no_work_it_sends_nothing_and_rests(dispatcher, queues):
    assert dispatcher.step(news=True) == IDLE_TICK
    assert queues.lengths() == [0, 0]


def test_the_queues_stay_short_and_the_hosts_take_turns(engine, dispatcher, queues):
    enlist(engine, [f"host{n:03}" for n in range(3 * BATCH)], each=3)
    dispatcher.step(news=True)
    dispatcher.step(news=True)
    first = queued_hosts(engine, queues.fresh)
    assert (len(first), set(first.values())) == (LEAST_JOBS_QUEUED * BATCH, {1})
    queues.fresh.empty()
    dispatcher.step(news=True)
    second = queued_hosts(engine, queues.fresh)
    assert len(second) == BATCH
    assert not set(first) & set(second)


def test_news_and_old_work_have_queues_of_their_own(engine, dispatcher, queues):
    enlist(engine, ["archive"], each=5, fresh=False)
    enlist(engine, ["daily"], each=1)
    dispatcher.step(news=True)
    assert list(queued_hosts(engine, queues.fresh)) == ["daily.example"]
    assert list(queued_hosts(engine, queues.backlog)) == ["archive.example"]


def test_old_work_is_not_leased_while_news_fills_the_workers(engine, dispatcher, queues):
    enlist(engine, ["archive"], each=1, fresh=False)
    enlist(engine, [f"host{n:03}" for n in range(LEAST_JOBS_QUEUED * BATCH)], each=1)
    dispatcher.step(news=True)
    assert queues.lengths() == [LEAST_JOBS_QUEUED, 0]
    queues.fresh.empty()
    dispatcher.step(news=True)
    assert queues.lengths() == [0, 1]


def test_work_that_redis_lost_is_sent_again(engine, dispatcher, queues):
    enlist(engine, ["daily"], each=1)
    dispatcher.step(news=True)
    first_lease = transact(engine, value, "SELECT lease FROM urls")
    queues.fresh.empty()
    transact(engine, run, "UPDATE urls SET lease_until = lease_until - interval '3s'")
    dispatcher.step(news=True)
    assert queued_hosts(engine, queues.fresh) == {"daily.example": 1}
    assert transact(engine, value, "SELECT lease FROM urls") != first_lease
