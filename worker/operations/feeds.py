"""Managing the list of feeds. Libraries are imported on use, so that each command loads only what it needs."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from ingest.errors import InputError, NewsrakeError, NotFeedError, RejectedError, UsageError
from worker.settings import Settings

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from ingest.feeds.entry import Feed
    from ingest.feeds.opml import Subscription


class Added(NamedTuple):
    url: str
    title: str
    new: bool


class Addition(NamedTuple):
    feeds: list[Added]
    fault: NewsrakeError | None
    """Why the address could not be fetched. It was added all the same."""


class OpmlFeeds(NamedTuple):
    feeds: list[Subscription]
    faults: list[str]
    """A line for each outline whose address is no feed's."""


def subscription(url: str, title: str = "", category: str = "", language: str = "") -> Subscription:
    """Return a feed in the form in which it is listed, or raise UsageError."""
    from ingest.feeds.opml import Subscription
    from ingest.text.clean import clean_line
    from ingest.text.detect import normalise_language
    from ingest.web.urls import clean_url

    try:
        return Subscription(clean_url(url, of_feed=True), title, clean_line(category), normalise_language(language))
    except RejectedError as error:
        raise UsageError(f"{url} is not a feed's address: {error.detail}") from None


def add(engine: Engine, settings: Settings, wanted: Subscription, check: bool) -> Addition:
    """Add a feed or, with `check`, the feeds of the site at its address. Raise NotFeedError if there are none."""
    from schema.database import transact
    from schema.feeds import subscriptions
    from worker.operations.feed_requests import find_feeds

    titles, fault = {wanted.url: ""}, None
    if check:
        try:
            titles = find_feeds(engine, settings, wanted.url)
        except NotFeedError, UsageError:
            raise
        except NewsrakeError as error:
            fault = error
    added = []
    for url, title in titles.items():
        new = transact(engine, subscriptions.add, [subscription(url, title, wanted.category, wanted.language)])
        added.append(Added(url, title, bool(new)))
    return Addition(added, fault)


def remove(engine: Engine, names: Iterable[str]) -> list[int]:
    """Remove the feeds with these ids or addresses, all or none, and return their ids."""
    from schema.feeds import subscriptions

    with engine.begin() as db:
        ids = subscriptions.find_all(db, names)
        subscriptions.remove(db, ids)
    return ids


def set_paused(engine: Engine, names: Iterable[str], paused: bool) -> list[int]:
    """Pause or resume the feeds with these ids or addresses, all or none, and return their ids."""
    from schema.feeds import subscriptions

    with engine.begin() as db:
        ids = subscriptions.find_all(db, names)
        subscriptions.set_paused(db, ids, paused)
    return ids


def read_opml_files(files: Iterable[BinaryIO]) -> OpmlFeeds:
    from ingest.feeds.opml import read_opml

    by_url, faults = {}, []
    for file in files:
        try:
            outlines = read_opml(file.read())
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
        for outline in outlines:
            try:
                feed = subscription(outline.url, outline.title, outline.category, outline.language)
                by_url[feed.url] = feed
            except UsageError as error:
                faults.append(f"{file.name}: {error}")
    return OpmlFeeds(list(by_url.values()), faults)


def preview(settings: Settings, source: str) -> Feed:
    """Read the feed at an address or in a file, and store nothing."""
    try:
        if "://" not in source:
            return _read_file(Path(source), settings.max_feed_mb)
        from worker.operations.feed_requests import fetch_and_read

        return fetch_and_read(settings, subscription(source).url)
    except RejectedError as error:
        raise InputError(f"{source}: {error}") from None


def _read_file(path: Path, most_mb: float) -> Feed:
    from ingest.feeds.parse import parse_feed
    from ingest.web.page import Page

    most_bytes = int(most_mb * 1e6)
    with path.open("rb") as file:
        body = file.read(most_bytes + 1)
    if len(body) > most_bytes:
        raise RejectedError("too_large", f"more than {most_mb:g} MB")
    return parse_feed(Page(body))
