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
from schema.worklist.dispatch import SHORT_PAUSE
from worker.async_database import AsyncDatabase
from worker.settings import Settings

RESTRICTIONS_SECONDS = 0.25
DNS_THREADS = 64


class HostTurns:
    """With no delay, requests pass freely, except to the few hosts that have asked for one or are in trouble."""

    def __init__(self, db: AsyncDatabase, delay: float, backs_off: bool) -> None:
        self._db, self._delay, self._backs_off = db, delay, backs_off
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._restricted: set[str] = set()
        self._refreshing, self._refreshed = asyncio.Lock(), 0.0

    async def enter(self, host: str) -> None:
        if not self._delay:
            async with self._refreshing:
                if time.monotonic() - self._refreshed > RESTRICTIONS_SECONDS:
                    self._restricted, self._refreshed = await self._db(hosts.restricted), time.monotonic()
            if host not in self._restricted:
                return
        queue = self._queues.setdefault(host, asyncio.Lock())
        async with queue:
            while wait := await self._db(hosts.take_turn, host, self._delay, self._backs_off):
                if wait.pause > SHORT_PAUSE:
                    raise HostPausedError(host, wait.pause)
                # The jitter keeps one process from always winning the turn.
                await asyncio.sleep(max(wait.pause, wait.turn, 0.01) + random.uniform(0, 0.02))

    async def leave(self, host: str, visit: Visit) -> None:
        if visit.failed or visit.pause:
            self._restricted.add(host)
        if self._delay or host in self._restricted:
            await self._db(hosts.end_turn, host, self._delay, visit, self._backs_off)

    async def robots(self, origin: str) -> str | None:
        return await self._db(hosts.robots, origin)

    async def remember_robots(self, host: str, origin: str, text: str, crawl_delay: float) -> None:
        await self._db(hosts.remember_robots, host, origin, text, crawl_delay)
        if crawl_delay:
            self._refreshed = 0.0


def web_client(db: AsyncDatabase, settings: Settings, *, backs_off: bool) -> Client:
    """Make a client on the running loop. Feeds back off one by one, so theirs has no part in a host's back-off."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(DNS_THREADS))
    return Client(limits_of(settings), HostTurns(db, settings.host_delay, backs_off))


def limits_of(settings: Settings) -> Limits:
    sizes = int(settings.max_page_mb * 1e6), int(settings.max_feed_mb * 1e6)
    return Limits(settings.user_agent, settings.download_seconds, *sizes, settings.allow_network)
