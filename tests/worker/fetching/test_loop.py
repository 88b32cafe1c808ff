"""A worker's loop, with a real database and real publishers but no queue."""

import asyncio
from ipaddress import ip_network
from uuid import uuid4

import pytest

from ingest.keyphrases.extractor import Extractor
from schema.database import rows, transact
from schema.worklist import dispatch, listing
from schema.worklist.transitions import Lease
from tests.publisher import answer, page, story
from worker.fetching.loop import WorkerLoop
from worker.pipeline import Pipeline
from worker.settings import Settings
from worker.supervision.watchdog import CrashRecord

SETTINGS = Settings(allow_network=(ip_network("127.0.0.0/8"),), host_delay=0, parse_seconds=600)


async def never(request):
    await asyncio.sleep(600)


@pytest.fixture
def work(engine):
    """Hand addresses to a loop, close it once a condition on their states holds, and return the states."""

    def states():
        return {row.url: row[1:] for row in transact(engine, rows, "SELECT url, state, reason, attempts FROM urls")}

    async def session(urls, done):
        pipeline = Pipeline(SETTINGS, Extractor(SETTINGS.keyphrases), engine)
        loop, ready = WorkerLoop("worker", SETTINGS, engine, pipeline, CrashRecord()), asyncio.Event()
        transact(engine, listing.enlist, [listing.Sighting(url, url, fresh=True) for url in urls])
        lease = Lease(uuid4(), 30)
        leased = transact(engine, dispatch.lease_fetches, lease, fresh=True, after="", count=99, share=1, delay=0)
        async with asyncio.timeout(90), asyncio.TaskGroup() as group:
            group.create_task(loop.run(ready.set))
            await ready.wait()
            await loop.admit(lease.id, [url_id for url_id, _ in leased])
            while not done(states()):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            loop.close()
        return states()

    return lambda urls, done: asyncio.run(session(urls, done))


def test_a_slow_download_holds_up_nothing_and_is_handed_back_at_no_cost(work, site):
    slow, quick = site.put("/slow", never), site.put("/quick", page(story(1)), host=1)
    assert work([slow, quick], lambda states: states[quick][0] == "stored") == {
        slow: ("pending", None, 0),
        quick: ("stored", None, 1),
    }


def test_each_address_of_a_batch_meets_its_own_fate(work, site):
    good, busy = site.put("/good", page(story(1))), site.put("/busy", answer(503), host=1)
    barred = site.put("/barred", page(story(2)), host=2)
    site.put("/robots.txt", "User-agent: *\nDisallow: /", host=2)
    assert work([good, busy, barred], lambda states: all(state != "working" for state, *_ in states.values())) == {
        good: ("stored", None, 1),
        busy: ("retrying", "http_503", 1),
        barred: ("skipped", "robots", 1),
    }
