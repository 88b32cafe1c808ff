"""A worker's loop: downloads run side by side, and each page is processed and stored as it arrives.

The loop outlasts any one job, so a slow download holds up neither its batch nor the next.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, Engine

from schema import processes
from schema.articles.results import Result
from schema.worklist import outcomes, tasks
from schema.worklist.outcomes import Outcome, Setback
from schema.worklist.tasks import Task
from worker.async_database import AsyncDatabase
from worker.fetching import processing, reading
from worker.fetching.downloads import Download
from worker.fetching.host_turns import page_client
from worker.fetching.queues import BATCH
from worker.fetching.reading import Read
from worker.pipeline import Pipeline
from worker.settings import Settings
from worker.supervision.allocator import give_back_freed_memory
from worker.supervision.watchdog import CrashRecord

log = logging.getLogger(__name__)

MOST_IN_HAND = 256
# Each language in a batch has a fixed cost, about that of one more article.
SPLIT_IN_A_ROW = 2 * BATCH
SPLIT_BYTES_IN_A_ROW = 12 * 2**20
NEXT_PAGE_SECONDS = 0.02
MOST_UNSAVED = 2 * SPLIT_IN_A_ROW
MOST_UNSAVED_BYTES = 24 * 2**20
MOST_IN_TRANSACTION = SPLIT_IN_A_ROW
# Take another job when fewer pages than this are waiting or about to arrive: those asked for in the last moment.
# No request is sent while a batch is analysed, so the next batch must be on its way before that.
FEW_PAGES = SPLIT_IN_A_ROW + BATCH
ARRIVING_SECONDS = 0.4
# Finished work waits for company: always a moment, and longer while more is being processed.
SAVE_WHEN_IDLE_SECONDS = 0.05
SAVE_WITHIN_SECONDS = 0.5
YIELD_EVERY_SECONDS = 0.02
RENEWALS_A_LEASE = 4
SEVERAL = -1
"""Stands in a crash record for the addresses of a batch, of which none can be blamed."""
WARY_SECONDS = 600


class _Running(NamedTuple):
    task: Task
    download: Download
    began: float


class WorkerLoop:
    def __init__(
        self, name: str, settings: Settings, engine: Engine, saving: Engine, pipeline: Pipeline, record: CrashRecord
    ) -> None:
        """`saving` is kept for storing alone, since the server holds 10 MB of plans for each connection that does."""
        self._name = name
        self._settings = settings
        self._saving = saving
        self._pipeline = pipeline
        self._record = record
        self._write = partial(outcomes.save_fetched, retries=pipeline.retries)
        self._db = AsyncDatabase(engine)
        self._in_hand: dict[int, Task] = {}
        self._downloads: dict[asyncio.Task[None], _Running] = {}
        self._arrived: deque[tuple[Task, Download | None]] = deque()
        self._finished: list[tuple[Task, Outcome]] = []
        self._changed = asyncio.Event()
        self._closing = False
        self._processing = False
        self._yielded_at = 0.0
        self._wary_until = 0.0

    async def run(self, ready: Callable[[], object]) -> None:
        """Work until closed. An outage of the database ends it, and the supervisor starts a new worker."""
        self._client = page_client(self._db, self._settings)
        await self._db(self._report, self._reached())
        async with self._client, asyncio.TaskGroup() as self._group:
            duties = [self._group.create_task(duty()) for duty in (self._process, self._save, self._keep_leases)]
            ready()
            await self._until(lambda: self._closing)
            for download in self._downloads:
                download.cancel()
            await self._until(lambda: self._is_idle() and not self._finished)
            for duty in duties:
                duty.cancel()
        await self._db(tasks.release, self._name)
        await self._db(processes.sign_off, self._name)

    def be_wary(self) -> None:
        """Analyse articles one at a time for a while, so that one which kills the process can be blamed."""
        self._wary_until = time.monotonic() + WARY_SECONDS

    def close(self) -> None:
        """Store the pages that have arrived, and hand the rest back."""
        self._closing = True
        self._notify()

    async def admit(self, lease: UUID, ids: list[int]) -> None:
        """Start on a batch, and return when there is room for another."""
        if self._closing:
            return
        for task in await self._db(self._claim, lease, ids):
            if self._closing:
                return
            self._start(task)
        while not self._has_room():
            await self._until(self._has_room, ARRIVING_SECONDS / 4)

    async def wind_down(self, seconds: float) -> None:
        """Close, once the downloads under way have had some time to finish."""
        await self._until(lambda: not self._in_hand, seconds)
        self.close()

    def _claim(self, db: Connection, lease: UUID, ids: list[int]) -> list[Task]:
        self._pipeline.refresh(db)
        return tasks.claim(db, lease, ids, self._name, self._settings.lease_seconds)

    def _start(self, task: Task) -> None:
        self._in_hand[task.id] = task
        if task.needs_download:
            self._begin(task, Download(task.url, task.redirect))
        else:
            self._arrive(task, None)

    def _begin(self, task: Task, download: Download) -> None:
        running = self._group.create_task(self._download(task, download))
        self._downloads[running] = _Running(task, download, time.monotonic())
        running.add_done_callback(self._downloads.pop)

    def _has_room(self) -> bool:
        if self._closing:
            return True
        awaiting_turn = sum(running.download.awaits_turn for running in self._downloads.values())
        if len(self._finished) > MOST_UNSAVED or len(self._in_hand) - awaiting_turn + BATCH > MOST_IN_HAND:
            return False
        lately = time.monotonic() - ARRIVING_SECONDS
        arriving = sum(running.began > lately for running in self._downloads.values())
        return len(self._arrived) + arriving < FEW_PAGES

    def _is_idle(self) -> bool:
        return not self._arrived and not self._processing

    def _notify(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def _until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()

    def _arrive(self, task: Task, download: Download | None) -> None:
        self._arrived.append((task, download))
        self._notify()

    async def _download(self, task: Task, download: Download) -> None:
        await download.run(self._client)
        self._arrive(task, download)

    async def _process(self) -> None:
        while True:
            await self._until(lambda: self._arrived and self._unsaved_bytes() < MOST_UNSAVED_BYTES)
            self._processing = True
            await self._finish(await self._read_some())
            self._processing = False
            self._notify()

    async def _finish(self, reads: list[Read]) -> None:
        is_wary = time.monotonic() < self._wary_until
        for some in [[read] for read in reads] if is_wary else [reads]:
            with self._record.watch(some[0].task.id if len(some) == 1 else SEVERAL, self._settings.parse_seconds):
                found = processing.finish(self._pipeline, some)
            self._finished += zip([read.task for read in some], found, strict=True)
            await self._yield_now_and_then()

    async def _read_some(self) -> list[Read]:
        """Pages are split several in a row, the news first, so that they can be analysed together."""
        self._arrived = deque(sorted(self._arrived, key=lambda arrival: not arrival[0].status.fresh))
        some: list[Read] = []
        size = 0
        while len(some) < SPLIT_IN_A_ROW and size < SPLIT_BYTES_IN_A_ROW:
            await self._until(lambda: self._arrived or not self._downloads, NEXT_PAGE_SECONDS)
            if not self._arrived:
                break
            task, download = self._arrived.popleft()
            with self._record.watch(task.id, self._settings.parse_seconds):
                read = reading.read(task, download)
            if isinstance(read, Read):
                some.append(read.lightened())
                size += some[-1].size
            elif not self._closing:
                self._begin(task, read)
            await self._yield_now_and_then()
        return some

    async def _yield_now_and_then(self) -> None:
        """Let the downloads and the saving move on."""
        if time.monotonic() - self._yielded_at > YIELD_EVERY_SECONDS:
            await asyncio.sleep(0)
            self._yielded_at = time.monotonic()

    async def _save(self) -> None:
        while True:
            await self._until(lambda: self._finished)
            await asyncio.sleep(SAVE_WHEN_IDLE_SECONDS)
            await self._until(self._is_time_to_save, SAVE_WITHIN_SECONDS)
            await self._commit(self._finished[:MOST_IN_TRANSACTION])
            if not self._in_hand:
                self._pipeline.corpora.rest()
                give_back_freed_memory()
            self._notify()

    async def _commit(self, oldest: list[tuple[Task, Outcome]]) -> None:
        current = [(task, outcome) for task, outcome in oldest if self._is_current(task)]
        for task, outcome in await self._db.call(outcomes.commit, self._saving, current, self._write):
            if self._is_current(task):
                del self._in_hand[task.id]
            _log(task, outcome)
        del self._finished[: len(oldest)]

    def _is_time_to_save(self) -> bool:
        return len(self._finished) >= BATCH or self._is_idle() or self._unsaved_bytes() >= MOST_UNSAVED_BYTES

    def _unsaved_bytes(self) -> int:
        pages = sum(len(outcome.page.html) for _, outcome in self._finished if outcome.page)
        return pages + sum(len(outcome.article.body) for _, outcome in self._finished if isinstance(outcome, Result))

    def _is_current(self, task: Task) -> bool:
        """An address that was leased anew meanwhile has a newer task."""
        return self._in_hand.get(task.id) is task

    def _reached(self) -> dict[int, str | None]:
        """Return each address in hand, with where its redirects have led."""
        reached = {running.task.id: running.download.reached for running in self._downloads.values()}
        return {url_id: reached.get(url_id) for url_id in self._in_hand}

    def _report(self, db: Connection, reached: dict[int, str | None]) -> None:
        processes.beat(db, self._name, "worker", self._pipeline.version)
        if reached:
            tasks.renew(db, self._name, reached, self._settings.lease_seconds)

    async def _keep_leases(self) -> None:
        while True:
            await asyncio.sleep(min(processes.BEAT_SECONDS, self._settings.lease_seconds / RENEWALS_A_LEASE))
            await self._db(self._report, self._reached())


def _log(task: Task, outcome: Outcome) -> None:
    if isinstance(outcome, Setback):
        state, reason, detail, *_ = outcome.verdict
        level = logging.WARNING if state == "failed" else logging.INFO
        log.log(level, state, extra={"url": task.url, "reason": reason, "detail": detail})
    else:
        log.debug("stored", extra={"url": task.url})
