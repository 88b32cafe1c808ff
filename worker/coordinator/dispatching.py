"""Leasing due work and sending it to RQ. The queues are kept short, so that PostgreSQL decides what comes next."""

import time
from uuid import UUID, uuid4

from rq import Queue
from sqlalchemy import Connection, Engine

from schema import processes
from schema.database import transact
from schema.worklist import dispatch
from worker.fetching.queues import BATCH, Queues
from worker.settings import Settings

BUSY_TICK, IDLE_TICK = 0.06, 1.0


class Dispatcher:
    def __init__(self, settings: Settings, engine: Engine, queues: Queues) -> None:
        self._settings, self._engine, self._queues = settings, engine, queues
        self._last_host = {True: "", False: ""}
        self._swept_at = self._sent_at = self._counted_at = float("-inf")
        self._pending, self._depth = False, 1

    def step(self, news: bool) -> float:
        """Fill the queues, and return how long to wait before the next step. `news` says that work was just added."""
        now = time.monotonic()
        fresh, backlog = self._queues.lengths()
        if news or now - self._swept_at >= IDLE_TICK:
            self._swept_at = now
            self._pending = transact(self._engine, dispatch.sweep, self._settings.lease_seconds, not fresh + backlog)
        if not self._pending:
            return IDLE_TICK
        if now - self._counted_at >= 2 * IDLE_TICK:
            self._counted_at, self._depth = now, max(2, transact(self._engine, processes.count_workers))
        sent = self._send_fetches(self._queues.fresh, True, self._depth - fresh)
        # Fetches are bounded by their hosts' pace, so they leave room for the redos.
        old = self._send_fetches(self._queues.backlog, False, self._depth - backlog)
        sent += old + self._send_redos(self._depth - backlog - old // BATCH)
        if sent or news:
            self._sent_at = now
        # When hosts or workers are the limit, ask less and less often, and never spend long on asking.
        return min(max(BUSY_TICK, (now - self._sent_at) / 4, 0 if sent else 5 * (time.monotonic() - now)), IDLE_TICK)

    def _send_fetches(self, queue: Queue, fresh: bool, jobs: int) -> int:
        if jobs <= 0:
            return 0
        ids = transact(self._engine, self._lease_fetches, lease := uuid4(), fresh, jobs * BATCH)
        self._queues.send(queue, lease, ids)
        return len(ids)

    def _lease_fetches(self, db: Connection, lease: UUID, fresh: bool, count: int) -> list[int]:
        """Take one address of each host in turn, which also lets connections be reused; more only if hosts are few."""
        seconds, delay, ids = self._settings.lease_seconds, self._settings.host_delay, list[int]()
        for after, share in [*dict.fromkeys([(self._last_host[fresh], 1), ("", 1)]), ("", dispatch.UNPACED)]:
            if (wanted := count - len(ids)) and (share == 1 or ids):
                more = dispatch.lease_fetches(
                    db, lease, seconds, fresh=fresh, after=after, count=wanted, share=share, delay=delay
                )
                self._last_host[fresh] = max(host for _, host in more) if len(more) == wanted else ""
                ids += [url_id for url_id, _ in more]
        return ids

    def _send_redos(self, jobs: int) -> int:
        if jobs <= 0:
            return 0
        ids = transact(self._engine, dispatch.lease_redos, lease := uuid4(), self._settings.lease_seconds, jobs * BATCH)
        self._queues.send(self._queues.backlog, lease, ids)
        return len(ids)
