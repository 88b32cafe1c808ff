"""Polling the feeds that are due, many at a time, and listing their entries."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from ingest.errors import RejectedError
from ingest.web.faults import HostPausedError
from schema.database import explain_error, is_outage
from schema.feeds import polling
from schema.feeds.polling import FeedState
from schema.worklist import listing
from schema.worklist.dispatch import PACED, UNPACED
from worker.async_database import AsyncDatabase
from worker.coordinator.polling.reading import Reading, after_failure, after_success, read
from worker.fetching.host_turns import web_client
from worker.settings import Settings

log = logging.getLogger(__name__)

MOST_AT_ONCE = 200
BUSY_TICK, IDLE_TICK = 0.05, 1.0


class Poller:
    def __init__(self, settings: Settings, engine: Engine, on_news: Callable[[], object]) -> None:
        self._settings, self._db, self._on_news = settings, AsyncDatabase(engine), on_news
        self._polling: dict[int, str] = {}
        self._polled: deque[FeedState] = deque()
        self._stirred = asyncio.Event()
        self._listing = asyncio.Lock()

    async def run(self) -> None:
        self._client = web_client(self._db, self._settings, backs_off=False)
        per_host = PACED if self._settings.host_delay else UNPACED
        async with asyncio.TaskGroup() as group:
            while True:
                self._stirred.clear()
                # Most polls find nothing new, and are recorded together.
                if polled := [self._polled.popleft() for _ in range(len(self._polled))]:
                    await self._db(polling.record, polled)
                    for feed in polled:
                        del self._polling[feed.id]
                hosts, room = Counter(self._polling.values()), MOST_AT_ONCE - len(self._polling)
                full = [host for host, count in hosts.items() if count >= per_host]
                due = await self._db(polling.due, room, list(self._polling), full) if room else []
                for feed in due:
                    if hosts[feed.host] < per_host:
                        hosts[feed.host] += 1
                        self._polling[feed.id] = feed.host
                        group.create_task(self._poll(feed))
                if not due or len(due) < room:
                    await asyncio.sleep(BUSY_TICK if self._polling else 0)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._stirred.wait(), min(IDLE_TICK, self._settings.poll_min_seconds))

    async def _poll(self, feed: FeedState) -> None:
        try:
            reading = await read(self._client, feed, self._settings)
            new = 0
            if reading.sightings:
                async with self._listing:  # Two feeds that share entries would deadlock on them.
                    new = await self._db(_enlist, reading)
                self._on_news()
            after = after_success(reading, new, self._settings)
            if new:
                log.info("new entries", extra={"feed": feed.url, "count": new})
        except HostPausedError as pause:
            after = replace(feed, next_poll_at=feed.now + timedelta(seconds=pause.seconds))
        except Exception as error:
            if is_outage(error):
                raise
            after = after_failure(feed, _as_rejection(error, feed), self._settings)
            log.warning("poll failed", extra={"feed": feed.url, "error": after.last_error, "failures": after.failures})
        self._polled.append(after)
        self._stirred.set()


def _enlist(db: Connection, reading: Reading) -> int:
    return listing.enlist(db, reading.sightings or [], reading.feed.id)


def _as_rejection(error: Exception, feed: FeedState) -> RejectedError:
    if isinstance(error, RejectedError):
        return error
    log.error("fault in newsrake", exc_info=None if isinstance(error, DBAPIError) else error, extra={"feed": feed.url})
    return RejectedError("internal_error", explain_error(error))
