"""Knowing when `run --once` has finished: every feed polled, and all due work stored."""

import time
from collections.abc import Callable
from datetime import datetime

from sqlalchemy import Engine

from schema.database import transact
from schema.feeds import polling
from schema.worklist import dispatch, requeue
from worker.coordinator import folding
from worker.terminal import progress

SHORTEST_WAIT, POLLING_WAIT, LONGEST_WAIT = 0.04, 0.1, 0.4
FAR_FROM_DONE = 200
"""With so many addresses left, the longest wait cannot overshoot the end by much."""


class Completion:
    def __init__(self, began: datetime, polling: bool, host_delay: float) -> None:
        self._delay = host_delay
        self._began, self._polling = began, polling
        self._horizon: int | None = None
        self._counted_at = float("-inf")
        self.wait = POLLING_WAIT
        """The seconds until it is worth asking again."""

    def is_done(self, engine: Engine, on_more_work: Callable[[], object]) -> bool:
        if self._horizon is None:
            if self._polling and transact(engine, polling.any_due_since, self._began):
                return False
            # What later polls find is not waited for, or a busy service would never be done.
            self._horizon = transact(engine, dispatch.newest_url)
            self._bar = progress("addresses")
        left = transact(engine, dispatch.outstanding, self._horizon, FAR_FROM_DONE, self._delay)
        self.wait = max(SHORTEST_WAIT, LONGEST_WAIT * left / FAR_FROM_DONE)
        if left:
            self._show_progress(engine, self._horizon)
            return False
        folding.fold_all(engine, only_first_statistics=True)
        requeued = transact(engine, requeue.redo_unasked)
        if not requeued and not transact(engine, dispatch.outstanding, self._horizon, 1, self._delay):
            return True
        on_more_work()
        return False

    def close(self) -> None:
        if self._horizon is not None:
            self._bar.close()

    def _show_progress(self, engine: Engine, horizon: int) -> None:
        if not self._bar.disable and time.monotonic() - self._counted_at >= 1:
            left = transact(engine, dispatch.outstanding, horizon, 10**9, self._delay)
            self._counted_at = time.monotonic()
            self._bar.total = max(self._bar.total or 0, self._bar.n + left)
            self._bar.update(self._bar.total - left - self._bar.n)
