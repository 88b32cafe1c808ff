"""Putting the service together from its processes."""

import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from uuid import uuid4

from ingest.errors import NewsrakeError
from ingest.feeds.opml import Subscription
from ingest.keyphrases.extractor import Extractor
from ingest.web.proxies import Proxies
from schema.database import connect, transact
from schema.feeds import subscriptions
from schema.feeds.polling import make_all_due, now
from schema.reports import health
from worker import logs, pipeline
from worker.coordinator.completion import Completion
from worker.coordinator.leader import Coordinator, timing_of
from worker.fetching import job, queues
from worker.files.pool import usable_cores
from worker.servers import connect as reaching
from worker.servers.shared import Servers
from worker.servers.waiting import UnreachableError, patiently
from worker.settings import Settings
from worker.supervision.child import Place
from worker.supervision.supervisor import Child, supervise
from worker.supervision.watchdog import CrashRecord

MOST_WORKERS_BY_DEFAULT = 16
NICENESS_BESIDE_WEB = 5
"""Someone is waiting for each of the web server's answers, so the workers let them go first."""


def worker_count(settings: Settings) -> int:
    return min(usable_cores(), MOST_WORKERS_BY_DEFAULT) if settings.workers is None else settings.workers


@contextmanager
def awaited_servers(settings: Settings) -> Iterator[Servers]:
    """A service may be started before its database is, as at boot. Stopping it while it waits is no failure."""
    logs.configure(settings.log_level)
    with ExitStack() as stack:
        try:
            found = patiently(lambda: stack.enter_context(reaching.servers(settings, needs_redis=True)), "PostgreSQL")
        except KeyboardInterrupt:
            raise SystemExit(0) from None
        yield found


def add_feeds(servers: Servers, feeds: Sequence[Subscription]) -> None:
    engine = connect(servers.database_url, "batch")
    transact(engine, subscriptions.add, feeds)
    engine.dispose()


def run_once(settings: Settings, servers: Servers, polling: bool = True) -> dict[str, int]:
    """Poll every feed, finish all work that is due, and count what became of it."""
    engine = connect(servers.database_url, "report")
    began = transact(engine, make_all_due if polling else now)
    engine.dispose()  # A connection must not cross a fork.
    if not serve(settings, servers, polling=polling, completion=Completion(began, polling, settings.host_delay)):
        raise NewsrakeError("stopped before the work was done; the next run goes on from here")
    summary = transact(engine, health.summary_since, began)
    engine.dispose()
    return summary


def serve(
    settings: Settings,
    servers: Servers,
    *,
    coordinating: bool = True,
    polling: bool = True,
    completion: Completion | None = None,
) -> bool:
    """Run until `completion` says that all is done, and return True, or until a signal comes."""
    logs.configure(settings.log_level)
    Proxies()  # Refuses a proxy that cannot be used.
    if completion:
        with queues.connect(servers.redis_url) as redis:
            queues.refuse_if_suspended(redis)
    else:
        with suppress(UnreachableError):  # The processes wait for Redis, and polling need not.
            queues.connect(servers.redis_url).close()
    run_name = f"{socket.gethostname()}:{uuid4().hex[:8]}"

    def place(title: str) -> Place:
        return Place(f"{run_name}:{title}", servers.database_url, servers.redis_url)

    children = []
    count = worker_count(settings)
    extractor = pipeline.prepare(settings) if count else Extractor(settings.keyphrases)
    for title in (f"worker-{n + 1}" for n in range(count)):
        record = CrashRecord()
        children.append(Child(title, partial(_work, place(title), settings, extractor, record), record))
    if coordinating:
        children.append(Child("coordinator", Coordinator(place("coordinator"), settings, completion, polling).run))
    if settings.listen:
        children += _web_children(settings, settings.listen, servers.database_url, extractor)
    return supervise(children, servers, timing_of(settings).silence)


def _work(place: Place, settings: Settings, extractor: Extractor, record: CrashRecord) -> None:
    if settings.listen:
        os.nice(NICENESS_BESIDE_WEB)
    job.work(place, settings, extractor, record)


def _web_children(settings: Settings, listen: tuple[str, int], database_url: str, extractor: Extractor) -> list[Child]:
    from worker.web.api.analyser import launch_analysers
    from worker.web.api.analysers import Analysers
    from worker.web.server import bind, serve_web

    sent, received = socket.socketpair()
    return [
        Child("web", partial(serve_web, bind(*listen), database_url, Analysers(sent, settings.parse_seconds))),
        Child("launcher", partial(launch_analysers, received, database_url, extractor, settings)),
    ]
