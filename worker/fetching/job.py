"""A worker process: RQ takes jobs on a thread of its own, and hands them to the worker's loop on the main thread."""

import asyncio
import logging
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID, uuid4

import psutil
from redis import RedisError
from rq import Queue, SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import BaseDeathPenalty
from sqlalchemy import Connection

from ingest.keyphrases.extractor import Extractor
from schema import processes
from schema.database import transact
from schema.worklist import tasks
from worker.fetching import queues
from worker.fetching.loop import SEVERAL, WorkerLoop
from worker.pipeline import Pipeline
from worker.settings import Settings
from worker.supervision.child import Place, die_of
from worker.supervision.watchdog import CrashRecord, cause_of_death

log = logging.getLogger(__name__)

HANDOVER_SECONDS = 3

# A worker that starts near its limit may still grow by this much, or it would be replaced at once.
LEAST_GROWTH_MB = 50
REGISTRATION_SECONDS = 40

_handle: Callable[[UUID, list[int]], None]


def process(lease: str, ids: list[int]) -> None:
    """The job."""
    _handle(UUID(lease), ids)


class _NoTimeLimit(BaseDeathPenalty):
    """RQ's own limit would take over SIGALRM, which the watchdog needs."""

    def setup_death_penalty(self) -> None:
        return

    def cancel_death_penalty(self) -> None:
        return


class _Worker(SimpleWorker):
    death_penalty_class = _NoTimeLimit
    max_connection_wait_time = 2.0
    retiring = False

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        """RQ ends its loop when it is given no job."""
        return None if self.retiring else super().dequeue_job_and_maintain_ttl(timeout, max_idle_time)

    def _install_signal_handlers(self) -> None:
        """Signals go to the worker's loop. RQ has no public way to leave them alone, so its version is pinned."""

    def subscribe(self) -> None:
        """The supervisor does the stopping, so RQ's command channel would only slow the shutdown."""

    def procline(self, message: str) -> None:
        """The process keeps its title."""


def _hand_back_predecessors_work(db: Connection, name: str, record: CrashRecord) -> None:
    """Hand back what the last worker of this name held, and blame the page that it died on."""
    if record.reading.value not in (0, SEVERAL):
        reason, detail = cause_of_death(record.exit_code.value)
        tasks.blame(db, record.reading.value, reason, detail)
    tasks.release(db, name)


def work(place: Place, settings: Settings, extractor: Extractor, record: CrashRecord) -> None:
    """Take jobs until told to stop, or until this process has grown too large."""
    engine, redis = place.wait_for_database(), place.wait_for_redis()
    transact(engine, _hand_back_predecessors_work, place.name, record)
    died_at_work, record.reading.value = bool(record.reading.value), 0
    both = queues.Queues(redis, transact(engine, processes.installation))
    name = f"{place.name}:{uuid4().hex[:6]}"
    worker = _Worker(
        [both.fresh, both.backlog], name, connection=redis, serializer=JSONSerializer, worker_ttl=REGISTRATION_SECONDS
    )
    pipeline = Pipeline(settings, extractor, engine)
    loop = WorkerLoop(place.name, settings, engine, place.wait_for_database(), pipeline, record)
    if died_at_work:
        loop.be_wary()
    events = record.loop = asyncio.new_event_loop()
    events.add_signal_handler(signal.SIGTERM, loop.close)
    most_mb = max(settings.worker_memory_mb, _memory_mb() + LEAST_GROWTH_MB)
    taking = threading.Thread(target=_take_jobs, args=(worker, loop, events, most_mb), daemon=True)
    events.run_until_complete(loop.run(taking.start))
    with suppress(RedisError):
        worker.register_death()  # type: ignore[no-untyped-call]


def _memory_mb() -> float:
    return psutil.Process().memory_info().rss / 1e6


def _take_jobs(worker: _Worker, loop: WorkerLoop, events: asyncio.AbstractEventLoop, most_mb: float) -> None:
    global _handle

    def handle(lease: UUID, ids: list[int]) -> None:
        try:
            asyncio.run_coroutine_threadsafe(loop.admit(lease, ids), events).result()
        except Exception as error:  # RQ would note it in Redis, where no one looks.
            die_of(error)
        if (size := _memory_mb()) > most_mb:
            log.info("making way for a new worker", extra={"memory_mb": round(size)})
            worker.retiring = True

    _handle = handle
    try:
        worker.work(logging_level="CRITICAL")
        if not worker.retiring:  # RQ ends its loop with no error when Redis gives no answer.
            log.warning("a server failed; starting afresh", extra={"server": "Redis"})
    except RedisError as error:
        log.warning("a server failed; starting afresh", extra={"server": "Redis", "error": str(error)})
    except Exception as error:
        die_of(error)
    asyncio.run_coroutine_threadsafe(loop.wind_down(HANDOVER_SECONDS), events)
