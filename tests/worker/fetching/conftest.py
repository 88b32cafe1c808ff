"""A worker's loop on a real database and real publishers, without the processes and the queue around it."""

import asyncio
from dataclasses import replace
from ipaddress import ip_network
from uuid import uuid4

import pytest

from ingest.feeds.entry import Entry
from ingest.keyphrases.extractor import Extractor
from ingest.web.urls import clean_url
from schema.database import rows, run, transact, value
from schema.worklist import dispatch, listing
from schema.worklist.transitions import Lease
from worker.fetching.loop import WorkerLoop
from worker.pipeline import Pipeline
from worker.settings import Settings
from worker.supervision.watchdog import CrashRecord

SETTINGS = Settings(allow_network=(ip_network("127.0.0.0/8"),), host_delay=0, parse_seconds=600)


class Worker:
    def __init__(self, engine):
        self.engine, self.settings = engine, SETTINGS

    def allow(self, hosts):
        self.settings = replace(self.settings, allow_network=tuple(map(ip_network, hosts)))

    def list(self, *entries, fresh=True):
        """List entries, or bare addresses, as the site's own feed does."""
        entries = [Entry(entry) if isinstance(entry, str) else entry for entry in entries]
        sightings = [
            listing.Sighting(url, e.url, fresh, replace(e, url=url), True, (), e.updated or e.published)
            for e in entries
            if (url := clean_url(e.url))
        ]
        transact(self.engine, listing.enlist, sightings, 1)

    def work(self, until=None):
        """Work until nothing is in hand or can be leased, or until a condition holds."""
        asyncio.run(self._work(until))

    async def _work(self, until):
        pipeline = Pipeline(self.settings, Extractor(self.settings.keyphrases), self.engine)
        loop = WorkerLoop("worker", self.settings, self.engine, self.engine, pipeline, CrashRecord())
        ready = asyncio.Event()
        async with asyncio.timeout(90), asyncio.TaskGroup() as group:
            group.create_task(loop.run(ready.set))
            await ready.wait()
            while True:
                was_idle = not self.count("urls WHERE state = 'working'")
                if ids := transact(self.engine, self._lease, lease := Lease(uuid4(), 30)):
                    await loop.admit(lease.id, ids)
                if until() if until else was_idle and not ids:
                    break
                await asyncio.sleep(0.02)
            loop.close()

    def _lease(self, db, lease):
        dispatch.sweep(db, 30, False)
        ids = dispatch.lease_redos(db, lease, 32)
        for fresh in (True, False):
            leased = dispatch.lease_fetches(db, lease, fresh=fresh, after="", count=32, share=8, delay=0)
            ids += [url_id for url_id, _ in leased]
        return ids

    def later(self, seconds):
        """Let time pass, by moving the work list's times back, and work."""
        times = {
            "urls": ["next_attempt_at", "finished_at"],
            "hosts": ["next_at", "backoff_until", "news_backoff_until", "failing_since"],
        }
        for table, columns in times.items():
            moved = ", ".join(f"{column} = {column} - :seconds * interval '1s'" for column in columns)
            transact(self.engine, run, f"UPDATE {table} SET {moved}", seconds=float(seconds))
        self.work()

    def column(self, query):
        return [row[0] for row in transact(self.engine, rows, query)]

    def count(self, source):
        return transact(self.engine, value, f"SELECT count(*) FROM {source}")

    def states(self):
        return {row.url: row[1:] for row in transact(self.engine, rows, "SELECT url, state, reason FROM urls")}

    def titles(self):
        return sorted(self.column("SELECT title FROM articles"))

    def changes(self):
        return self.column("SELECT kind || ' by ' || cause FROM changes ORDER BY cursor")


@pytest.fixture
def worker(engine):
    return Worker(engine)
