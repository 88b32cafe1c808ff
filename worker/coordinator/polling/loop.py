"""Starting the polls that are due, many at a time, and recording how each went."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from ingest.errors import RejectedError
from ingest.feeds.pace import Bounds
from ingest.web.faults import HostPausedError
from schema.database import explain_error, is_held_up, is_outage
from schema.feeds import polling
from schema.feeds.polling import FeedState
from schema.worklist.dispatch import PACED, UNPACED
from worker.async_database import AsyncDatabase
from worker.coordinator.polling import scheduling
from worker.coordinator.polling.listing import Lister
from worker.coordinator.polling.parsers import Parsers, ParsersBusyError
from worker.coordinator.polling.reading import Poll, Tools
from worker.fetching.host_turns import feed_client
from worker.settings import Settings

log = logging.getLogger(__name__)

MOST_AT_ONCE = 200
BUSY_TICK, IDLE_TICK = 0.05, 1.0
MOST_UNFINISHED_READS = 2  # One may be a power cut.


class _Finished(NamedTuple):
    before: FeedState
    after: FeedState


class Poller:
    def __init__(self, settings: Settings, engine: Engine, on_news: Callable[[], object]) -> None:
        self._settings, self._db, self._on_news = settings, AsyncDatabase(engine), on_news
        self._bounds = Bounds(settings.poll_min_seconds, settings.poll_max_seconds)
        self._hosts_by_feed: dict[int, str] = {}  # Of the polls that are under way.
        self._waiting_for_turn = 0
        self._unrecorded: dict[int, _Finished] = {}
        self._room_made = asyncio.Event()

    async def run(self) -> None:
        settings, db = self._settings, self._db
        async with (
            feed_client(db, settings) as client,
            Parsers(settings.parse_seconds) as parsers,
            asyncio.TaskGroup() as polls,
        ):
            lister = Lister(db, self._on_news)
            self._tools = Tools(settings, db, client, parsers, lister, self._occupy_host, self._wait_for_turn)
            while True:
                self._room_made.clear()
                try:
                    await self._record(list(self._unrecorded.values()))
                    if await self._start_due(polls):
                        continue
                except DBAPIError as error:
                    if not is_held_up(error):
                        raise
                    log.warning("polling is held up", extra={"error": explain_error(error)})
                await self._wait()

    async def _record(self, finished: list[_Finished]) -> None:
        """Most polls find nothing new, and are recorded together. A feed that is locked is left for the next time."""
        if not finished:
            return
        try:
            locked = await self._db(polling.record, [after for _, after in finished])
        except Exception as error:
            if is_held_up(error) or is_outage(error):
                raise
            if len(finished) > 1:
                for one in finished:
                    await self._record([one])
            else:
                before = finished[0].before
                self._unrecorded[before.id] = _Finished(before, self._blamed(before, error))
            return
        for _, feed in finished:
            if feed.id not in locked:
                del self._unrecorded[feed.id]

    async def _start_due(self, polls: asyncio.TaskGroup) -> bool:
        """Start as many polls as there is room for, and return whether more feeds may be due."""
        room = MOST_AT_ONCE - len(self._hosts_by_feed) + self._waiting_for_turn
        if room <= 0:
            return False
        most_per_host = PACED if self._settings.host_delay else UNPACED
        polls_by_host = Counter(self._hosts_by_feed.values())
        full_hosts = [host for host, count in polls_by_host.items() if count >= most_per_host]
        busy_feeds = [*self._hosts_by_feed, *self._unrecorded]
        due = await self._db(polling.due, room, busy_feeds, full_hosts, self._bounds.longest)
        for feed in due:
            if polls_by_host[feed.host] < most_per_host:
                polls_by_host[feed.host] += 1
                self._hosts_by_feed[feed.id] = feed.host
                polls.create_task(self._poll(scheduling.with_no_future(feed)))
        return len(due) == room

    async def _wait(self) -> None:
        if self._hosts_by_feed:
            await asyncio.sleep(BUSY_TICK)  # Lets finished polls gather.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._room_made.wait(), min(IDLE_TICK, self._bounds.shortest))

    def _occupy_host(self, feed_id: int, host: str) -> None:
        self._hosts_by_feed[feed_id] = host

    async def _wait_for_turn(self, seconds: float) -> None:
        """A poll that waits takes up no room but that of the host it waits for."""
        self._waiting_for_turn += 1
        self._room_made.set()
        await asyncio.sleep(seconds)
        self._waiting_for_turn -= 1

    async def _poll(self, feed: FeedState) -> None:
        if feed.unfinished_reads >= MOST_UNFINISHED_READS:
            after = scheduling.after_fatal_reads(feed, self._bounds)
            _log_failure(after)
        else:
            after = await self._outcome(Poll(self._tools, feed))
        self._unrecorded[feed.id] = _Finished(feed, after)
        del self._hosts_by_feed[feed.id]
        self._room_made.set()

    async def _outcome(self, poll: Poll) -> FeedState:
        try:
            await poll.run()
            after = scheduling.after_success(poll.feed_now(), poll.listed, poll.read_anything, self._bounds)
        except HostPausedError as pause:
            return scheduling.postponed(poll.feed_now(), pause.seconds, self._bounds)
        except ParsersBusyError:
            after = scheduling.after_hold_up(poll.feed_now(), "many large feeds are waiting to be read", self._bounds)
        except Exception as error:
            if is_held_up(error):
                after = scheduling.after_hold_up(poll.feed_now(), explain_error(error), self._bounds)
            elif is_outage(error):
                raise
            else:
                return self._blamed(poll.feed_now(), error)
        if poll.listed.new:
            log.info("new entries", extra={"feed": after.url, "count": poll.listed.new})
        if after.last_error and after.last_error != poll.feed.last_error:
            log.warning("poll incomplete", extra={"feed": after.url, "error": after.last_error})
        return after

    def _blamed(self, feed: FeedState, error: Exception) -> FeedState:
        if not isinstance(error, RejectedError):
            trace = None if isinstance(error, DBAPIError) else error
            log.error("fault in newsrake", exc_info=trace, extra={"feed": feed.url})
            error = RejectedError("internal_error", explain_error(error))
        after = scheduling.after_failure(feed, error, self._bounds)
        _log_failure(after)
        return after


def _log_failure(feed: FeedState) -> None:
    log.warning("poll failed", extra={"feed": feed.url, "error": feed.last_error, "failures": feed.failures})
