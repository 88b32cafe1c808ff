"""Most pages mark where their story is. Parsing only that part and the metadata saves half of the work.

This only saves time: tags are found without regard to scripts and comments, and a page is read again, whole, unless
the part gives a story that fits the metadata.
"""

import re

from ingest.article import scan
from ingest.article.trim import trim, trim_head

_MIN_PARAGRAPHS = 3
_SLACK_ABOVE_HEADLINE = 3000
"""Bytes that are kept for a kicker and a date."""
_MAX_BYTES_AFTER_LOGO = 30_000
"""The first h1 may be the site's logo, and the story's element so far after it."""
_MAX_OPEN_BOXES = 20
_BYTES_TO_PAGE_LINKS = 15_000
_REGION_TAGS = {tag: re.compile(rb"<(/?)%s(?:\s[^<>]*+)?>" % tag) for tag in (b"article", b"main")}
_WANTED_OUTSIDE = re.compile(
    rb"""<(?:
        meta\s[^<>]*+>
      | link\s[^<>]{0,300}rel=.?canonical[^<>]*+>
      | script[^<>]{0,300}ld[+&] [^<]*+ (?>(?:<(?!/?script)[^<]*+)*) </script>
      | div\ hidden[\ ="]*id= | template\ id=[^<>]*+>\s*+<[ph]
    )""",
    re.VERBOSE,
)
_METADATA = (b"<meta", b"<link", b"<script")
_OUT_OF_PLACE = (b"<div hidden", b"<template id")


class StoryRegion:
    was_found = False
    is_story_element = False
    """The part is one element, and nothing after it waits to be moved into it."""
    onward = b""
    """Where a link to the story's next page may stand: the head, the part, and what follows it closely."""

    def cut(self, markup: bytes) -> bytes:
        head, body = trim_head(markup)
        region = _dated_region(markup, head, body) if b"<title" in head else None
        if region is None:
            return head + trim(markup[body:])
        trimmed, start, end = region
        self.was_found, self.is_story_element = True, end < len(markup)
        self.onward = head + markup[start : end + _BYTES_TO_PAGE_LINKS]
        return trimmed


def _dated_region(markup: bytes, head: bytes, body: int) -> tuple[bytes, int, int] | None:
    """The markup to parse and the part's bounds. A page with no stated date is needed whole, to find one."""
    headline = scan.find(markup, b"<h1", body)
    if headline < 0:
        return None
    span = _story_element(markup, body, headline)
    start, end = span or (max(markup.rfind(b"<div", body, max(headline - _SLACK_ABOVE_HEADLINE, 0)), body), len(markup))
    above = [found[0] for found in scan.matches(_WANTED_OUTSIDE, _METADATA, markup, body, start)]
    below = [found[0] for found in scan.matches(_WANTED_OUTSIDE, _METADATA + _OUT_OF_PLACE, markup, end, len(markup))]
    if any(tag.startswith(_OUT_OF_PLACE) for tag in below):
        return None
    metadata = b"".join((head, *above, *below))
    if not (_is_dated(metadata) or (span and _is_dated(markup[start:end]))):
        return None
    # With no element to go by, only the top of the page goes. The boxes that it opens still group the rest.
    still_open = 0 if span else scan.count(markup, b"<div", body, start) - scan.count(markup, b"</div", body, start)
    return metadata + b"<div>" * min(still_open, _MAX_OPEN_BOXES) + trim(markup[start:end]), start, end


def _is_dated(markup: bytes) -> bool:
    return scan.has(markup, b"article:published_time") or scan.has(markup, b"datePublished")


def _story_element(markup: bytes, body: int, headline: int) -> tuple[int, int] | None:
    """The outermost `article` that has an h1 and some paragraphs, or else such a `main`."""
    for name, tags in _REGION_TAGS.items():
        first = scan.find(markup, b"<" + name, body, headline + _MAX_BYTES_AFTER_LOGO)
        if first < 0:
            continue
        depth = start = 0
        for tag in scan.matches(tags, (b"<" + name, b"</" + name), markup, first, len(markup)):
            if not tag[1]:
                start = start if depth else tag.start()
                depth += 1
            elif depth == 1 and _holds_story(markup, start, tag.end()):
                return start, tag.end()
            elif depth == 1 and start <= headline < tag.end():
                break
            else:
                depth = max(depth - 1, 0)
    return None


def _holds_story(markup: bytes, start: int, end: int) -> bool:
    at = scan.find(markup, b"<h1", start, end)
    for _ in range(_MIN_PARAGRAPHS):
        at = scan.find(markup, b"</p>", at + 1, end) if at >= 0 else at
    return at >= 0
