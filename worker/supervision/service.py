"""Putting the service together from its processes."""

import socket
from functools import partial
from uuid import uuid4

from worker import logs, pipeline
from worker.coordinator.completion import Once
from worker.coordinator.leader import Coordinator
from worker.fetching import job, queues
from worker.files.pool import usable_cores
from worker.servers.shared import Servers
from worker.settings import Settings
from worker.supervision.child import Place
from worker.supervision.supervisor import Child, supervise
from worker.supervision.watchdog import BlackBox


def worker_count(settings: Settings) -> int:
    return min(usable_cores(), 16) if settings.workers is None else settings.workers


def serve(
    settings: Settings, servers: Servers, *, coordinating: bool = True, polling: bool = True, once: Once | None = None
) -> bool:
    """Run until `once` is done, and return True, or until a signal comes."""
    logs.configure(settings.log_level)
    queues.connect(servers.redis_url).close()
    run_name = f"{socket.gethostname()}:{uuid4().hex[:8]}"

    def place(title: str) -> Place:
        return Place(f"{run_name}:{title}", servers.database_url, servers.redis_url)

    children = []
    if count := worker_count(settings):
        extractor = pipeline.prepare(settings)
        for title in (f"worker-{n + 1}" for n in range(count)):
            box = BlackBox()
            children.append(Child(title, partial(job.work, place(title), settings, extractor, box), box))
    if coordinating:
        children.append(Child("coordinator", Coordinator(place("coordinator"), settings, once, polling).run))
    if settings.listen:
        from worker.web.server import bind, serve_web

        children.append(Child("web", partial(serve_web, bind(*settings.listen), servers.database_url)))
    return supervise(children, servers)
