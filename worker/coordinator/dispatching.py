"""Leasing due work and sending it to RQ. The queues are kept short, so that PostgreSQL decides what comes next."""

import time
from collections.abc import Callable
from functools import partial
from uuid import uuid4

from rq import Queue
from sqlalchemy import Connection, Engine

from schema import processes
from schema.database import transact
from schema.worklist import clock, dispatch
from schema.worklist.transitions import Lease
from worker.fetching.queues import BATCH, Queues
from worker.settings import Settings

BUSY_TICK, IDLE_TICK = 0.06, 1.0
DRAINED_SWEEP_SECONDS = 0.2
"""When work is pending and the queues are empty, a sweep may be all that it waits for."""
COUNT_WORKERS_SECONDS = 2.0
LEAST_JOBS_QUEUED = 2
CLOCK_SLACK_SECONDS = 30
# When hosts or workers are the limit, ask less and less often, and never spend long on asking.
WAIT_PER_IDLE_SECOND = 0.25
WAIT_PER_WASTED_SECOND = 5


class Dispatcher:
    def __init__(self, settings: Settings, engine: Engine, queues: Queues) -> None:
        self._settings, self._engine, self._queues = settings, engine, queues
        self._last_host = {True: "", False: ""}
        """Where the round of the hosts stands, for fresh work and for the rest."""
        self._swept_at = self._sent_at = self._counted_at = float("-inf")
        self._clock_offset = float("inf")
        self._pending = False
        self._jobs_wanted = LEAST_JOBS_QUEUED

    def step(self, news: bool) -> float:
        """Fill the queues, and return how long to wait before the next step. `news` says that work was just added."""
        now = time.monotonic()
        fresh_jobs, backlog_jobs = self._queues.lengths()
        queues_empty = not fresh_jobs and not backlog_jobs
        sweep_every = DRAINED_SWEEP_SECONDS if self._pending and queues_empty else IDLE_TICK
        if news or now - self._swept_at >= sweep_every:
            self._swept_at = now
            transact(self._engine, self._watch_clock)
            self._pending = transact(self._engine, dispatch.sweep, self._settings.lease_seconds, queues_empty)
        if not self._pending:
            return IDLE_TICK
        if now - self._counted_at >= COUNT_WORKERS_SECONDS:
            self._counted_at = now
            self._jobs_wanted = max(LEAST_JOBS_QUEUED, transact(self._engine, processes.count_workers))
        sent = self._fill(self._jobs_wanted - fresh_jobs, self._jobs_wanted - backlog_jobs)
        if sent or news:
            self._sent_at = now
        wasted = 0 if sent else time.monotonic() - now
        wait = max(BUSY_TICK, WAIT_PER_IDLE_SECOND * (now - self._sent_at), WAIT_PER_WASTED_SECOND * wasted)
        return min(wait, IDLE_TICK)

    def _watch_clock(self, db: Connection) -> None:
        """Mend the work list at the start, and whenever the database's clock has been set back."""
        offset = clock.seconds(db) - time.monotonic()
        if offset < self._clock_offset - CLOCK_SLACK_SECONDS:
            clock.mend(db)
        self._clock_offset = offset

    def _fill(self, fresh_jobs: int, backlog_jobs: int) -> int:
        fresh = self._send(self._queues.fresh, fresh_jobs, partial(self._lease_fetches, fresh=True))
        if (
            fresh >= fresh_jobs * BATCH
        ):  # The workers have all the news that they can take, and nothing else would move.
            return fresh
        old = self._send(self._queues.backlog, backlog_jobs, partial(self._lease_fetches, fresh=False))
        # Fetches are bounded by their hosts' pace, so they leave room for the redos.
        redos = self._send(self._queues.backlog, backlog_jobs - old // BATCH, dispatch.lease_redos)
        return fresh + old + redos

    def _send(self, queue: Queue, jobs: int, take: Callable[[Connection, Lease, int], list[int]]) -> int:
        if jobs <= 0:
            return 0
        lease = Lease(uuid4(), self._settings.lease_seconds)
        ids = transact(self._engine, take, lease, jobs * BATCH)
        self._queues.send(queue, lease.id, ids)
        return len(ids)

    def _lease_fetches(self, db: Connection, lease: Lease, count: int, fresh: bool) -> list[int]:
        """Take one address of each host in turn, which also lets connections be reused; more only if hosts are few."""
        ids: list[int] = []

        def take(after: str, share: int) -> None:
            if wanted := count - len(ids):
                delay = self._settings.host_delay
                more = dispatch.lease_fetches(
                    db, lease, fresh=fresh, after=after, count=wanted, share=share, delay=delay
                )
                self._last_host[fresh] = max(host for _, host in more) if len(more) == wanted else ""
                ids.extend(url_id for url_id, _ in more)

        if resumed_after := self._last_host[fresh]:
            take(resumed_after, share=1)
        take("", share=1)
        if ids:
            take("", share=dispatch.UNPACED)
        return ids
