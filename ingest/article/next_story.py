"""Another story that a page appends to its own, for readers who scroll on."""

from collections.abc import Sequence

from ingest.article import roles
from ingest.article.agreement import agrees
from ingest.article.blocks import HEADINGS, Block, Box
from ingest.article.layout import Layout, ancestry, is_prose

_MIN_PARAGRAPHS = 2
_MIN_HEADLINE_SIZE = 15
_CREDIT_BLOCKS = 3
_COMPARED_BLOCKS = 30
_MAX_CANDIDATES = 5


def next_story_start(layout: Layout) -> int | None:
    """The index of its headline. A subheading is not built like the page's headline, or shares the story's words."""
    headline = layout.headline
    if headline is None:
        return None
    paragraphs = candidates = 0
    seen_styles = set()
    for block in layout.blocks[headline.index + 1 :]:
        if block.box.tag not in HEADINGS:
            if paragraphs < _MIN_PARAGRAPHS and is_prose(block) and not layout.role(block.box) & roles.ASIDE:
                paragraphs += 1
            continue
        # The second of a series of headings is no more a headline than the first was.
        style = block.box.style
        is_first = style not in seen_styles
        seen_styles.add(style)
        if is_first and paragraphs == _MIN_PARAGRAPHS and block.size >= _MIN_HEADLINE_SIZE:
            if _is_next_headline(layout, headline, block):
                return block.index
            if (candidates := candidates + 1) == _MAX_CANDIDATES:
                break
    return None


def _is_next_headline(layout: Layout, headline: Block, heading: Block) -> bool:
    own, other = _largest_without(headline, heading), _largest_without(heading, headline)
    tag, class_name = headline.box.style
    same_heading = heading.box.style == (tag, class_name) and (tag == "h1" or bool(class_name))
    is_whole = layout.prose_in(other) >= _MIN_PARAGRAPHS and not layout.prose_in_range(other.start, heading.index)
    twins = is_whole and layout.prose_in(own) >= _MIN_PARAGRAPHS and own.style == other.style
    is_article = is_whole and any(box.tag == "article" and not box.holds(headline) for box in ancestry(heading.box))
    if not (same_heading or is_article or (twins and own.style[1])) or layout.role(heading.box) & roles.ASIDE:
        return False
    following = layout.blocks[heading.index : heading.index + _COMPARED_BLOCKS]
    is_credited = any(layout.role(block.box) & roles.BYLINE for block in following[1 : 1 + _CREDIT_BLOCKS])
    if same_heading and (is_credited or (twins and is_article)):
        return True
    if is_article and not (twins or same_heading) and _has_more_articles(other, heading):
        return False  # The updates of a live blog.
    if is_whole:
        following = following[: other.end - heading.index]
    before = layout.blocks[headline.index : heading.index]
    return not agrees(headline.text, _text(following)) and not agrees(heading.text, _text(before))


def _largest_without(block: Block, other: Block) -> Box:
    found = block.box
    for box in ancestry(block.box):
        if box.holds(other):
            break
        found = box
    return found


def _has_more_articles(box: Box, heading: Block) -> bool:
    around = box.parent or box
    return (
        sum(article.find(f".//{heading.box.tag}") is not None for article in around.element.iterfind(".//article")) > 1
    )


def _text(blocks: Sequence[Block]) -> str:
    return "\n".join(block.text for block in blocks)
