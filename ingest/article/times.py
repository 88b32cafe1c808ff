"""When an article was published and updated. A time with a zone beats one without, and published beats updated."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ingest.article.blocks import Block
from ingest.article.markup import Element
from ingest.article.metadata import Metadata
from ingest.feeds.entry import Entry
from ingest.times.parse import ANY_LANGUAGE, in_utc, read_time

# A local time that is written as if it were UTC can be this far ahead.
CLOCK_SLACK = timedelta(hours=14)
SAME_DAY = timedelta(days=1) + CLOCK_SLACK
EARLIEST = datetime(1800, 1, 1, tzinfo=UTC)
_DAY_SECONDS = 86400

_DATELINE_CHARS = 150
_MAX_DATELINE_BLOCKS = 10
_NEIGHBOURS = 2
"""The times of publication and of the last update stand within so many blocks of each other."""
_MAX_WORDS_IN_SENTENCE = 4
"""A date with more words than this around it, and a full stop after them, is told of, as in a caption."""
_MAX_STAMPS_ON_PAGE = 2
_ABOVE_WEIGHT = 3.5

_PUBLISHED = """article:published_time ld:datePublished datepublished og:article:published_time og:published_time
    article:published article.published published_time pubdate publishdate publish-date publish_date publication_date
    parsely-pub-date sailthru.date cxenseparse:publishtime cxenseparse:recs:publishtime dc.date.issued dcterms.issued
    citation_publication_date ld:dateCreated dcterms.created dc.date dcterms.date date""".split()  # noqa: SIM905
_UPDATED = """article:modified_time ld:dateModified datemodified og:updated_time article:modified article.updated
    dcterms.modified""".split()  # noqa: SIM905
_DATE_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?!\d)")
_NAME = r"[^\s\d.,:;|/()-]{2,14}"
_SHOWN_DATE = re.compile(
    rf"""(?<!\d)(?:\d{{4}}\ ?[-/.年년]\ ?\d\d?\ ?[-/.月월]\ ?\d\d?
    | \d\d?[-/.]\ ?\d\d?[-/.]\ ?\d{{4}} | \d\d\.\d\d\.\d\d\b
    | \d\d?(?:\.\ ?|(?:st|nd|rd|th|er)?[\ -])(?:{_NAME}\ )?{_NAME}[.,]*[\ -](?:del?\ )?\d{{4}}
    | \d{{4}}\.\ {_NAME}\.?\ \d\d?\b
    | {_NAME}\.?\ \d\d?(?:st|nd|rd|th)?,?\ \d{{4}})""",
    re.VERBOSE,
)


class Surroundings(NamedTuple):
    """Where a page may show its date."""

    root: Element
    headline: Block | None
    near_headline: Sequence[Block]
    url: str
    languages: tuple[str, ...]
    """Those of the text and of the template."""


def times_of(meta: Metadata, page: Surroundings, entry: Entry | None) -> tuple[datetime | None, datetime | None]:
    from_feed, feed_update = entry_times(entry) if entry else (None, None)
    languages = (*filter(None, page.languages), *ANY_LANGUAGE)
    update = _best(_stated(meta, _UPDATED, languages))
    updated = in_utc(update) if update and (update.tzinfo or not feed_update) else feed_update
    own = _best(_stated(meta, _PUBLISHED, languages))
    # A feed that gives one time for both, as a sitemap does, may only know of the last update.
    may_be_update = from_feed == feed_update
    if not own and may_be_update:
        own = _shown(page)
    if own and from_feed and not own.tzinfo and (not may_be_update or abs(in_utc(own) - from_feed) < SAME_DAY):
        own = None
    published = (own and in_utc(own)) or from_feed or updated
    if updated and published and updated < published:
        updated = None
    return published, updated


def entry_times(entry: Entry) -> tuple[datetime | None, datetime | None]:
    return _best([entry.published]), _best([entry.updated])


def _best(times: Iterable[datetime | None]) -> datetime | None:
    """Return the first plausible time or, if that has no zone, a later one of the same day that has."""
    plausible = (time for time in times if time and _is_plausible(time))
    first = next(plausible, None)
    if first is None or first.tzinfo:
        return first
    return next((time for time in plausible if time.tzinfo and abs(time - in_utc(first)) < SAME_DAY), first)


def _is_plausible(time: datetime) -> bool:
    moment = in_utc(time)
    if not EARLIEST <= moment <= datetime.now(UTC) + CLOCK_SLACK:
        return False
    # The first day of Unix time means "not set".
    return abs(moment.timestamp()) > _DAY_SECONDS


def _stated(meta: Metadata, names: Sequence[str], languages: tuple[str, ...]) -> Iterator[datetime | None]:
    return (read_time(text, languages) for text in map(meta.first, names) if text)


def _shown(page: Surroundings) -> datetime | None:
    """Away from the headline a date is likely today's or another story's, unless it is marked as this one's."""
    languages = (*filter(None, page.languages), "en")
    marked = (page.root.find(path) for path in (".//*[@itemprop='datePublished']", ".//time[@pubdate]"))
    if time := _best(_time_of(element, languages) for element in marked if element is not None):
        return time
    lines = [block for block in page.near_headline if block is not page.headline and len(block.text) < _DATELINE_CHARS]
    lines = _by_distance(lines, page.headline)
    stamped = _earliest([(block, _stamps(block, languages)) for block in lines])
    found = _DATE_IN_PATH.search(page.url)
    in_path = _best([read_time("-".join(found.groups()))]) if found else None
    if stamped and not (in_path and in_utc(stamped) - in_utc(in_path) > SAME_DAY):
        return stamped
    written = _earliest([(block, _dates_in(block, languages)) for block in lines])
    if in_path and not (written and abs(in_utc(written) - in_utc(in_path)) < SAME_DAY):
        return in_path
    return written or _only_stamp(page.root, languages)


def _by_distance(lines: list[Block], headline: Block | None) -> list[Block]:
    """The site's own head may show today's date, so lines above the headline count as further off."""
    if headline is None:
        return lines
    offsets = {line: line.index - headline.index for line in lines}
    return sorted(lines, key=lambda line: offsets[line] if offsets[line] > 0 else -_ABOVE_WEIGHT * offsets[line])


def _earliest(lines: list[tuple[Block, list[datetime]]]) -> datetime | None:
    """Of the times in the first line that has any, and beside it, the earliest is that of publication."""
    first = next((block for block, times in lines if times), None)
    if first is None:
        return None
    beside = (times for block, times in lines if abs(block.index - first.index) <= _NEIGHBOURS)
    return min((time for times in beside for time in times), key=in_utc)


def _stamps(block: Block, languages: tuple[str, ...]) -> list[datetime]:
    if block.box.block_count > _MAX_DATELINE_BLOCKS:
        return []
    times = (_time_of(stamp, languages) for stamp in block.box.element.iter("time"))
    return [time for time in times if time and _is_plausible(time)]


def _time_of(element: Element, languages: tuple[str, ...]) -> datetime | None:
    return read_time(element.get("datetime") or element.get("content") or element.text or "", languages)


def _dates_in(block: Block, languages: tuple[str, ...]) -> list[datetime]:
    text = block.text
    found = list(_SHOWN_DATE.finditer(text))
    is_told = block.is_sentence and len(_SHOWN_DATE.sub("", text).split()) > _MAX_WORDS_IN_SENTENCE
    if not found or block.box.tag in ("h1", "h2", "h3") or (is_told and not re.search(r"\d:\d\d", text)):
        return []
    ends = [*(date.start() for date in found[1:]), len(text)]
    times = (
        read_time(text[date.start() : end], languages) or read_time(date[0], languages)
        for date, end in zip(found, ends, strict=True)
    )
    return [time for time in times if time and _is_plausible(time)]


def _only_stamp(root: Element, languages: tuple[str, ...]) -> datetime | None:
    """A page that marks no other times than one or two means its own."""
    stamps = root.findall(".//time")
    if len(stamps) > _MAX_STAMPS_ON_PAGE or any(
        next(stamp.iterancestors("a", "aside"), None) is not None for stamp in stamps
    ):
        return None
    times = (_time_of(stamp, languages) for stamp in stamps)
    return min((time for time in times if time and _is_plausible(time)), key=in_utc, default=None)
