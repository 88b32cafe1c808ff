"""The whole service on the bundled articles, in a scratch home."""

import logging
import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from ipaddress import ip_network
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from schema.database import connect, transact
from schema.demo import name_sources, todays_headlines
from schema.search.events import find_events
from worker.demo.content import SECTIONS_IN_ENGLISH
from worker.demo.server import serving
from worker.operations.classifier_training import Request, train_classifier
from worker.operations.feeds import subscription
from worker.operations.search import search_of
from worker.servers.connect import servers
from worker.servers.shared import Servers
from worker.settings import Settings
from worker.supervision.service import add_feeds, run_once, serve

log = logging.getLogger(__name__)

TAGS_SHOWN = 6
CLASSIFIER = Request("topic", "section", renames=SECTIONS_IN_ENGLISH)


@dataclass(frozen=True)
class Demo:
    settings: Settings
    servers: Servers
    summary: dict[str, int]
    articles: list[dict[str, Any]]
    """Those of the last day."""
    events: list[dict[str, Any]]
    """Those of the last day that have several articles."""
    command: str
    """What to type in place of `newsrake` to reach the demo's articles while it runs."""

    def show_dashboard(self, listen: tuple[str, int] | None) -> None:
        from worker.web.rendering import name_program

        name_program(self.command)
        serve(replace(self.settings, listen=listen, log_level="info"), self.servers)


def program() -> str:
    """Return how to start this program from any folder. In a checkout, `newsrake` is not on the PATH."""
    started = Path(sys.argv[0]).absolute()
    is_script = started.name == "newsrake" and started.is_file()
    return shlex.quote(str(started)) if is_script and shutil.which("newsrake") != str(started) else "newsrake"


@contextmanager
def demo(given: Settings) -> Iterator[Demo]:
    """Of the user's own settings it takes only the cache, so their servers are left out of it."""
    with TemporaryDirectory(prefix="newsrake-demo-") as home, serving() as feeds:
        loopback = (ip_network("127.0.0.1"),)
        settings = Settings(
            Path(home), given.cache, allow_network=loopback, host_delay=0, workers=2, log_level="warning"
        )
        os.environ["no_proxy"] = "*"
        with servers(settings, needs_redis=True) as found:
            add_feeds(found, [subscription(url) for url in feeds])
            summary = run_once(settings, found)
            engine = connect(found.database_url, "batch")
            transact(engine, name_sources)
            train_classifier(engine, CLASSIFIER, processes=1, warn=log.warning)
            articles = [dict(row) for row in transact(engine, todays_headlines, TAGS_SHOWN)]
            events = transact(engine, find_events, search_of(since="1d"), least_articles=2).rows
            engine.dispose()
            yield Demo(settings, found, summary, articles, events, _command(given, home, found))


def _command(given: Settings, home: str, found: Servers) -> str:
    """A database of the user's own would win over any home."""
    name, place = ("DATABASE_URL", found.database_url) if given.database_url else ("HOME", home)
    return f"NEWSRAKE_{name}={shlex.quote(place)} {program()}"
