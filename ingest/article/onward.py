"""Where a page sends its reader: on to the story, by a meta refresh, or to the story's next page."""

import re
from dataclasses import replace
from html import unescape
from itertools import islice
from typing import NamedTuple

from w3lib.html import get_meta_refresh

from ingest.article import scan
from ingest.article.evidence import NOTICE_SIZE
from ingest.article.model import Article
from ingest.article.title_text import text_key
from ingest.web.page import Page
from ingest.web.urls import url_key, web_link

MAX_PAGES = 10
MAX_REFRESH_SECONDS = 30
"""A page that waits longer is meant to be read."""
MAX_REFRESH_BYTES = 100_000
_MAX_LINKS = 5
_MAX_TAG_BYTES = 2000

_REL_NEXT = re.compile(rb"""(?:(?<=rel=)|(?<=rel=["'])|(?<=nofollow ))next\b""")
_HREF = re.compile(rb"""\shref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?)\b")
# What is added to an address for a later page: /2, -2, /page/2, ?side=2.
_PAGE_MARK = re.compile(r"(?:[/_,.?&-](?:[^\W\d_]{1,12}[=/_-]?)?)(\d\d?)")


class Refresh(NamedTuple):
    url: str
    seconds: float


def refresh_of(page: Page) -> Refresh | None:
    """For a page that holds no story. Scripts are not run, so a refresh in `noscript` counts."""
    if len(page.body) > MAX_REFRESH_BYTES:
        return None
    seconds, url = get_meta_refresh(page.body.decode(errors="replace"), page.url, ignore_tags=("script",))
    if url is None or seconds is None or seconds > MAX_REFRESH_SECONDS or url_key(url) == url_key(page.url):
        return None
    return Refresh(url, seconds)


def next_page_of(markup: bytes, url: str) -> str:
    """Return the link marked `next` if its address is this one's with the next number. Blogs so mark the next post."""
    for found in islice(scan.matches(_REL_NEXT, [b"next"], markup, 0, len(markup)), _MAX_LINKS) if url else ():
        start = markup.rfind(b"<", max(0, found.start() - _MAX_TAG_BYTES), found.start())
        end = markup.find(b">", found.end(), found.end() + _MAX_TAG_BYTES)
        if start >= 0 and end >= 0 and (href := _HREF.search(markup, start, end)):
            link = web_link(unescape(b"".join(href.groups(b"")).decode(errors="replace")), url)
            if link and _is_page_after(link, url):
                return link.partition("#")[0]
    return ""


def _is_page_after(link: str, url: str) -> bool:
    own, other = _bare(url), _bare(link)
    if "comment" in other and "comment" not in own:
        return False
    own_stems = {*_readings(own), (own, 1)}
    return any((stem, number - 1) in own_stems for stem, number in _readings(other))


def _bare(url: str) -> str:
    return _EXTENSION.sub("", url_key(url)).lower()


def _readings(key: str) -> list[tuple[str, int]]:
    """Return each way to read an address as a story's with a page number: the story's address, and the number."""
    marks = (_PAGE_MARK.match(key, at) for at in range(len(key)))
    return [
        (re.sub(r"^([^?]*)&", r"\1?", key[: mark.start()] + key[mark.end() :]), int(mark[1]))
        for mark in marks
        if mark and not key[mark.end() : mark.end() + 1].isalnum()
    ]


def continues(first: Article, later: Article, url: str) -> bool:
    """Say whether the page at `url` is of the same story: by its title, its canonical link, its date or its address."""
    if text_key(later.title).startswith(text_key(first.title)) or url_key(later.url) == url_key(first.url):
        return True
    if first.dated_itself or later.dated_itself:
        return later.published == first.published
    extends_address = any(stem == _bare(first.url) for stem, _ in _readings(_bare(url)))
    return extends_address and len(later.text) >= NOTICE_SIZE


def joined(story: Article, later: Article) -> Article:
    """Return the story with a later page's paragraphs. Those that each page repeats stand once."""
    known = {story.title, *story.text.split("\n\n")}
    more = [paragraph for paragraph in later.text.split("\n\n") if paragraph and paragraph not in known]
    next_page = later.next_page if more else ""
    return replace(
        story, body="\n\n".join([story.body, *more]), next_page=next_page, partial=later.partial and bool(more)
    )
