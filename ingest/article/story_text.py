"""A page's own lead and paragraphs, from its markup or, where that leaves doubt, from a second opinion."""

from typing import NamedTuple

from ingest.article import roles
from ingest.article.agreement import agrees
from ingest.article.blocks import CUT_MARKS, Block
from ingest.article.layout import is_prose
from ingest.article.lead import find_lead
from ingest.article.notices.paywall import cut_at_paywall
from ingest.article.notices.walls import past_notice
from ingest.article.reading import Reading
from ingest.article.second_opinion import is_unsure, is_within, size_of_all, trafilaturas_story, unseen_story
from ingest.article.title_text import text_key
from ingest.web.page import Page

_STUB_SIZE = 1500
_OPENING_SIZE = 600
"""A larger text that ends in an ellipsis may well be meant to."""
_MIN_OPENING_PARAGRAPHS = 2


class StoryText(NamedTuple):
    lead: str
    paragraphs: list[str]
    partial: bool
    lead_opens_story: bool = False
    """The lead is the story's first paragraph, and no summary of its own."""


def find_text(page: Page, reading: Reading) -> StoryText:
    """Raises NotArticleError if the page is a wall or a list of other stories."""
    story, partial = cut_at_paywall(reading.layout, reading.story, reading.meta.locked)
    unsure = partial or is_unsure(reading, story)
    if unsure and (unseen := unseen_story(reading, story)):
        return _replaced(reading, story, unseen)
    if (beside_notice := past_notice(page, reading)) is not reading:
        reading = beside_notice
        story, partial = cut_at_paywall(reading.layout, reading.story, reading.meta.locked)
    if unsure and not partial and (other := trafilaturas_story(reading, story)):
        return _replaced(reading, story, other)
    lead = find_lead(reading.layout, story, reading.title, reading.descriptions)
    paragraphs = [block.text for block in story if block not in lead]
    partial = partial or (unsure and _is_cut_short(reading, [block.text for block in story]))
    return StoryText(" ".join(block.text for block in lead), paragraphs, partial, bool(lead) and lead[0] in story)


def _replaced(reading: Reading, story: list[Block], paragraphs: list[str]) -> StoryText:
    """Of what the markup shows, a summary stays, and so does an opening that the other text goes on from."""
    text = "\n".join(paragraphs)
    key = text_key(text)
    found = find_lead(reading.layout, story, reading.title, reading.descriptions)
    lead = " ".join(block.text for block in found if not is_within(block, key) and _is_summary(reading, block))
    shown = [block for block in story if is_prose(block)]
    is_opening = len(shown) >= _MIN_OPENING_PARAGRAPHS and not any(is_within(block, key) for block in shown)
    if is_opening and agrees(reading.title, "\n".join(block.text for block in shown)):
        paragraphs = [*(block.text for block in story), *paragraphs]
    is_stub = reading.meta.locked and size_of_all(paragraphs) < _STUB_SIZE
    return StoryText(lead, paragraphs, is_stub or _is_cut_short(reading, paragraphs))


def _is_summary(reading: Reading, block: Block) -> bool:
    is_named = any(box.role & roles.LEAD for box in (block.box, block.box.parent or block.box))
    return is_named or any(agrees(description, block.text) for description in reading.descriptions)


def _is_cut_short(reading: Reading, paragraphs: list[str]) -> bool:
    size = size_of_all(paragraphs)
    if not paragraphs or size >= _STUB_SIZE:
        return False
    ending = paragraphs[-1]
    if ending.endswith(CUT_MARKS) and (size < _OPENING_SIZE or ending.endswith(("]", ")"))):
        return True
    return reading.meta.counts_more_words_than(" ".join(paragraphs))
