"""Pages that say "not found" with the status 200."""

import re

from ingest.article import roles, wording
from ingest.article.agreement import agrees
from ingest.article.blocks import total_size
from ingest.article.notices.cues import Cues
from ingest.article.reading import Reading
from ingest.article.title_text import SEPARATOR

_MAX_HEADING_WORDS = 8
_BLOCKS_AFTER_HEADLINE = 4
_MAX_SENTENCE_CHARS = 300
_MAX_BARE_NOTICE_SIZE = 400

_CODE = re.compile(r"(?<![\w.,])(?:404|410)(?![\w]|[.,]\d)")
_STATUS_TAGS = ("prerender-status-code", "status", "http-status", "next-error")
_ERROR_ADDRESS = re.compile(r"/(?:404|(?:page-?)?not-?found)(?:\.\w+|/)?$")
_STORY_404 = re.compile(r"//[^/]+/.+[/=-]404(?!\d)")
"""A site that numbers its stories has one of this number too."""
_ERROR_CLASS = re.compile(r"(?<![^\s_-])(?:error-?404|page-?404|not-?found)(?![^\s_-])")


def says_not_found(reading: Reading, asked_url: str) -> bool:
    """Asked only of a page with little text."""
    headline = reading.layout.headline
    headings = {reading.title, headline.text if headline else "", *SEPARATOR.split(reading.meta.first("title"))[::2]}
    headings = {heading[:_MAX_SENTENCE_CHARS].lower().strip(" .!?…") for heading in headings}
    if any(map(wording.NOT_FOUND.fullmatch, headings)) or _is_marked_as_error(reading, asked_url):
        return True
    if reading.is_announced:
        return False
    start = headline.index if headline else reading.story[0].index if reading.story else 0
    opening = reading.layout.blocks[max(start - 1, 0) : start + _BLOCKS_AFTER_HEADLINE]
    opening = [block for block in opening if not reading.layout.role(block.box) & (roles.CONSENT | roles.CLUTTER)]
    lines = [block.text[:_MAX_SENTENCE_CHARS] for block in opening if not block.linked or block.is_sentence]
    has_code = any(_is_error_code(line.lower()) for line in (*headings, *lines))
    if reading.meta.declares_article and not has_code:
        return False
    cues = Cues("\n".join([*headings, *lines]))
    ideas = cues.of("missing")
    if "for_now" in ideas and not has_code:
        return False  # A notice of maintenance is known by other evidence, and is waited out for longer.
    speaks_to_reader = cues.has("you") + cues.has("we") + len(ideas & {"apology", "advice", "error"})
    if any(map(_says_page_is_missing, lines)) and speaks_to_reader >= 2:
        return True
    if _only_points_elsewhere(reading, cues, ideas):
        return True
    short_headings = (heading for heading in headings if heading.count(" ") < _MAX_HEADING_WORDS)
    return has_code or (speaks_to_reader > 0 and any(map(_says_page_is_missing, short_headings)))


def _only_points_elsewhere(reading: Reading, cues: Cues, ideas: set[str]) -> bool:
    """A line or two that tell the reader of a lack, send them to the home page or the search, and report nothing."""
    if total_size(reading.story) > _MAX_BARE_NOTICE_SIZE or not (
        cues.has("you") or cues.has("we") or "apology" in ideas
    ):
        return False
    has_lack = "gone" in ideas or "negation" in ideas
    return has_lack and "advice" in ideas and not agrees(reading.title, " ".join(b.text for b in reading.story))


def _is_marked_as_error(reading: Reading, asked_url: str) -> bool:
    meta, body = reading.meta, reading.root.find("body")
    if any(meta.first(name).startswith(("404", "410", "not-found")) for name in _STATUS_TAGS):
        return True
    if body is not None and _ERROR_CLASS.search(body.get("class", "")):
        return True
    if _STORY_404.search(asked_url):
        return False
    addresses = (reading.url, meta.first("canonical", "og:url"))
    return not reading.is_vouched_for and any(_ERROR_ADDRESS.search(address) for address in addresses)


def _is_error_code(line: str) -> bool:
    """In "404 homes flooded" it is a number like any other."""
    if not _CODE.search(line):
        return False
    rest = _CODE.sub("", line)
    if not any(map(str.isalnum, rest)):
        return True
    is_set_off = re.match(r"\d+ ?[-–—:|!] ", line) is not None
    return line.count(" ") < _MAX_HEADING_WORDS and (is_set_off or Cues(rest).has("error", "missing"))


def _says_page_is_missing(line: str) -> bool:
    ideas = Cues(line).of("missing")
    return "page" in ideas and ("gone" in ideas or {"negation", "found"} <= ideas)
