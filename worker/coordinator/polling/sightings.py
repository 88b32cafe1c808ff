"""From a feed's entries to what the work list is told of them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from ingest.errors import RejectedError
from ingest.feeds.entry import Entry
from ingest.web.urls import clean_url, source_of, without_login
from schema.feeds.polling import FeedState
from schema.worklist.listing import Sighting

NEWS_AGE = timedelta(days=7)
TIME_ZONE_SLACK = timedelta(days=1)
MAX_LABELS, MAX_LABEL_LENGTH = 20, 100


def sightings_of(
    entries: Iterable[Entry], feed: FeedState, language: str, site: str, is_backlog: bool = False
) -> list[Sighting]:
    """`language` is the feed's as a whole, and `site` the source that served it.

    An entry without a time is taken for news, unless it comes in a backlog.
    """
    sightings = (_sighting(entry, feed, language, site, is_backlog) for entry in entries)
    return [sighting for sighting in sightings if sighting]


def sitemaps_of(children: Iterable[Entry], *indexes: str) -> list[Entry]:
    """Return those of an index's sitemaps that can be asked for, under their clean addresses, less the `indexes`."""
    usable = []
    for child in children:
        with suppress(RejectedError):
            usable.append(replace(child, url=clean_url(child.url, of_feed=True)))
    own = set(map(without_login, indexes))
    return [child for child in usable if child.url not in own]


def _sighting(entry: Entry, feed: FeedState, language: str, site: str, is_backlog: bool) -> Sighting | None:
    try:
        url = clean_url(entry.url)
    except RejectedError:
        return None
    published, updated = _believed(entry.published, feed.now), _believed(entry.updated, feed.now)
    if not feed.language:  # The operator's word beats the entry's.
        language = entry.language or language
    time = updated or published
    labels = (feed.category, *entry.categories[:MAX_LABELS])
    return Sighting(
        url=url,
        link=entry.url,
        fresh=feed.now - time < NEWS_AGE if time else not is_backlog,
        entry=replace(entry, url=url, published=published, updated=updated, language=language),
        own_feed=_same_site(site, source_of(url)),
        labels=tuple(dict.fromkeys(label[:MAX_LABEL_LENGTH] for label in labels if label)),
        time=time,
    )


def _believed(moment: datetime | None, now: datetime) -> datetime | None:
    """A time that is further into the future than a wrong time zone explains is no time."""
    return None if moment is None or moment > now + TIME_ZONE_SLACK else moment


def _same_site(one: str, other: str) -> bool:
    return f".{one}".endswith(f".{other}") or f".{other}".endswith(f".{one}")
