"""When an article was published and updated, from the most trustworthy evidence that there is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, time, timedelta

from ingest.article.blocks import Block
from ingest.article.markup import Element
from ingest.article.metadata import Metadata
from ingest.dates import parse_time
from ingest.feeds.entry import Entry

# A local time that is written as if it were UTC can be this far ahead.
CLOCK_SLACK = timedelta(hours=14)
EARLIEST = datetime(1800, 1, 1, tzinfo=UTC)
_DAY_SECONDS = 86400
_DATELINE_CHARS = 150
_MAX_DATELINE_BLOCKS = 10

_PUBLISHED = """article:published_time ld:datePublished datepublished og:article:published_time og:published_time
    article:published article.published published_time pubdate publishdate publish-date publish_date publication_date
    parsely-pub-date sailthru.date cxenseparse:publishtime cxenseparse:recs:publishtime dc.date.issued dcterms.issued
    citation_publication_date ld:dateCreated dcterms.created dc.date dcterms.date date""".split()  # noqa: SIM905
_UPDATED = """article:modified_time ld:dateModified datemodified og:updated_time article:modified article.updated
    dcterms.modified""".split()  # noqa: SIM905
_DATE_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?!\d)")
_SHOWN_DATE = re.compile(
    r"""\d{4}\ ?[-/.年년]\ ?\d\d?\ ?[-/.月월]\ ?\d\d?
    | \d\d?[-/.]\ ?\d\d?[-/.]\ ?\d{4} | \d\d\.\d\d\.\d\d\b
    | \d\d?(?:\.|st|nd|rd|th|er|\ de)?\ [^\W\d]{3,12}[.,]?\ (?:de\ )?\d{4}
    | [^\W\d]{3,12}\.?\ \d\d?(?:st|nd|rd|th)?,?\ \d{4}""",
    re.VERBOSE,
)


def find_times(
    meta: Metadata, root: Element, near_headline: Sequence[Block], url: str, entry: Entry | None
) -> tuple[datetime | None, datetime | None]:
    from_feed, feed_update = entry_times(entry) if entry else (None, None)
    updated = _first(_stated(meta, _UPDATED)) or feed_update
    published = _first(_stated(meta, _PUBLISHED))
    if published and from_feed and _is_only_the_day_of(published, from_feed):
        published = from_feed
    published = published or from_feed or _first(_shown(root, near_headline, url)) or updated
    if updated and published and updated < published:
        updated = None
    return published, updated


def _is_only_the_day_of(stated: datetime, exact: datetime) -> bool:
    return stated.time() == time() and abs(stated - exact) < timedelta(days=1)


def entry_times(entry: Entry) -> tuple[datetime | None, datetime | None]:
    return _first([entry.published]), _first([entry.updated])


def _first(moments: Iterable[datetime | None]) -> datetime | None:
    return next((moment for moment in moments if moment and _is_plausible(moment)), None)


def _is_plausible(moment: datetime) -> bool:
    if not EARLIEST <= moment <= datetime.now(UTC) + CLOCK_SLACK:
        return False
    # The first day of Unix time means "not set".
    return abs(moment.timestamp()) > _DAY_SECONDS


def _stated(meta: Metadata, names: Sequence[str]) -> Iterator[datetime | None]:
    return (parse_time(meta.first(name)) for name in names)


def _shown(root: Element, near_headline: Sequence[Block], url: str) -> Iterator[datetime | None]:
    """Away from the headline a date is likely today's or another story's, unless it is marked as this one's."""
    for element in root.iterfind(".//*[@itemprop='datePublished']"):
        yield parse_time(element.get("datetime") or element.get("content") or element.text or "")
        break
    short = [block for block in near_headline if len(block.text) < _DATELINE_CHARS]
    for block in short:
        if block.box.block_count > _MAX_DATELINE_BLOCKS:
            continue
        if (stamp := next(block.box.element.iter("time"), None)) is not None:
            yield parse_time(stamp.get("datetime", ""))
    if found := _DATE_IN_PATH.search(url):
        yield parse_time("-".join(found.groups()))
    for block in short:
        if found := _SHOWN_DATE.search(block.text):
            yield parse_time(block.text[found.start() :]) or parse_time(found[0])
