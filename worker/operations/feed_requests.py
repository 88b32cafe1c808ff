"""Reading a feed on request, and finding the feeds of a site."""

import asyncio
import time

from sqlalchemy import Engine

from ingest.errors import NewsrakeError, NotFeedError, RejectedError
from ingest.feeds.discover import feed_candidates
from ingest.feeds.entry import Feed
from ingest.feeds.parse import parse_feed
from ingest.web.client import Client
from ingest.web.faults import HostPausedError
from ingest.web.manners import Visit
from worker.async_database import AsyncDatabase
from worker.coordinator.polling.reading import read_entries
from worker.fetching.host_turns import limits_of, web_client
from worker.settings import Settings

MAX_CANDIDATES = 20


class _OwnPace:
    """Manners for a preview, which needs no database: one request at a time, with the usual pause between."""

    def __init__(self, delay: float) -> None:
        self._delay, self._next_at = delay, dict[str, float]()

    async def enter(self, host: str) -> None:
        await asyncio.sleep(self._next_at.get(host, 0) - time.monotonic())

    async def leave(self, host: str, visit: Visit) -> None:
        self._next_at[host] = time.monotonic() + self._delay

    async def robots(self, origin: str) -> str | None:
        return None

    async def remember_robots(self, host: str, origin: str, text: str, crawl_delay: float) -> None:
        return


def fetch_and_read(settings: Settings, url: str) -> Feed:
    async def session() -> Feed:
        async with Client(limits_of(settings), _OwnPace(settings.host_delay)) as client:
            return await read_entries(client, (await client.fetch_feed(url)).page)

    return asyncio.run(session())


def find_feeds(engine: Engine, settings: Settings, url: str) -> dict[str, str]:
    """Return the titles, by address, of the feed at an address, or else of the feeds of the site there."""

    async def session() -> dict[str, str]:
        async with web_client(AsyncDatabase(engine), settings, backs_off=False) as client:
            return await _find_feeds(client, url)

    try:
        return asyncio.run(session())
    except HostPausedError as pause:
        raise NewsrakeError(f"{pause}, as it asked") from None


async def _find_feeds(client: Client, url: str) -> dict[str, str]:
    page = (await client.fetch_feed(url)).page
    try:
        return {url: parse_feed(page).title}
    except NotFeedError:
        declared, guessed = feed_candidates(page)
    found: dict[str, str] = {}
    seen: set[frozenset[str]] = set()
    for candidate in [*declared[:MAX_CANDIDATES], *guessed[:MAX_CANDIDATES]]:
        if found and candidate not in declared:
            break
        try:
            feed = parse_feed((await client.fetch_feed(candidate)).page)
        except RejectedError:
            continue
        # Sites offer the same entries as both RSS and Atom.
        if not (links := frozenset(entry.url for entry in feed.entries)) or links not in seen:
            seen.add(links)
            found[candidate] = feed.title
    if not found:
        raise NotFeedError("not_a_feed", "it is not a feed, and no feed was found on its site")
    return found
