"""One poll of one feed: what it lists now."""

from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from ingest.errors import RejectedError
from ingest.feeds.entry import Feed
from ingest.feeds.parse import parse_feed
from ingest.text.detect import normalise_language
from ingest.web.client import Client
from ingest.web.page import Page
from ingest.web.urls import host_of, source_of
from schema.feeds.polling import FeedState
from schema.worklist.listing import Sighting
from worker.coordinator.polling.sightings import sightings_of
from worker.terminal import USER_INFO

CHILD_SITEMAPS = 5
MAX_TITLE_LENGTH = 500


class Reading(NamedTuple):
    feed: FeedState
    sightings: list[Sighting]
    """Empty when the feed is as it was."""


async def read_entries(client: Client, page: Page) -> Feed:
    """Parse a feed; of a sitemap index, fetch and read the newest sitemaps."""
    # Relative links must not inherit the feed's password.
    feed = parse_feed(replace(page, url=USER_INFO.sub("", page.url, 1)))
    entries, faults = list(feed.entries), []
    for child in feed.children[:CHILD_SITEMAPS]:
        try:
            entries += parse_feed((await client.fetch_feed(child.url)).page).entries
        except RejectedError as error:
            faults.append(error)
    if faults and not entries:
        raise faults[0]
    return replace(feed, entries=tuple(entries))


async def read(client: Client, feed: FeedState, full_poll_seconds: float) -> Reading:
    if _is_due_in_full(feed, full_poll_seconds):
        download = await client.fetch_feed(feed.url)
    else:
        download = await client.fetch_feed(feed.url, feed.etag, feed.last_modified)
    if download.moved_to:
        feed = replace(feed, url=download.moved_to, host=host_of(download.moved_to))
    if download.unchanged:
        return Reading(feed, [])
    digest = blake2b(download.page.body, digest_size=12).hexdigest()
    feed = replace(feed, etag=download.etag, last_modified=download.last_modified, last_full_poll_at=feed.now)
    if digest == feed.digest:
        return Reading(feed, [])
    parsed = await read_entries(client, download.page)
    feed = replace(feed, title=parsed.title[:MAX_TITLE_LENGTH] or feed.title, digest=digest)
    if parsed.children:  # An index can stay the same while its sitemaps change.
        feed = replace(feed, etag="", last_modified="", digest="")
    language = normalise_language(feed.language or parsed.language)
    return Reading(feed, sightings_of(parsed.entries, feed, language, source_of(download.page.url)))


def _is_due_in_full(feed: FeedState, full_poll_seconds: float) -> bool:
    """Some servers answer 304 for ever, so now and then a feed is asked for without validators."""
    return not feed.last_full_poll_at or (feed.now - feed.last_full_poll_at).total_seconds() >= full_poll_seconds
