"""One poll of one feed: downloading it, and its sitemaps if it is an index, and listing what has changed."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import timedelta
from hashlib import blake2b
from typing import IO

from ingest.errors import RejectedError
from ingest.feeds.entry import Feed
from ingest.feeds.sitemap_index import LEADING_SITEMAPS, MAX_DEPTH, TOO_MANY
from ingest.text.detect import normalise_language
from ingest.web.client import Client, Download, Journey
from ingest.web.page import Page
from ingest.web.urls import clean_url, host_of, source_of, with_login_of, without_login
from schema.feeds import polling, sitemaps
from schema.feeds.polling import FeedState
from schema.feeds.sitemaps import Sitemap
from worker.async_database import AsyncDatabase
from worker.coordinator.polling import scheduling
from worker.coordinator.polling.downloading import download
from worker.coordinator.polling.listing import Listed, Lister
from worker.coordinator.polling.parsers import SPOOL_BYTES, FatalError, Parsers, spool
from worker.coordinator.polling.sightings import sightings_of, sitemaps_of
from worker.settings import Settings

MAX_TITLE_LENGTH = 500
BACKLOG_ENTRIES = 200
FATAL_REASONS = ("parse_timeout", "crashed", "too_complex")


@dataclass(frozen=True)
class Tools:
    """What all polls share."""

    settings: Settings
    db: AsyncDatabase
    client: Client
    parsers: Parsers
    lister: Lister
    occupy_host: Callable[[int, str], object]
    """Says which host, if any, the poll of the feed with this id is busy with."""
    wait_for_turn: Callable[[float], Awaitable[object]]
    suspects_turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Poll:
    """`feed` and `listed` follow the poll, so they also hold what was done before an error."""

    def __init__(self, tools: Tools, feed: FeedState) -> None:
        self._tools, self._began = tools, time.monotonic()
        self.feed, self.listed = feed, Listed()
        self.read_anything = False

    def feed_now(self) -> FeedState:
        """Return the feed's state, with its clock moved on by the time that the poll has taken."""
        return replace(self.feed, now=self.feed.now + timedelta(seconds=time.monotonic() - self._began))

    async def run(self) -> None:
        db, feed_id = self._tools.db, self.feed.id
        known = await db(sitemaps.of_feed, feed_id) if self.feed.is_index else []
        # A poll that had to stop goes on where it did. Or a host with slow turns would only ever serve the index.
        stopped_at = next((sitemap.depth for sitemap in known if sitemap.due), None)
        if not stopped_at:
            await self._read_feed()
            if not self.feed.is_index:
                return
        mattering: list[Sitemap] = []
        for depth in range(stopped_at or 1, MAX_DEPTH + 1):
            level = [sitemap for sitemap in await db(sitemaps.of_feed, feed_id) if sitemap.depth == depth]
            if not level:
                break
            mattering += level[:LEADING_SITEMAPS]
            mattering += [await self._read_sitemap(sitemap) for sitemap in await self._due(level)]
        self._blame_sitemaps(mattering)

    async def _due(self, level: list[Sitemap]) -> list[Sitemap]:
        if left := [sitemap for sitemap in level if sitemap.due]:
            return left
        due = scheduling.sitemaps_to_ask(level, self.feed.now, self._tools.settings.poll_max_seconds)
        await self._tools.db(sitemaps.record, [replace(sitemap, due=True) for sitemap in due])
        return due

    def _blame_sitemaps(self, mattering: list[Sitemap]) -> None:
        """The feed fails if none of the sitemaps that matter now can be read. Each one's last mention counts."""
        by_id = {sitemap.id: sitemap for sitemap in mattering}
        latest = [sitemap for sitemap in by_id.values() if sitemap.last_error or not sitemap.is_index]
        faults = [f"{sitemap.url}: {sitemap.last_error}" for sitemap in latest if sitemap.last_error]
        if faults and len(faults) == len(latest):
            raise RejectedError("bad_sitemap", faults[0])
        self.listed.faults += faults

    async def _read_feed(self) -> None:
        feed, head = await self._read(self.feed, self.feed.url)
        if head:
            children = sitemaps_of(head.children, feed.url)
            if children or feed.is_index:
                await self._tools.db(sitemaps.replace_all, feed.id, None, children)
            feed = replace(feed, title=head.title[:MAX_TITLE_LENGTH] or feed.title, is_index=bool(children))
        self.feed = feed

    async def _read_sitemap(self, sitemap: Sitemap) -> Sitemap:
        now, new, locked = self.feed.now, self.listed.new, self.listed.locked
        try:
            read, head = await self._read(sitemap, with_login_of(self.feed.url, sitemap.url))
            if head and (head.children or sitemap.is_index):
                read = await self._with_children(read, head)
        except RejectedError as error:
            rest = timedelta(seconds=self._tools.settings.poll_max_seconds)
            resting_until = now + rest if isinstance(error, FatalError) else None
            sitemap = replace(sitemap, last_error=scheduling.error_line(error), resting_until=resting_until)
        else:
            lastmod_read = sitemap.lastmod if self.listed.locked == locked else None
            sitemap = replace(read, lastmod_read=lastmod_read, last_error=None, resting_until=None)
        last_new_at = now if self.listed.new > new and sitemap.asked_at else sitemap.last_new_at
        sitemap = replace(sitemap, due=False, asked_at=now, last_new_at=last_new_at)
        await self._tools.db(sitemaps.record, [sitemap])
        return sitemap

    async def _with_children(self, index: Sitemap, head: Feed) -> Sitemap:
        children = sitemaps_of(head.children, self.feed.url, index.url)
        if children and index.depth == MAX_DEPTH:
            raise RejectedError("not_a_feed", f"indexes are followed {MAX_DEPTH} deep; add this one as a feed")
        if await self._tools.db(sitemaps.replace_all, self.feed.id, index, children):
            self.listed.faults.append(TOO_MANY)
        return replace(index, is_index=bool(children))

    async def _read[Document: (FeedState, Sitemap)](self, document: Document, url: str) -> tuple[Document, Feed | None]:
        """Return the document's new state and, if it has changed, all of it but the entries, which are listed."""
        now, tools = self.feed.now, self._tools
        in_full = scheduling.is_due_in_full(document.last_full_poll_at, now, tools.settings.full_poll_seconds)
        etag, last_modified = ("", "") if in_full else (document.etag, document.last_modified)
        with spool() as body:
            journey = Journey(url, "feed", etag, last_modified, body)
            found = await self._download(journey)
            if found.moved_to and isinstance(document, FeedState):
                moved_to = clean_url(found.moved_to, of_feed=True)
                document = replace(document, url=moved_to, host=host_of(moved_to))
            if found.unchanged:
                return document, None
            head, locked, digest = None, self.listed.locked, _digest(body)
            if digest != document.digest:
                head = await self._list(body, found.page, document)
        if self.listed.locked > locked:  # The old version is kept, so that the next poll lists the new one again.
            return document, head
        document = replace(document, etag=found.etag, last_modified=found.last_modified)
        return replace(document, digest=digest, last_full_poll_at=now), head

    async def _download(self, journey: Journey) -> Download:
        tools, feed_id = self._tools, self.feed.id

        async def wait(seconds: float) -> None:
            tools.occupy_host(feed_id, host_of(journey.url))  # Not the redirector's, which others need.
            await tools.wait_for_turn(seconds)

        tools.occupy_host(feed_id, host_of(journey.url))
        found = await download(tools.client, journey, wait)
        tools.occupy_host(feed_id, "")  # A slow parse must not hold up the host's other feeds.
        return found

    async def _list(self, body: IO[bytes], page: Page, document: FeedState | Sitemap) -> Feed:
        feed, tools = self.feed, self._tools
        self.read_anything = True
        # Feeds that the poller has died over are read one at a time, so that the innocent among them get through.
        turn: AbstractAsyncContextManager[None] = tools.suspects_turn if feed.unfinished_reads else nullcontext()
        was_fatal = any(reason in (document.last_error or "") for reason in FATAL_REASONS)
        async with turn:
            await tools.db(polling.set_unfinished_reads, feed.id, feed.unfinished_reads + 1)
            with spool() as entries:
                # Relative links must not inherit the feed's password.
                parsed = await tools.parsers.parse(body, without_login(page.url), page.content_type, entries, was_fatal)
                self.listed.faults += parsed.head.faults
                language = normalise_language(feed.language or parsed.head.language)
                is_backlog = not document.digest and parsed.entry_count > BACKLOG_ENTRIES
                for batch in parsed.batches():
                    sightings = sightings_of(batch, feed, language, source_of(page.url), is_backlog)
                    await tools.lister.list(sightings, feed.id, self.listed)
            # Recording the poll clears the count too, but too late for a suspect, or an index with many sitemaps.
            if feed.unfinished_reads or feed.is_index or parsed.head.children:
                await tools.db(polling.set_unfinished_reads, feed.id, 0)
        return parsed.head


def _digest(body: IO[bytes]) -> str:
    body.seek(0)
    digest = blake2b(digest_size=12)
    while piece := body.read(SPOOL_BYTES):
        digest.update(piece)
    return digest.hexdigest()
