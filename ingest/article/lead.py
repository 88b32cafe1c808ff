"""The lead: the summary that stands between the headline and the story, or else the story's first paragraph."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from ingest.article import roles
from ingest.article.blocks import ALL_BOLD, HEADINGS, MOSTLY_LINKED, Block, Box, total_size
from ingest.article.inserts import is_credit
from ingest.article.layout import Layout, ancestry, is_prose
from ingest.article.title_text import text_key

MIN_LEAD_SIZE = 15
MAX_LEAD_SIZE = 1200

# Where a lead is looked for, in blocks.
_AFTER_HEADLINE = 40
_BEFORE_STORY = 10
_STORY_START = 4
_MAX_LEAD_BOX_BLOCKS = 5

# How a block is compared with the title and the descriptions, in characters.
_COMPARED_CHARS = 300
_MIN_KEY_CHARS = 15
_MATCH_CHARS = 40
_TITLE_SLACK_CHARS = 10

# Sizes of a block above the story: too small to say much, large enough for a summary, too large for a byline.
_FRAGMENT_SIZE = 30
_SUMMARY_SIZE = 60
_CREDIT_SIZE = 100

# A lead's further lines.
_MAX_MORE_LINES = 3
_MIN_LINE_SIZE = 25
_MAX_LINE_SIZE = 150


class _Points:
    """What speaks for and against a block as the lead."""

    DESCRIBED = 3.0
    MARKED = 2.5
    SET_ASIDE = -2.5
    SET_ASIDE_BUT_NAMED_LEAD = -1.0
    SECOND_PARAGRAPH = -3.0
    FIRST_PARAGRAPH = 0.5
    # Many descriptions only copy the first paragraph, so a marked summary above it must still win.
    MOST_FOR_UNMARKED_FIRST = 2.9
    ABOVE_STORY = 1.0
    FOLLOWS_HEADLINE = 1.5
    EMPHASISED = 1.2
    SENTENCE = 0.5
    FRAGMENT = -1.5


def find_lead(layout: Layout, story: list[Block], title: str, descriptions: Sequence[str]) -> list[Block]:
    """`descriptions` are the summaries in the metadata and the feed. They point to a block, but are never the lead."""
    opening = list(islice(filter(_is_paragraph, story), 2)) or story[:1]
    if not opening:
        return []
    first = opening[0]
    description_keys = {text_key(text[:_COMPARED_CHARS]) for text in descriptions}
    title_key = text_key(title)
    best, best_score = first, 0.0
    for block in _candidates(layout, story, opening):
        if not MIN_LEAD_SIZE <= block.size <= MAX_LEAD_SIZE or block.linked > MOSTLY_LINKED or block is layout.headline:
            continue
        key = text_key(block.text[:_COMPARED_CHARS])
        if _repeats_title(key, title_key):
            continue
        described = any(_same_start(key, other) for other in description_keys)
        score = _score(layout, block, first, described)
        if score > best_score:
            best, best_score = block, score
    return _whole_lead(layout, best, story)


def _is_paragraph(block: Block) -> bool:
    return is_prose(block) or (block.is_sentence and block.box.tag == "p")


def _candidates(layout: Layout, story: list[Block], opening: list[Block]) -> list[Block]:
    """The story's opening paragraphs and the blocks above them."""
    first, headline = opening[0].index, layout.headline
    if not headline or headline.index >= first:
        return [*layout.blocks[max(first - _BEFORE_STORY, 0) : first], *opening]
    start = headline.index + 1
    end = min(start + _AFTER_HEADLINE, first)
    far_from_headline = [block for block in story[:_STORY_START] if end <= block.index < first]
    return [*layout.blocks[start:end], *opening, *far_from_headline]


def _repeats_title(key: str, title_key: str) -> bool:
    return bool(title_key) and title_key in key and len(key) < len(title_key) + _TITLE_SLACK_CHARS


def _same_start(key: str, other: str) -> bool:
    if len(key) < _MIN_KEY_CHARS or len(other) < _MIN_KEY_CHARS:
        return False
    return other[:_MATCH_CHARS] in key or key[:_MATCH_CHARS] in other


def _small_boxes_around(layout: Layout, block: Block) -> Iterator[Box]:
    """A block's own boxes, as opposed to the page's regions."""
    for box in ancestry(block.box):
        if box.block_count > _MAX_LEAD_BOX_BLOCKS or box.holds(layout.headline):
            return
        yield box


def _score(layout: Layout, block: Block, first: Block, described: bool) -> float:
    """A block is `described` if a description starts like it, and marked if its boxes are named as a summary."""
    marked = any(box.role & (roles.LEAD | roles.TEASER) for box in _small_boxes_around(layout, block))
    role = layout.role(block.box)
    if role & (roles.CAPTION | roles.CONSENT | roles.COMMENTS) and not (described and marked):
        return 0
    score = _Points.DESCRIBED * described + _Points.MARKED * marked
    if role & roles.ASIDE:
        score += _Points.SET_ASIDE_BUT_NAMED_LEAD if block.box.role & roles.LEAD else _Points.SET_ASIDE
    if block.index > first.index:
        return score + _Points.SECOND_PARAGRAPH
    if block is first:
        if not marked:
            score = min(score, _Points.MOST_FOR_UNMARKED_FIRST)
        return score + _Points.FIRST_PARAGRAPH

    follows_headline = layout.headline is not None and block.index == layout.headline.index + 1
    long_enough = block.size >= _SUMMARY_SIZE
    sentence = block.is_sentence and (long_enough or (follows_headline and block.box.tag == "p"))
    emphasised = block.box.tag in HEADINGS or block.bold > ALL_BOLD
    looks_like_summary = sentence or (emphasised and (follows_headline or long_enough))
    if not (described or marked or looks_like_summary):
        return 0
    if not described and not block.is_sentence and block.size < _CREDIT_SIZE and is_credit(block):
        return 0
    return (
        score
        + _Points.ABOVE_STORY
        + _Points.FOLLOWS_HEADLINE * follows_headline
        + _Points.EMPHASISED * emphasised
        + _Points.SENTENCE * sentence
        + _Points.FRAGMENT * (block.size < _FRAGMENT_SIZE)
    )


def _whole_lead(layout: Layout, lead: Block, story: list[Block]) -> list[Block]:
    """A summary may run to several paragraphs or points."""
    if box := _summary_box(layout, lead, story):
        inside = layout.blocks[box.start : box.end]
        found = [block for block in inside if block is lead or _is_summary_text(block)]
    else:
        start = lead.index + 1
        following = layout.blocks[start : start + _MAX_MORE_LINES]
        found = [lead, *takewhile(lambda block: _is_further_line(block, lead), following)]
    return found if total_size(found) <= MAX_LEAD_SIZE else [lead]


def _summary_box(layout: Layout, lead: Block, story: list[Block]) -> Box | None:
    for box in _small_boxes_around(layout, lead):
        if box.holds(story[-1]):
            break
        bold_paragraph = box is lead.box and box.tag == "p" and lead.bold > ALL_BOLD
        if box.role & roles.LEAD or bold_paragraph:
            return box
    return None


def _is_summary_text(block: Block) -> bool:
    return block.size >= _MIN_LINE_SIZE and block.linked < MOSTLY_LINKED and not block.box.role & roles.ASIDE


def _is_further_line(block: Block, lead: Block) -> bool:
    """Some summaries are a stack of short lines in one style, with no full stops."""
    if lead.is_sentence or block.is_sentence or block.linked:
        return False
    same_style = block.box.tag == lead.box.tag and block.box.parent is lead.box.parent and block.bold == lead.bold
    return same_style and _MIN_LINE_SIZE <= block.size <= _MAX_LINE_SIZE
