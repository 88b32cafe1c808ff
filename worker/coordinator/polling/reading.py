"""One poll of one feed: what it lists now, and the feed's state after it."""

from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import blake2b
from typing import NamedTuple

from ingest.errors import RejectedError
from ingest.feeds import pace
from ingest.feeds.entry import Entry, Feed
from ingest.feeds.parse import parse_feed
from ingest.text.detect import normalise_language
from ingest.web.client import Client
from ingest.web.page import Page
from ingest.web.urls import clean_url, host_of, source_of, url_key
from schema.feeds.polling import FeedState
from schema.worklist.listing import Sighting
from worker.settings import Settings
from worker.terminal import USER_INFO, printable

CHILD_SITEMAPS = 5
NEWS_AGE = timedelta(days=7)
MAX_LABELS, MAX_LABEL_LENGTH = 20, 100


class Reading(NamedTuple):
    feed: FeedState
    sightings: list[Sighting] | None
    """None when the feed is as it was."""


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


async def read(client: Client, feed: FeedState, settings: Settings) -> Reading:
    # Some servers answer 304 for ever.
    full = (
        not feed.last_full_poll_at or (feed.now - feed.last_full_poll_at).total_seconds() >= settings.full_poll_seconds
    )
    download = await client.fetch_feed(feed.url, *(() if full else (feed.etag, feed.last_modified)))
    if download.moved_to:
        feed = replace(feed, url=download.moved_to, host=host_of(download.moved_to))
    if download.unchanged:
        return Reading(feed, None)
    digest = blake2b(download.page.body, digest_size=12).hexdigest()
    feed = replace(feed, etag=download.etag, last_modified=download.last_modified, last_full_poll_at=feed.now)
    if digest == feed.digest:
        return Reading(feed, None)
    parsed = await read_entries(client, download.page)
    feed = replace(feed, title=parsed.title[:500] or feed.title, digest=digest)
    if parsed.children:  # An index can stay the same while its sitemaps change.
        feed = replace(feed, etag="", last_modified="", digest="")
    language, site = normalise_language(feed.language or parsed.language), source_of(download.page.url)
    return Reading(feed, [s for entry in parsed.entries if (s := _sighting(entry, feed, language, site))])


def _sighting(entry: Entry, feed: FeedState, language: str, site: str) -> Sighting | None:
    try:
        url = clean_url(entry.url)
    except RejectedError:
        return None
    published, updated = (_believed(moment, feed.now) for moment in (entry.published, entry.updated))
    language = language if feed.language else entry.language or language
    link, entry = entry.url, replace(entry, url=url, published=published, updated=updated, language=language)
    labels = dict.fromkeys(
        label[:MAX_LABEL_LENGTH] for label in (feed.category, *entry.categories[:MAX_LABELS]) if label
    )
    time, source = updated or published, source_of(url)
    own_feed = f".{site}".endswith(f".{source}") or f".{source}".endswith(f".{site}")
    return Sighting(url, link, not time or feed.now - time < NEWS_AGE, entry, own_feed, tuple(labels), time)


def _believed(moment: datetime | None, now: datetime) -> datetime | None:
    """A day's slack allows for a wrong time zone; further into the future, the time is no time."""
    return None if moment is None or moment > now + timedelta(days=1) else moment


def after_success(reading: Reading, new: int, settings: Settings) -> FeedState:
    feed, sightings = reading.feed, reading.sightings or []
    dated = [min(s.entry.published, feed.now) for s in sightings if s.entry and s.entry.published]
    since_new = (feed.now - feed.last_new_at).total_seconds() if feed.last_new_at else None
    gap = pace.usual_gap([moment.timestamp() for moment in dated], feed.gap, new, since_new)
    latest = feed.last_entry_at or feed.now
    if new and feed.last_success_at:
        latest = feed.now
    elif dated and not feed.last_success_at:
        latest = max(dated)
    overflowed = bool(feed.last_success_at) and new >= max(3, len({url_key(s.url) for s in sightings}) if new else 0)
    wait = pace.wait_after_success(gap, (feed.now - latest).total_seconds(), overflowed, _bounds(settings))
    return replace(
        feed,
        gap=gap,
        failures=0,
        last_error=None,
        last_success_at=feed.now,
        last_new_at=feed.now if new else feed.last_new_at,
        last_entry_at=latest,
        quiet_at=latest + timedelta(seconds=min(pace.unusual_silence(gap), 3650 * pace.DAY)),
        next_poll_at=feed.now + timedelta(seconds=wait),
    )


def after_failure(feed: FeedState, error: RejectedError, settings: Settings) -> FeedState:
    wait = timedelta(seconds=pace.wait_after_failure(feed.failures + 1, _bounds(settings)))
    return replace(
        feed, failures=feed.failures + 1, last_error=printable(str(error))[:500], next_poll_at=feed.now + wait
    )


def _bounds(settings: Settings) -> pace.Bounds:
    return pace.Bounds(settings.poll_min_seconds, settings.poll_max_seconds)
