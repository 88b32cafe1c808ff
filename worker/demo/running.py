"""The whole service on the bundled articles, in a scratch home."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from ipaddress import ip_network
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from schema.database import connect, transact
from schema.reports import browse
from worker.demo.server import serving
from worker.operations.feeds import subscription
from worker.servers.connect import servers
from worker.servers.shared import Servers
from worker.settings import Settings
from worker.supervision.service import add_feeds, run_once, serve

TAGS_SHOWN = 6


@dataclass(frozen=True)
class Demo:
    settings: Settings
    servers: Servers
    summary: dict[str, int]
    articles: list[dict[str, Any]]

    def show_dashboard(self, listen: tuple[str, int] | None) -> None:
        serve(replace(self.settings, listen=listen, log_level="info"), self.servers)


@contextmanager
def demo(cache: Path | None) -> Iterator[Demo]:
    """The user's own servers and settings are left out of it."""
    with TemporaryDirectory(prefix="newsrake-demo-") as home, serving() as feeds:
        loopback = (ip_network("127.0.0.1"),)
        settings = Settings(Path(home), cache, allow_network=loopback, host_delay=0, workers=2, log_level="warning")
        os.environ["no_proxy"] = "*"
        with servers(settings, needs_redis=True) as found:
            add_feeds(found, [subscription(url) for url in feeds])
            summary = run_once(settings, found)
            engine = connect(found.database_url, "report")
            articles = transact(engine, browse.headlines, TAGS_SHOWN)
            engine.dispose()
            yield Demo(settings, found, summary, [dict(row) for row in articles])
