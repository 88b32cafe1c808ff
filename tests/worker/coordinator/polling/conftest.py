import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import ip_network

import pytest

from ingest.feeds.opml import Subscription
from schema.database import rows, run, transact
from schema.feeds import polling, subscriptions
from worker.coordinator.polling.loop import Poller
from worker.settings import Settings


@pytest.fixture
def feed():
    """A feed that has never been polled."""
    now = datetime(2026, 7, 14, 9, tzinfo=UTC)
    unset = dict.fromkeys(polling.FeedState.__slots__)
    given = {"id": 1, "url": "https://example.com/rss", "host": "example.com", "now": now, "next_poll_at": now}
    defaults = {"etag": "", "last_modified": "", "digest": "", "failures": 0, "unfinished_reads": 0}
    return polling.FeedState(**unset | given | defaults)


class Polls:
    """A poller in this process, on the test's database."""

    def __init__(self, engine):
        self.engine = engine

    def add(self, *urls):
        transact(self.engine, subscriptions.add, [Subscription(url) for url in urls])

    def execute(self, statement):
        transact(self.engine, run, statement)

    def column(self, query):
        return [row[0] for row in transact(self.engine, rows, query)]

    def feed(self, url):
        (row,) = transact(self.engine, rows, "SELECT * FROM feeds WHERE added_as = :url", url=url)
        return row

    def urls(self):
        return self.column("SELECT url FROM urls ORDER BY id")

    def until(self, condition, **settings):
        """Poll until the condition holds. The limit only ends a test that would hang."""
        defaults = {"allow_network": (ip_network("127.0.2.0/24"),), "host_delay": 0}

        async def watch():
            poller = asyncio.create_task(Poller(Settings(**defaults | settings), self.engine, lambda: None).run())
            async with asyncio.timeout(120):
                while not poller.done() and not condition():
                    await asyncio.wait([poller], timeout=0.03)
            poller.cancel()
            with suppress(asyncio.CancelledError):
                await poller

        asyncio.run(watch())

    def once(self, *urls, **settings):
        """Add these feeds, and poll every feed once."""
        self.add(*urls)
        began = transact(self.engine, polling.make_all_due)
        self.until(lambda: not transact(self.engine, polling.any_due_since, began), **settings)


@pytest.fixture
def polls(engine):
    return Polls(engine)
