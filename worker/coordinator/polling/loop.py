"""Polling the feeds that are due, many at a time, and listing their entries."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from ingest.errors import RejectedError
from ingest.feeds.pace import Bounds
from ingest.web.faults import HostPausedError
from schema.database import explain_error, is_outage
from schema.feeds import polling
from schema.feeds.polling import FeedState
from schema.worklist import listing
from schema.worklist.dispatch import PACED, UNPACED
from worker.async_database import AsyncDatabase
from worker.coordinator.polling.reading import read
from worker.coordinator.polling.scheduling import after_failure, after_success, postponed
from worker.fetching.host_turns import web_client
from worker.settings import Settings

log = logging.getLogger(__name__)

MOST_AT_ONCE = 200
BUSY_TICK, IDLE_TICK = 0.05, 1.0


class Poller:
    def __init__(self, settings: Settings, engine: Engine, on_news: Callable[[], object]) -> None:
        self._settings, self._db, self._on_news = settings, AsyncDatabase(engine), on_news
        self._bounds = Bounds(settings.poll_min_seconds, settings.poll_max_seconds)
        self._hosts_by_feed: dict[int, str] = {}  # Of the polls that are begun and not yet recorded.
        self._finished: list[FeedState] = []
        self._poll_finished = asyncio.Event()
        self._listing = asyncio.Lock()

    async def run(self) -> None:
        self._client = web_client(self._db, self._settings, backs_off=False)
        async with self._client, asyncio.TaskGroup() as polls:
            while True:
                self._poll_finished.clear()
                await self._record_finished()
                more_may_be_due = await self._start_due(polls)
                if not more_may_be_due:
                    await self._wait()

    async def _record_finished(self) -> None:
        """Most polls find nothing new, and are recorded together."""
        finished, self._finished = self._finished, []
        if finished:
            await self._db(polling.record, finished)
        for feed in finished:
            del self._hosts_by_feed[feed.id]

    async def _start_due(self, polls: asyncio.TaskGroup) -> bool:
        """Start as many polls as there is room for, and return whether more feeds may be due."""
        room = MOST_AT_ONCE - len(self._hosts_by_feed)
        if not room:
            return False
        most_per_host = PACED if self._settings.host_delay else UNPACED
        polls_by_host = Counter(self._hosts_by_feed.values())
        full_hosts = [host for host, count in polls_by_host.items() if count >= most_per_host]
        due = await self._db(polling.due, room, list(self._hosts_by_feed), full_hosts)
        for feed in due:
            if polls_by_host[feed.host] < most_per_host:
                polls_by_host[feed.host] += 1
                self._hosts_by_feed[feed.id] = feed.host
                polls.create_task(self._poll(feed))
        return len(due) == room

    async def _wait(self) -> None:
        if self._hosts_by_feed:
            await asyncio.sleep(BUSY_TICK)  # Lets finished polls gather.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._poll_finished.wait(), min(IDLE_TICK, self._bounds.shortest))

    async def _poll(self, feed: FeedState) -> None:
        try:
            after = await self._read_and_list(feed)
        except HostPausedError as pause:
            after = postponed(feed, pause.seconds)
        except Exception as error:
            if is_outage(error):
                raise
            after = after_failure(feed, _as_rejection(error, feed), self._bounds)
            log.warning("poll failed", extra={"feed": feed.url, "error": after.last_error, "failures": after.failures})
        self._finished.append(after)
        self._poll_finished.set()

    async def _read_and_list(self, feed: FeedState) -> FeedState:
        reading, new = await read(self._client, feed, self._settings.full_poll_seconds), 0
        if reading.sightings:
            async with self._listing:  # Two feeds that share entries would deadlock on them.
                new = await self._db(listing.enlist, reading.sightings, feed.id)
            self._on_news()
        if new:
            log.info("new entries", extra={"feed": feed.url, "count": new})
        return after_success(reading.feed, reading.sightings, new, self._bounds)


def _as_rejection(error: Exception, feed: FeedState) -> RejectedError:
    if isinstance(error, RejectedError):
        return error
    log.error("fault in newsrake", exc_info=None if isinstance(error, DBAPIError) else error, extra={"feed": feed.url})
    return RejectedError("internal_error", explain_error(error))
