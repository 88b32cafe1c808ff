"""The list of the leader's duties, and one step of each."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from redis import Redis, RedisError
from sqlalchemy import Engine

from ingest.errors import NewsrakeError
from schema import processes
from schema.database import explain_error, is_held_up, is_outage, transact
from schema.worklist import requeue
from worker.coordinator import folding, grouping
from worker.coordinator.dispatching import Dispatcher
from worker.coordinator.duty import Duty
from worker.coordinator.expiring import expire
from worker.coordinator.polling.loop import Poller
from worker.fetching import queues
from worker.labelling.backlog import finish_abandoned
from worker.settings import Settings

log = logging.getLogger(__name__)

FOLD_TICK, LABEL_TICK, EXPIRY_TICK = 1.0, 30.0, 60.0
# A poller that has run for this long since it failed has recovered.
RECOVERY_SECONDS = 5.0


def of_leader(settings: Settings, redis_url: str, news: threading.Event, polling: bool, once: bool) -> list[Duty]:
    """`news` is set by whoever adds work, and wakes the dispatcher."""

    def poll(engine: Engine) -> float:
        async def run() -> None:
            asyncio.get_running_loop().call_later(RECOVERY_SECONDS, poller.recovered)
            await Poller(settings, engine, news.set).run()

        asyncio.run(run())
        return 0

    def redo(engine: Engine) -> float:
        if transact(engine, requeue.redo_unasked):
            news.set()
        return FOLD_TICK

    poller = Duty("polling", poll, slack=settings.download_seconds, is_needed=once)
    return [
        Duty("dispatching", _Dispatching(settings, redis_url, news).step, pause=news.wait, is_needed=once),
        Duty("folding", _fold, is_long=True),
        Duty("redoing", redo, is_long=True),
        Duty("expiring", partial(_expire, settings), is_long=True),
        Duty("grouping", grouping.group_due, is_long=True),
        Duty("labelling", _label, is_long=True),
        *([poller] if polling else []),
    ]


def last_round(settings: Settings, patient: Engine, limited: Engine) -> None:
    """Leave nothing undone at the end of `run --once`. The articles are stored, so a fault here is only logged."""
    _try("expiring", partial(expire, limited, settings))  # First, since it makes work for the others.
    chores: dict[str, Callable[[Engine], object]] = {
        "grouping": grouping.group_all,
        "folding": folding.fold_all,
        "labelling": finish_abandoned,
    }
    with ThreadPoolExecutor(len(chores)) as threads:
        for outcome in [threads.submit(_try, name, partial(chore, patient)) for name, chore in chores.items()]:
            outcome.result()


def _try(name: str, chore: Callable[[], object]) -> None:
    try:
        chore()
    except Exception as error:
        if is_outage(error) and not is_held_up(error):
            raise
        log.warning("left for the next run", extra={"duty": name, "error": explain_error(error)})


def _fold(engine: Engine) -> float:
    folding.fold_due(engine)
    return FOLD_TICK


def _label(engine: Engine) -> float:
    finish_abandoned(engine)
    return LABEL_TICK


def _expire(settings: Settings, engine: Engine) -> float:
    expire(engine, settings)
    return min(EXPIRY_TICK, max(FOLD_TICK, settings.poll_min_seconds))


class _Dispatching:
    """Connects to Redis when it can. Polling goes on meanwhile, since feeds forget their entries."""

    def __init__(self, settings: Settings, redis_url: str, news: threading.Event) -> None:
        self._settings, self._redis_url, self._news = settings, redis_url, news
        self._connected: tuple[Redis, Dispatcher] | None = None

    def step(self, engine: Engine) -> float:
        news = self._news.is_set()
        self._news.clear()
        try:
            redis, dispatcher = self._connected = self._connected or self._connect(engine)
            queues.refuse_if_suspended(redis)
            return dispatcher.step(news)
        except RedisError as error:
            self._connected = None
            raise NewsrakeError(f"Redis fails: {explain_error(error)}") from None

    def _connect(self, engine: Engine) -> tuple[Redis, Dispatcher]:
        redis = queues.connect(self._redis_url)
        both = queues.Queues(redis, transact(engine, processes.installation))
        return redis, Dispatcher(self._settings, engine, both)
