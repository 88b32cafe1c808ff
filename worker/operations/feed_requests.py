"""Reading a feed on request, and finding the feeds of a site."""

import asyncio
import time
from dataclasses import replace

from sqlalchemy import Engine

from ingest.errors import NewsrakeError, NotFeedError, RejectedError
from ingest.feeds.discover import feed_candidates
from ingest.feeds.entry import Feed
from ingest.feeds.parse import parse_feed
from ingest.feeds.sitemap_index import LEADING_SITEMAPS, MAX_DEPTH
from ingest.web.client import Client, Journey
from ingest.web.faults import HostPausedError
from ingest.web.manners import Visit
from ingest.web.page import Page
from ingest.web.urls import with_login_of, without_login
from worker.async_database import AsyncDatabase
from worker.coordinator.polling.downloading import download
from worker.fetching.host_turns import feed_client, limits_of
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
            return await _read(client, url)

    return asyncio.run(session())


async def _fetch(client: Client, url: str) -> Page:
    return (await download(client, Journey(url, "feed"))).page


async def _read(client: Client, url: str) -> Feed:
    """Read a feed and, of a sitemap index, the sitemaps that are likeliest to hold news."""

    async def read_one(address: str) -> Feed:
        page = await _fetch(client, with_login_of(url, address))
        # Relative links must not inherit the feed's password.
        return parse_feed(replace(page, url=without_login(page.url)))

    feed = await read_one(url)
    entries, errors, level = list(feed.entries), [], list(feed.children)
    for _ in range(MAX_DEPTH):
        leading, level = level[:LEADING_SITEMAPS], []
        for child in leading:
            try:
                sitemap = await read_one(child.url)
            except RejectedError as error:
                errors.append(error)
                continue
            entries += sitemap.entries
            level += sitemap.children
    if errors and not entries:
        raise errors[0]
    return replace(feed, entries=tuple(entries))


def find_feeds(engine: Engine, settings: Settings, url: str) -> dict[str, str]:
    """Return the titles, by address, of the feed at an address, or else of the feeds of the site there."""

    async def session() -> dict[str, str]:
        async with feed_client(AsyncDatabase(engine), settings) as client:
            return await _find_feeds(client, url)

    try:
        return asyncio.run(session())
    except HostPausedError as pause:
        raise NewsrakeError(str(pause)) from None


async def _find_feeds(client: Client, url: str) -> dict[str, str]:
    page = await _fetch(client, url)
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
            feed = parse_feed(await _fetch(client, candidate))
        except RejectedError:
            continue
        # Sites offer the same entries as both RSS and Atom.
        if not (links := frozenset(entry.url for entry in feed.entries)) or links not in seen:
            seen.add(links)
            found[candidate] = feed.title
    if not found:
        raise NotFeedError("not_a_feed", "it is not a feed, and no feed was found on its site")
    return found
