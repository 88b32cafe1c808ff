"""JSON Feed, versions 1 and 1.1."""

import json
from typing import Any

from ingest.errors import NotFeedError
from ingest.feeds.fields import RawEntry, RawFeed, raw_entries, text_as_html
from ingest.web.urls import web_link


def read_json_feed(text: str) -> RawFeed:
    try:
        # Feeds made from templates leave raw line breaks in their strings.
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise NotFeedError("not_a_feed", f"the JSON cannot be read: {error}") from None
    if not isinstance(feed.get("items"), list):
        raise NotFeedError("not_a_feed", "this is JSON without a list of items, not a JSON Feed")
    authors, items = _authors(feed), (item for item in feed["items"] if isinstance(item, dict))
    return RawFeed(
        entries=raw_entries(lambda item: _entry(item, authors), items),
        title=_text(feed, "title"),
        language=_text(feed, "language"),
        site=_text(feed, "feed_url") or _text(feed, "home_page_url"),
    )


def _entry(item: dict[str, Any], feed_authors: list[str]) -> RawEntry:
    tags = item.get("tags")
    return RawEntry(
        # An id counts only as a whole address. `external_url` is the page elsewhere that the item is about.
        links=[_text(item, "url"), web_link(_text(item, "id")), _text(item, "external_url")],
        title=_text(item, "title"),
        published=[_text(item, "date_published")],
        updated=[_text(item, "date_modified")],
        summary=_text(item, "summary"),
        content=_text(item, "content_html") or text_as_html(_text(item, "content_text")),
        authors=_authors(item) or feed_authors,
        categories=[tag for tag in tags if isinstance(tag, str)] if isinstance(tags, list) else [],
        language=_text(item, "language"),
        guid=_text(item, "id"),
    )


def _authors(holder: dict[str, Any]) -> list[str]:
    authors = holder.get("authors") or holder.get("author") or []
    listed = authors if isinstance(authors, list) else [authors]
    return [author if isinstance(author, str) else _text(author, "name") for author in listed]


def _text(holder: object, name: str) -> str:
    value = holder.get(name) if isinstance(holder, dict) else None
    return str(value) if isinstance(value, str) or type(value) is int else ""
