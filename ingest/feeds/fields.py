"""The fields of a feed as its reader found them, and the one place where they become entries."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from ingest.dates import parse_time
from ingest.feeds.entry import Entry, Feed
from ingest.text.clean import clean, clean_line
from ingest.text.detect import normalise_language
from ingest.text.stray_markup import without_markup
from ingest.web.urls import web_link

MAX_ENTRIES = 50_000  # The sitemap protocol's own limit.
MAX_LINE = 1000
MAX_SUMMARY = 5000
MAX_LABELS = 50
# A description of this length is the story itself, in feeds that have no other place for it.
STORY_LENGTH = 1000

NAME_AFTER_ADDRESS = re.compile(r"[^\s@]+@\S+(?: \((.*)\))?")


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


@dataclass(slots=True)
class RawFeed:
    entries: list[RawEntry] = field(default_factory=list)
    title: str = ""
    language: str = ""
    site: str = ""
    """Relative links are resolved against this when the feed has no known address."""


def to_feed(raw: RawFeed, url: str) -> Feed:
    """Entries that share a link are one entry, and an entry without a web link is none."""
    base, language = url or web_link(raw.site), _language(raw.language)
    entries: dict[str, Entry] = {}
    for item in raw.entries[:MAX_ENTRIES]:
        item_base = web_link(item.base, base) or base
        link = next(filter(None, (web_link(link, item_base) for link in item.links)), "") or web_link(item.permalink)
        # A link that was escaped twice, or once inside CDATA.
        link = link.replace("&amp;", "&")
        if link:
            entry = _entry(item, link, language)
            if link not in entries or _succeeds(entry, entries[link]):
                entries[link] = entry
    return Feed(tuple(entries.values()), plain_text(raw.title)[:MAX_LINE], language)


def is_page_link(rel: str, media_type: str) -> bool:
    return rel.strip().lower() in ("", "alternate") and (not media_type or "html" in media_type.lower())


def text_as_html(text: str) -> str:
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.splitlines() if line.strip())


def plain_text(text: str) -> str:
    return clean_line(without_markup(text))


def _entry(item: RawEntry, link: str, feed_language: str) -> Entry:
    summary, updated = plain_text(item.summary), _first_time(item.updated)
    content = item.content.strip() or (item.summary.strip() if len(summary) >= STORY_LENGTH else "")
    return Entry(
        url=link,
        title=plain_text(item.title)[:MAX_LINE],
        published=_first_time(item.published) or updated,
        updated=updated,
        summary=summary[:MAX_SUMMARY],
        content=clean(content),
        authors=_labels(map(_name, item.authors)),
        categories=_labels(item.categories),
        language=_language(item.language) or feed_language,
        guid=clean_line(item.guid[:MAX_LINE]),
    )


def _succeeds(entry: Entry, other: Entry) -> bool:
    """Tell whether the entry is a later story at the same address, such as the next day's briefing."""
    return entry.guid != other.guid and bool(entry.published and other.published and entry.published > other.published)


def _first_time(texts: list[str]) -> datetime | None:
    # Content systems write the start of 1970 for "not set".
    return next((time for time in map(parse_time, texts) if time and abs(time.timestamp()) > 86_400), None)


def _name(author: str) -> str:
    """RSS writes an author as `address (name)`."""
    found = NAME_AFTER_ADDRESS.fullmatch(author.strip()[:MAX_LINE])
    return (found[1] or "") if found else author


def _labels(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (plain_text(text)[:MAX_LINE] for text in texts))))[:MAX_LABELS]


def _language(tag: str) -> str:
    code = normalise_language(tag) if tag else ""
    return "" if code == "und" else code
