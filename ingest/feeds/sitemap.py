"""Sitemaps and sitemap indexes, with Google's news extension."""

import re

from lxml import etree

from ingest.errors import NotFeedError
from ingest.feeds.fields import RawEntry, RawFeed
from ingest.feeds.markup import local_name, mend, tree_of

# A file that is cut short may end in half an address.
OPEN_END = re.compile(r"<[^/<>][^<>]*>[^<>]*\Z")


def read_sitemap(xml: str) -> RawFeed:
    root = tree_of(xml)
    if root is None:
        root = tree_of(mend(OPEN_END.sub("", xml)), recover=True)
    if root is None:
        raise NotFeedError("not_a_feed", "the sitemap is too broken to read")
    items = [_fields(item) for item in root.iter("{*}url", "{*}sitemap")]
    return RawFeed([_entry(item) for item in items], title=items[0].get("name", "") if items else "")


def _fields(item: etree._Element) -> dict[str, str]:
    """Images and videos have a `loc` and a `title` too, so only the item's own fields and the news ones count."""
    fields: dict[str, str] = {}
    for child in item:
        for element in child.iter() if local_name(child) == "news" else [child]:
            fields.setdefault(local_name(element), element.text or "")
    return fields


def _entry(fields: dict[str, str]) -> RawEntry:
    return RawEntry(
        links=[fields.get("loc", "")],
        title=fields.get("title", ""),
        published=[fields.get("publication_date", "")],
        updated=[fields.get("lastmod", "")],
        categories=fields.get("keywords", "").split(","),
        language=fields.get("language", ""),
    )
