"""The singleton duties: poll, dispatch, fold and expire. Whoever holds the lock does them; others stand by."""

import asyncio
import logging
import os
import signal
import threading
import time
from collections.abc import Callable

from redis import RedisError
from sqlalchemy import Connection, Engine

from ingest.errors import NewsrakeError
from schema import processes
from schema.database import explain_error, transact
from schema.worklist import requeue, tasks
from worker.coordinator import folding
from worker.coordinator.completion import Completion
from worker.coordinator.dispatching import IDLE_TICK, Dispatcher
from worker.coordinator.expiring import expire
from worker.coordinator.polling.loop import Poller
from worker.fetching import queues
from worker.settings import Settings
from worker.supervision.child import Place, die_of
from worker.supervision.supervisor import FINISHED

log = logging.getLogger(__name__)

FOLD_TICK, EXPIRY_TICK = 1.0, 60.0


class Coordinator:
    def __init__(self, place: Place, settings: Settings, completion: Completion | None, polling: bool) -> None:
        self._place, self._settings, self._completion, self._polling = place, settings, completion, polling
        self._wake = threading.Event()
        self._dispatcher: Dispatcher | None = None
        self._leads = self._stopping = False
        self._fault: str | None = None
        self._beat_at = float("-inf")

    def run(self) -> None:
        engine = self._place.wait_for_database()
        signal.signal(signal.SIGTERM, self._stop)
        with engine.connect() as lock_holder:
            while not self._stopping:
                news = self._wake.is_set()
                self._wake.clear()
                self._keep_place(engine, lock_holder)
                wait = self._dispatch(engine, news) if self._leads else IDLE_TICK
                if self._completion:
                    if self._completion.is_done(engine, self._wake.set):
                        expire(engine, self._settings)
                        folding.fold_all(engine)
                        break
                    wait = min(wait, Completion.TICK)
                self._wake.wait(wait)
            if self._completion:
                self._completion.close()
            if self._leads:
                tasks.release(lock_holder, worker=None)
            processes.sign_off(lock_holder, self._place.name)
            lock_holder.commit()
            os._exit(0 if self._stopping else FINISHED)  # The duties' threads can be cut off at any point.

    def _stop(self, *_: object) -> None:
        self._stopping = True
        threading.Thread(target=self._wake.set).start()  # This handler may have interrupted the event's own lock.

    def _keep_place(self, engine: Engine, lock_holder: Connection) -> None:
        """Try for the lock, and report over its connection: if that breaks, so does this process."""
        first = self._beat_at == float("-inf")
        if time.monotonic() - self._beat_at < (processes.BEAT_SECONDS if self._leads else IDLE_TICK):
            return
        self._beat_at = time.monotonic()
        takes_over = not self._leads and processes.try_to_lead(lock_holder)
        self._leads |= takes_over
        processes.beat(lock_holder, self._place.name, "leader" if self._leads else "standby", fault=self._fault)
        lock_holder.commit()
        if takes_over:
            log.info("leading")
            _in_background(lambda: self._keep_corpus(engine))
            _in_background(lambda: self._keep_expiring(engine))
            if self._polling:
                _in_background(lambda: asyncio.run(Poller(self._settings, engine, self._wake.set).run()))
        elif first:
            log.info("standing by: another run leads; this one's workers help it")

    def _dispatch(self, engine: Engine, news: bool) -> float:
        """Polling goes on while Redis is away, since feeds forget their entries."""
        try:
            if self._dispatcher is None:
                both = queues.Queues(queues.connect(self._place.redis_url), transact(engine, processes.installation))
                self._dispatcher = Dispatcher(self._settings, engine, both)
            wait, self._fault = self._dispatcher.step(news), None
        except (RedisError, NewsrakeError) as error:
            if self._fault is None:
                log.warning("waiting for a server", extra={"server": "Redis", "error": explain_error(error)})
                self._beat_at = 0.0
            wait, self._dispatcher, self._fault = IDLE_TICK, None, "Redis does not answer"
        return wait

    def _keep_corpus(self, engine: Engine) -> None:
        while True:
            folding.fold_due(engine)
            if transact(engine, requeue.redo_provisional):
                self._wake.set()
            time.sleep(FOLD_TICK)

    def _keep_expiring(self, engine: Engine) -> None:
        while True:
            expire(engine, self._settings)
            time.sleep(EXPIRY_TICK)


def _in_background(duty: Callable[[], object]) -> None:
    def guarded() -> None:
        try:
            duty()
        except Exception as error:
            die_of(error)

    threading.Thread(target=guarded, daemon=True).start()
