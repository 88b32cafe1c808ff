"""A worker process: RQ takes jobs on a thread of its own, and hands them to the line on the main thread."""

import asyncio
import logging
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID, uuid4

import psutil
from redis import RedisError
from rq import SimpleWorker
from rq.serializers import JSONSerializer
from rq.timeouts import BaseDeathPenalty
from sqlalchemy import Connection

from ingest.keyphrases.extractor import Extractor
from schema import processes
from schema.database import transact
from schema.worklist import tasks
from worker.fetching import queues
from worker.fetching.loop import Line
from worker.fetching.retries import MAX_CRASHES
from worker.pipeline import Pipeline
from worker.settings import Settings
from worker.supervision.child import Place, die_of
from worker.supervision.watchdog import BlackBox, cause_of_death

log = logging.getLogger(__name__)

HANDOVER_SECONDS = 3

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

    def _install_signal_handlers(self) -> None:
        """Signals go to the line."""

    def subscribe(self) -> None:
        """The supervisor does the stopping, so RQ's command channel would only slow the shutdown."""

    def procline(self, message: str) -> None:
        """The process keeps its title."""


def _settle_estate(db: Connection, name: str, box: BlackBox) -> None:
    """Hand back what the last worker of this name held, and blame the page that it died on."""
    if box.reading.value:
        reason, detail = cause_of_death(box.exit_code.value)
        tasks.blame(db, box.reading.value, reason, detail, MAX_CRASHES)
    tasks.release(db, name)


def work(place: Place, settings: Settings, extractor: Extractor, box: BlackBox) -> None:
    """Take jobs until told to stop, or until this process has grown too large."""
    engine, redis = place.wait_for_database(), place.wait_for_redis()
    transact(engine, _settle_estate, place.name, box)
    box.reading.value = 0
    both = queues.Queues(redis, transact(engine, processes.installation))
    name = f"{place.name}:{uuid4().hex[:6]}"
    worker = _Worker([both.fresh, both.backlog], name, connection=redis, serializer=JSONSerializer, worker_ttl=40)
    line = Line(place.name, settings, engine, Pipeline(settings, extractor, engine), box)
    loop = asyncio.new_event_loop()
    loop.add_signal_handler(signal.SIGTERM, line.close)
    most_mb = max(settings.worker_memory_mb, _memory_mb() + 50)
    taking = threading.Thread(target=_take_jobs, args=(worker, line, loop, most_mb), daemon=True)
    loop.run_until_complete(line.run(taking.start))
    with suppress(RedisError):
        worker.register_death()  # type: ignore[no-untyped-call]


def _memory_mb() -> float:
    return psutil.Process().memory_info().rss / 1e6


def _take_jobs(worker: _Worker, line: Line, loop: asyncio.AbstractEventLoop, most_mb: float) -> None:
    global _handle

    def handle(lease: UUID, ids: list[int]) -> None:
        try:
            asyncio.run_coroutine_threadsafe(line.admit(lease, ids), loop).result()
        except Exception as error:  # RQ would note it in Redis, where no one looks.
            die_of(error)
        if (size := _memory_mb()) > most_mb:
            log.info("making way for a new worker", extra={"memory_mb": round(size)})
            worker._stop_requested = True

    _handle = handle
    try:
        worker.work(logging_level="CRITICAL")
    except RedisError as error:
        log.warning("a server failed; starting afresh", extra={"server": "Redis", "error": str(error)})
    except Exception as error:
        die_of(error)
    asyncio.run_coroutine_threadsafe(line.wind_down(HANDOVER_SECONDS), loop)
