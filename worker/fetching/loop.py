"""A worker's production line: downloads run side by side, and each page is processed and stored as it arrives.

The line outlasts any one job, so a slow download holds up neither its batch nor the next.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from sqlalchemy import Connection, Engine

from ingest.article.model import Article
from ingest.errors import RejectedError
from schema import processes
from schema.database import is_outage
from schema.worklist import tasks
from schema.worklist.outcomes import Outcome, commit
from schema.worklist.tasks import Setback, Task
from worker.async_database import AsyncDatabase
from worker.fetching.host_turns import web_client
from worker.fetching.queues import BATCH
from worker.pipeline import Material, Pipeline
from worker.settings import Settings
from worker.supervision.watchdog import BlackBox

log = logging.getLogger(__name__)

MOST_IN_HAND = 256
# Take another job when fewer pages than this are waiting or about to arrive. Older downloads are not "about to".
LOW_WATER, SOON = 32, 0.4
SAVE_WITHIN, SAVE_WHEN_IDLE = 0.5, 0.05
IN_A_ROW, BREATH = 12, 0.02


class Line:
    def __init__(self, name: str, settings: Settings, engine: Engine, pipeline: Pipeline, box: BlackBox) -> None:
        self._name, self._settings, self._engine, self._pipeline, self._box = name, settings, engine, pipeline, box
        self._db = AsyncDatabase(engine)
        self._in_hand: dict[int, Task] = {}
        self._downloads: dict[asyncio.Task[None], float] = {}
        self._arrived: deque[tuple[Task, Material]] = deque()
        self._finished: list[Outcome] = []
        self._stirred = asyncio.Event()
        self._closing = self._in_process = False
        self._breathed_at = 0.0

    async def run(self, ready: Callable[[], object]) -> None:
        """Work until closed. An outage of the database ends it, and the supervisor starts a new worker."""
        self._client = web_client(self._db, self._settings, backs_off=True)
        await self._db(self._report)
        async with self._client, asyncio.TaskGroup() as self._group:
            chores = [self._group.create_task(chore()) for chore in (self._process, self._save, self._keep_leases)]
            ready()
            await self._until(lambda: self._closing)
            for download in self._downloads:
                download.cancel()
            await self._until(lambda: not (self._arrived or self._in_process or self._finished))
            for chore in chores:
                chore.cancel()
        await self._db(tasks.release, self._name)
        await self._db(processes.sign_off, self._name)

    def close(self) -> None:
        """Store the pages that have arrived, and hand the rest back."""
        self._closing = True
        self._stir()

    async def admit(self, lease: UUID, ids: list[int]) -> None:
        """Start on a batch, and return when there is room for another."""
        for task in [] if self._closing else await self._db(self._claim, lease, ids):
            if self._closing:
                return
            self._in_hand[task.id] = task
            if task.stage == "fetch":
                download = self._group.create_task(self._download(task))
                self._downloads[download] = time.monotonic()
                download.add_done_callback(self._downloads.pop)
            else:
                self._arrive(task, task.page or task.article or RejectedError("nothing_kept", "requeue it from fetch"))
        while not self._has_room():
            await self._until(self._has_room, SOON / 4)

    async def wind_down(self, seconds: float) -> None:
        """Close, once the downloads under way have had some time to finish."""
        await self._until(lambda: not self._in_hand, seconds)
        self.close()

    def _claim(self, db: Connection, lease: UUID, ids: list[int]) -> list[Task]:
        self._pipeline.corpora.refresh(db)
        return tasks.claim(db, lease, ids, self._name, self._settings.lease_seconds)

    def _has_room(self) -> bool:
        if self._closing or len(self._arrived) >= LOW_WATER or len(self._finished) > 2 * BATCH:
            return self._closing
        recently = time.monotonic() - SOON
        coming = sum(started > recently for started in self._downloads.values())
        return len(self._arrived) + coming < LOW_WATER and len(self._in_hand) <= MOST_IN_HAND - BATCH

    def _stir(self) -> None:
        self._stirred.set()
        self._stirred.clear()

    async def _until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._stirred.wait()

    def _arrive(self, task: Task, material: Material) -> None:
        self._arrived.append((task, material))
        self._stir()

    async def _download(self, task: Task) -> None:
        try:
            self._arrive(task, await self._client.fetch(task.url))
        except Exception as error:
            if is_outage(error):
                raise
            self._arrive(task, error.with_traceback(None) if isinstance(error, RejectedError) else error)

    async def _process(self) -> None:
        while True:
            await self._until(lambda: self._arrived)
            self._in_process = True
            for task, material, read in await self._read_some():
                with self._box.watch(task.id, self._settings.parse_seconds):
                    self._finished.append(self._pipeline.process(task, material, read))
                await self._breathe()
            self._in_process = False
            self._stir()

    async def _read_some(self) -> list[tuple[Task, Material, Article | Exception]]:
        """Pages are split several in a row, and then analysed, since each stage runs faster with warm CPU caches."""
        some = []
        for task, material in [self._arrived.popleft() for _ in range(min(len(self._arrived), IN_A_ROW))]:
            with self._box.watch(task.id, self._settings.parse_seconds):
                some.append((task, material, self._pipeline.read(task, material)))
            await self._breathe()
        return some

    async def _breathe(self) -> None:
        """Let the downloads and the saving move on, now and then."""
        if time.monotonic() - self._breathed_at > BREATH:
            await asyncio.sleep(0)
            self._breathed_at = time.monotonic()

    async def _save(self) -> None:
        while True:
            await self._until(lambda: self._finished)
            await asyncio.sleep(SAVE_WHEN_IDLE)
            await self._until(
                lambda: len(self._finished) >= BATCH or not (self._arrived or self._in_process), SAVE_WITHIN
            )
            taken = self._finished[: BATCH + BATCH // 2]
            # An address that was leased anew meanwhile has a newer task on this line.
            outcomes = [outcome for outcome in taken if self._in_hand.get(outcome.task.id) is outcome.task]
            for outcome in await self._db.call(commit, self._engine, outcomes):
                if self._in_hand.get(outcome.task.id) is outcome.task:
                    del self._in_hand[outcome.task.id]
                _log(outcome)
            del self._finished[: len(taken)]
            self._stir()

    def _report(self, db: Connection) -> None:
        processes.beat(db, self._name, "worker", self._pipeline.version)
        if ids := list(self._in_hand):
            tasks.renew(db, self._name, ids, self._settings.lease_seconds)

    async def _keep_leases(self) -> None:
        while True:
            await asyncio.sleep(min(processes.BEAT_SECONDS, self._settings.lease_seconds / 4))
            await self._db(self._report)


def _log(outcome: Outcome) -> None:
    if isinstance(outcome, Setback):
        level = logging.WARNING if outcome.state == "failed" else logging.INFO
        log.log(
            level, outcome.state, extra={"url": outcome.task.url, "reason": outcome.reason, "detail": outcome.detail}
        )
    else:
        log.debug("stored", extra={"url": outcome.task.url})
