"""Sitemaps and sitemap indexes, with Google's news extension."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree

from ingest.errors import NotFeedError
from ingest.feeds.fields import MAX_ENTRIES, RawEntry, RawFeed
from ingest.feeds.markup import elements_of, local_name, mend, pieces_of

# A file that is cut short may end in half an address.
OPEN_END = re.compile(r"<[^/<>][^<>]*>[^<>]*\Z")


def read_sitemap(xml: str) -> RawFeed:
    try:
        return _read(pieces_of(xml), recover=False)
    except etree.XMLSyntaxError:
        pass
    try:
        return _read(_mended_pieces(xml), recover=True)
    except etree.XMLSyntaxError:
        raise NotFeedError("not_a_feed", "the sitemap is too broken to read") from None


def _mended_pieces(xml: str) -> Iterator[str]:
    for piece in pieces_of(xml, cut_before="<url>"):
        yield mend(OPEN_END.sub("", piece))


def _read(pieces: Iterable[str], recover: bool) -> RawFeed:
    items = map(_fields, elements_of(pieces, ("url", "sitemap"), recover))
    entries, title = [], ""
    for fields in islice(items, MAX_ENTRIES + 1):  # One more shows that there are too many.
        entries.append(_entry(fields))
        title = title or fields.get("name", "")
    return RawFeed(entries, title)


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
