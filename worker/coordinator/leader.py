"""Whoever holds the leader's lock does the singleton duties, and watches over them; others stand by."""

import logging
import os
import signal
import threading
import time
from dataclasses import fields
from functools import partial

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from schema import leadership, processes
from schema.database import connect, is_held_up
from schema.feeds import polling
from schema.processes import Timing
from schema.worklist import tasks
from worker.coordinator import duties
from worker.coordinator.completion import Completion
from worker.coordinator.duty import Duty
from worker.settings import Settings
from worker.supervision.child import OUTAGE, Place
from worker.supervision.supervisor import FINISHED

log = logging.getLogger(__name__)

TICK = 1.0
BEATS_A_SILENCE = 6
# A duty that has been silent for this many times the limit is given up on. A thread cannot be stopped; its process can.
SILENCES_TO_RESTART = 2


def timing_of(settings: Settings) -> Timing:
    return Timing(**{field.name: getattr(settings, field.name) for field in fields(Timing)})


class Coordinator:
    def __init__(self, place: Place, settings: Settings, completion: Completion | None, polling: bool) -> None:
        self._place, self._settings, self._completion, self._polling = place, settings, completion, polling
        self._timing, self._serving_since = timing_of(settings), time.monotonic()
        self._news, self._ending = threading.Event(), threading.Event()
        self._duties: list[Duty] = []
        self._leads = self._finished = False
        self._fault: str | None = None
        self._beat_at: float | None = None

    def run(self) -> None:
        engine = self._place.wait_for_database()
        signal.signal(signal.SIGTERM, self._stop)
        with engine.connect() as lock_holder:
            leadership.end_when_silent(lock_holder, self._timing.silence)
            self._keep_place(lock_holder)
            if self._completion:
                finishing = Duty("finishing", partial(self._finish_when_done, self._completion), is_needed=True)
                finishing.start(connect(self._place.database_url, "batch"))
            while not self._ending.wait(TICK):
                self._restart_if_stuck()
                self._keep_place(lock_holder)
            if self._completion:
                self._completion.close()
            self._sign_off(lock_holder)
            os._exit(FINISHED if self._finished else 0)  # The duties' threads can be cut off at any point.

    def _stop(self, *_: object) -> None:
        threading.Thread(target=self._ending.set).start()  # This handler may have interrupted the event's own lock.

    def _finish_when_done(self, completion: Completion, engine: Engine) -> float:
        if not self._finished and completion.is_done(engine, self._news.set):
            duties.last_round(self._settings, engine, connect(self._place.database_url))
            self._finished = True
            self._ending.set()
        return completion.wait

    def _keep_place(self, lock_holder: Connection) -> None:
        """Try for the lock, and report over its connection: if that breaks, so does this process."""
        faults = [duty.fault(self._timing.silence) for duty in self._duties]
        fault = "; ".join(filter(None, faults)) or None
        is_due = time.monotonic() - (self._beat_at or 0) >= self._timing.silence / BEATS_A_SILENCE
        if self._leads and fault == self._fault and not is_due:
            return
        uptime = time.monotonic() - self._serving_since
        session = None if self._leads else leadership.try_to_lead(lock_holder, self._timing, uptime)
        self._leads |= session is not None
        processes.beat(lock_holder, self._place.name, "leader" if self._leads else "standby", fault=fault)
        lock_holder.commit()
        if session is not None:
            self._take_over(session)
        elif self._beat_at is None:
            log.info("standing by: another run leads; this one's workers help it")
        self._fault, self._beat_at = fault, time.monotonic()

    def _take_over(self, session: int) -> None:
        log.info("leading")
        once = self._completion is not None
        self._duties = duties.of_leader(self._settings, self._place.redis_url, self._news, self._polling, once)
        for duty in self._duties:
            engine = connect(self._place.database_url)
            leadership.fence(engine, session)
            duty.start(engine)

    def _restart_if_stuck(self) -> None:
        for duty in self._duties:
            if duty.silent_for() > SILENCES_TO_RESTART * self._timing.silence:
                log.error("a duty is stuck; starting afresh", extra={"duty": duty.name})
                os._exit(OUTAGE)

    def _sign_off(self, lock_holder: Connection) -> None:
        processes.sign_off(lock_holder, self._place.name)
        lock_holder.commit()
        if self._leads:
            try:
                polling.forgive_unfinished_reads(lock_holder)
                tasks.release(lock_holder, worker=None)
                lock_holder.commit()
            except DBAPIError as error:
                if not is_held_up(error):  # If it is, the leases lapse instead.
                    raise
