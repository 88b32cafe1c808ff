"""The fields of a feed as its reader found them, and the one place where they become entries."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from ingest.feeds.entry import Entry, Feed
from ingest.text.clean import clean, clean_line
from ingest.text.decoding import mended
from ingest.text.detect import normalise_language
from ingest.text.stray_markup import without_markup
from ingest.times.parse import parse_time
from ingest.web.urls import web_link

MAX_ENTRIES = 50_000  # The sitemap protocol's own limit.
MAX_LINE = 1000
MAX_SUMMARY = 5000
MAX_LABELS = 50
MAX_CONTENT = 2_000_000
MAX_LINK = 10_000  # As written. Without its tracking parameters, an address must be shorter still.
MAX_FAULTS = 20
# A field is cut to this many times its limit before its markup is removed, which bounds what an entry can cost.
MARKUP_SHARE = 20
# A description of this length is the story itself, in feeds that have no other place for it.
STORY_LENGTH = 1000

NAME_AFTER_ADDRESS = re.compile(r"[^\s@]+@\S+(?: \((.*)\))?")

Watch = Callable[[str], bool]
"""Is given each entry's link before its other fields are read, and says whether to read them."""


@dataclass(slots=True)
class RawEntry:
    """Lists of alternatives hold the best first."""

    links: list[str] = field(default_factory=list)
    permalink: str = ""
    base: str = ""
    title: str = ""
    published: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    summary: str = ""
    content: str = ""
    authors: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    language: str = ""
    guid: str = ""
    fault: str = ""


@dataclass(slots=True)
class RawFeed:
    entries: Iterable[RawEntry] = ()
    title: str = ""
    language: str = ""
    site: str = ""
    """Relative links are resolved against this when the feed has no known address."""
    fault: str = ""


def raw_entries[Item](read: Callable[[Item], RawEntry], items: Iterable[Item]) -> Iterator[RawEntry]:
    """Read each item, so that one that cannot be read costs only itself."""
    for number, item in enumerate(items, 1):
        try:
            yield read(item)
        except Exception as error:
            yield RawEntry(fault=f"entry {number} cannot be read ({type(error).__name__})")


def to_feed(raw: RawFeed, url: str, watch: Watch | None = None) -> Feed:
    """Entries that share a link are one entry, and an entry without a web link is none."""
    title, language = _line(raw.title), _language(raw.language)
    base, items = url or web_link(raw.site), iter(raw.entries)
    entries: dict[str, Entry] = {}
    faults = [raw.fault]
    for item in islice(items, MAX_ENTRIES):
        faults.append(item.fault)
        if not (link := _link(item, base)):
            continue
        entry = None
        try:
            if not watch or watch(link):
                entry = _entry(item, link, language)
        except Exception as error:
            faults.append(f"of {link} only the link can be read ({type(error).__name__})")
        entry = entry or Entry(link, language=language)
        if link not in entries or _succeeds(entry, entries[link]):
            entries[link] = entry
    if next(items, None):
        faults.append(f"only the first {MAX_ENTRIES:,} entries are read")
    return Feed(tuple(entries.values()), title, language, faults=tuple(filter(None, faults))[:MAX_FAULTS])


def is_page_link(rel: str, media_type: str) -> bool:
    return rel.strip().lower() in ("", "alternate") and (not media_type or "html" in media_type.lower())


def text_as_html(text: str) -> str:
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.splitlines() if line.strip())


def plain_text(text: str) -> str:
    return clean_line(without_markup(mended(text)))


def _line(text: str) -> str:
    return plain_text(text[: MAX_LINE * MARKUP_SHARE])[:MAX_LINE]


def _link(item: RawEntry, base: str) -> str:
    base = web_link(item.base[:MAX_LINK], base) or base
    links = (web_link(link, base) for link in item.links)
    link = next(filter(None, links), "") or web_link(item.permalink)
    # A link that was escaped twice, or once inside CDATA.
    return link.replace("&amp;", "&") if len(link) <= MAX_LINK else ""


def _entry(item: RawEntry, link: str, feed_language: str) -> Entry:
    language = _language(item.language) or feed_language
    summary = plain_text(item.summary[: MAX_SUMMARY * MARKUP_SHARE])
    updated = _first_time(item.updated, language)
    content = item.content.strip() or (item.summary.strip() if len(summary) >= STORY_LENGTH else "")
    return Entry(
        url=link,
        title=_line(item.title),
        published=_first_time(item.published, language) or updated,
        updated=updated,
        summary=summary[:MAX_SUMMARY],
        content=clean(mended(content)) if len(content) <= MAX_CONTENT else "",  # A part would pass for the whole story.
        authors=_labels(map(_name, item.authors)),
        categories=_labels(item.categories),
        language=language,
        guid=clean_line(item.guid[:MAX_LINE]),
    )


def _succeeds(entry: Entry, other: Entry) -> bool:
    """Tell whether the entry is a later story at the same address, such as the next day's briefing."""
    return entry.guid != other.guid and bool(entry.published and other.published and entry.published > other.published)


def _first_time(texts: list[str], language: str) -> datetime | None:
    # Programs write English, whatever the feed's language is.
    times = (parse_time(text, ("en", language or "en", "")) for text in texts)
    # Content systems write the start of 1970 for "not set".
    return next((time for time in times if time and abs(time.timestamp()) > 86_400), None)


def _name(author: str) -> str:
    """RSS writes an author as `address (name)`."""
    found = NAME_AFTER_ADDRESS.fullmatch(author.strip()[:MAX_LINE])
    return (found[1] or "") if found else author


def _labels(texts: Iterable[str]) -> tuple[str, ...]:
    lines = map(_line, islice(filter(None, texts), MAX_LABELS * MARKUP_SHARE))
    return tuple(dict.fromkeys(filter(None, lines)))[:MAX_LABELS]


def _language(tag: str) -> str:
    code = normalise_language(tag[:MAX_LINE]) if tag else ""
    return "" if code == "und" else code
