"""What all supervised processes share: they wait for their servers, and end at the first outage to start afresh."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import NoReturn

from redis import Redis, RedisError
from setproctitle import setproctitle
from sqlalchemy import Engine

from schema.database import connect, explain_error, is_held_up, is_outage
from worker.fetching import queues
from worker.servers.waiting import patiently
from worker.supervision.allocator import give_back_freed_memory
from worker.supervision.watchdog import CrashRecord

log = logging.getLogger(__name__)

BUG, OUTAGE = os.EX_SOFTWARE, os.EX_TEMPFAIL
ORPHAN_GRACE_SECONDS = 5
GIVE_BACK_SECONDS, COLLECT_SECONDS = 3, 30


@dataclass(frozen=True)
class Place:
    """A supervised position. Its name is unique among all machines, and passes to each process that fills it."""

    name: str
    database_url: str
    redis_url: str

    def wait_for_database(self) -> Engine:
        engine = connect(self.database_url)
        patiently(engine.connect, "PostgreSQL").close()
        return engine

    def wait_for_redis(self) -> Redis:
        return patiently(lambda: queues.connect(self.redis_url), "Redis")


def first_of(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def die_of(error: BaseException) -> NoReturn:
    """End this process, from any thread. Its leases and its transactions are taken care of by others."""
    error = first_of(error)
    if isinstance(error, Exception) and (is_outage(error) or is_held_up(error) or isinstance(error, RedisError)):
        log.warning("a server failed; starting afresh", extra={"error": explain_error(error)})
        os._exit(OUTAGE)
    log.error("fault in newsrake", exc_info=error)
    os._exit(BUG)


def live(title: str, parent: int, work: Callable[[], object], record: CrashRecord | None = None) -> NoReturn:
    """Be a supervised process. The supervisor blocked the stopping signals before it forked."""
    setproctitle(f"newsrake {title}")
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the supervisor passes it on.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_follow, args=(parent, record), daemon=True).start()
    signal.pthread_sigmask(signal.SIG_SETMASK, set())
    try:
        work()
        sys.stdout.flush()
    except Exception as error:
        die_of(error)
    os._exit(0)


def _follow(parent: int, record: CrashRecord | None) -> None:
    """Keep this process small, show that it is alive, and stop when the supervisor is gone, however it went."""
    for second in count(1):
        if os.getppid() != parent:
            break
        if record:
            record.show_life()
        if second % COLLECT_SECONDS == 0:  # The collector counts objects, and a few can hold a large page.
            gc.collect()
        if second % GIVE_BACK_SECONDS == 0:
            give_back_freed_memory()
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(ORPHAN_GRACE_SECONDS)
    os._exit(1)
