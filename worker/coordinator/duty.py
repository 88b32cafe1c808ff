"""One duty on a thread of its own, so that its faults and its waits hold up no other."""

import logging
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Engine, event

from ingest.errors import NewsrakeError
from schema.database import explain_error, is_held_up, is_outage
from worker.supervision.child import die_of, first_of

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 30.0
MAX_FAULT_LENGTH = 300


@dataclass
class Duty:
    name: str
    step: Callable[[Engine], float]
    """Does what is due, and returns the seconds until the next step."""
    pause: Callable[[float], object] = time.sleep
    slack: float = 0.0
    """How long a step may rightly go without beginning a transaction."""
    is_long: bool = False
    """A step may take any time, as long as it computes or the database does."""
    is_needed: bool = False
    """A command is waiting for it, and must fail if it does."""

    def start(self, engine: Engine) -> None:
        self._due_at, self._cpu_seconds = time.monotonic(), 0.0
        self._fault: str | None = None
        self._held_up_since: float | None = None
        event.listen(engine, "begin", lambda _: self._expect_in(0))
        self._thread = threading.Thread(target=self._repeat, args=(engine,), name=self.name, daemon=True)
        self._thread.start()

    def silent_for(self) -> float:
        if self.is_long and self._has_computed():
            self._due_at = max(self._due_at, time.monotonic())
        return time.monotonic() - self._due_at - self.slack

    def fault(self, patience: float) -> str | None:
        """Say what is wrong and what to do. A wait is no fault until it has outlasted `patience`."""
        if self.silent_for() > patience:
            return f"{self.name} is stuck; the coordinator restarts by itself if that lasts"
        if self._held_up_since and time.monotonic() - self._held_up_since > patience:
            return f"{self.name} is held up by a lock or a slow statement; end the transaction that is in its way"
        return self._fault

    def _has_computed(self) -> bool:
        """A thread that waits for PostgreSQL wakes ten times a second, so that counts as well."""
        if sys.platform != "linux" or self._thread.ident is None:
            return True
        before = self._cpu_seconds
        self._cpu_seconds = time.clock_gettime(time.pthread_getcpuclockid(self._thread.ident))
        return self._cpu_seconds > before

    def _expect_in(self, seconds: float) -> None:
        self._due_at = time.monotonic() + seconds

    def _repeat(self, engine: Engine) -> None:
        retry = FIRST_RETRY_SECONDS
        while True:
            try:
                wait, pause = self.step(engine), self.pause
                self.recovered()
                retry = FIRST_RETRY_SECONDS
            except BaseException as error:  # Such as a cancelled task's, which would end the thread unseen.
                wait, pause = FIRST_RETRY_SECONDS, time.sleep
                if self._note(first_of(error)):
                    wait, retry = retry, min(2 * retry, LAST_RETRY_SECONDS)
            self._expect_in(wait)
            pause(wait)

    def recovered(self) -> None:
        """A step that never returns calls this itself."""
        if self._fault or self._held_up_since:
            log.info("a duty goes on again", extra={"duty": self.name})
        self._fault = self._held_up_since = None

    def _note(self, error: BaseException) -> bool:
        """Keep and log a fault, and return whether it is one of newsrake's own."""
        details = {"duty": self.name, "error": explain_error(error)}
        if is_held_up(error):
            if self._held_up_since is None:
                self._held_up_since = time.monotonic()
                log.warning("a duty is held up", extra=details)
            return False
        if isinstance(error, NewsrakeError):
            if self._fault != str(error):
                log.warning("a duty must wait", extra=details)
            self._fault = str(error)
            return False
        if is_outage(error) or self.is_needed:
            die_of(error)
        fault = f"{self.name} fails ({type(error).__name__}: {details['error'][:MAX_FAULT_LENGTH]}); the log has more"
        if self._fault != fault:
            log.error("fault in newsrake", exc_info=error, extra={"duty": self.name})
        self._fault = fault
        return True
