"""The web client, with its manners kept in PostgreSQL so that they hold across workers and machines."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from ingest.web.client import Client, Limits
from ingest.web.faults import HostPausedError
from ingest.web.manners import Visit
from schema.worklist import hosts
from worker.async_database import AsyncDatabase
from worker.settings import Settings

RESTRICTIONS_SECONDS = 0.25
DNS_THREADS = 64
LONGEST_WAIT = hosts.SHORT_DELAY + 1
"""A request whose turn is further off is handed back, so that it holds no place meanwhile."""
SHORTEST_WAIT, JITTER = 0.01, 0.02


class HostTurns:
    """With no delay, requests pass freely, except to the few hosts that have asked for a delay or a pause."""

    def __init__(self, db: AsyncDatabase, delay: float, polling: bool) -> None:
        self._db, self._delay, self._polling = db, delay, polling
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._restricted: set[str] = set()
        self._refreshing, self._refreshed = asyncio.Lock(), 0.0

    async def enter(self, host: str) -> None:
        if not self._delay and not await self._is_restricted(host):
            return
        queue = self._queues.setdefault(host, asyncio.Lock())
        async with queue:
            while wait := await self._db.autocommit(hosts.take_turn, host, self._delay, self._polling):
                if max(wait) > LONGEST_WAIT:
                    raise HostPausedError(host, max(wait))
                # The jitter keeps one process from always winning the turn.
                await asyncio.sleep(max(*wait, SHORTEST_WAIT) + random.uniform(0, JITTER))

    async def _is_restricted(self, host: str) -> bool:
        async with self._refreshing:
            if time.monotonic() - self._refreshed > RESTRICTIONS_SECONDS:
                self._restricted = await self._db.autocommit(hosts.restricted)
                self._refreshed = time.monotonic()
        return host in self._restricted

    async def leave(self, host: str, visit: Visit) -> None:
        if visit.pause:
            self._restricted.add(host)
        if self._delay or host in self._restricted:
            await self._db.autocommit(hosts.end_turn, host, self._delay, visit.pause)

    async def robots(self, origin: str) -> str | None:
        return await self._db.autocommit(hosts.robots, origin)

    async def remember_robots(self, host: str, origin: str, text: str, crawl_delay: float) -> None:
        await self._db(hosts.remember_robots, host, origin, text, crawl_delay)
        if crawl_delay:
            self._refreshed = 0.0


def page_client(db: AsyncDatabase, settings: Settings) -> Client:
    return _client(db, settings, polling=False)


def feed_client(db: AsyncDatabase, settings: Settings) -> Client:
    return _client(db, settings, polling=True)


def _client(db: AsyncDatabase, settings: Settings, polling: bool) -> Client:
    """Make a client on the running loop."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(DNS_THREADS))
    return Client(limits_of(settings), HostTurns(db, settings.host_delay, polling))


def limits_of(settings: Settings) -> Limits:
    sizes = int(settings.max_page_mb * 1e6), int(settings.max_feed_mb * 1e6)
    return Limits(settings.user_agent, settings.download_seconds, *sizes, settings.allow_network)
