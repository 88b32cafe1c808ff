"""The headline: the block that shows the title on the page."""

from collections.abc import Sequence

from ingest.article import roles
from ingest.article.blocks import HALF_LINKED, HEADINGS, Block
from ingest.article.title_text import MAX_TITLE_CHARS, SEPARATOR, text_key, without_last_parts
from ingest.text.clean import clean_line

_MAX_CANDIDATES = 200
_MAX_H1_LINES = 3
_SECTION_NAME_SIZE = 15
"""An h1 no larger than this may only name the site or the section."""

# Likeness to a title in the metadata runs from 0 to 1.
_SOMEWHAT_ALIKE = 0.3
_ALIKE = 0.6


class _Points:
    """What is added to a block's likeness, and the totals that shorten the search."""

    H1 = 0.6
    SHORT_H1 = 0.2
    LINKED_H1 = -0.15
    UNSEEN_H1 = 0.05
    UNSEEN_H1_LIKENESS_SHARE = 0.6
    LINKED = -0.3
    NO_HEADING = -0.2
    NAMED_HEADLINE = 0.05
    HEADING_WITH_NO_METADATA = 0.1

    MARGIN_OVER_EARLIER = 0.02
    GOOD = 1.2
    CERTAIN = 1.55


def find_headline(blocks: Sequence[Block], titles: set[str], site_names: set[str]) -> Block | None:
    """`titles` are those that the metadata and the feed state."""
    first_h1 = next((block for block in blocks if block.box.tag == "h1"), None)
    if first_h1 and first_h1.text in titles and _score_h1(first_h1, likeness=1) > _Points.CERTAIN:
        return first_h1
    title_trigrams = [_trigrams(title) for title in titles]
    exact_texts = titles | {text for title in titles for text in without_last_parts(title)[:1]}
    exact_texts |= {max(SEPARATOR.split(title), key=len) for title in titles}
    best, best_score, seen = None, 0.0, 0
    for block in blocks:
        box = block.box
        is_h1 = box.tag == "h1" or (box.parent is not None and box.parent.tag == "h1")
        is_exact = block.text in exact_texts
        if not (is_h1 or is_exact):
            worth_comparing = box.tag in ("h2", "h3") and block.linked <= HALF_LINKED and best_score <= _Points.GOOD
            if not worth_comparing:
                continue
        if len(block.text) > MAX_TITLE_CHARS or text_key(block.text) in site_names:
            continue
        likeness = _likeness(block.text, title_trigrams)
        if is_h1:
            score = _score_h1(block, likeness)
        elif is_exact or likeness > _ALIKE:
            score = _score_other(block, likeness)
        else:
            score = 0.0 if titles else _Points.HEADING_WITH_NO_METADATA
        if score > best_score + _Points.MARGIN_OVER_EARLIER:
            best, best_score = block, score
        seen += 1
        if best_score > _Points.CERTAIN or seen > _MAX_CANDIDATES:
            break
    return best


def headline_text(blocks: Sequence[Block], headline: Block) -> str:
    """An h1 may hold the headline in several blocks."""
    box = headline.box
    if box.parent and box.parent.tag == "h1":
        box = box.parent
    lines = blocks[box.start : box.end] if box.tag == "h1" and box.block_count <= _MAX_H1_LINES else [headline]
    return clean_line(" ".join(line.text for line in lines))[:MAX_TITLE_CHARS]


def _score_h1(block: Block, likeness: float) -> float:
    if _is_unseen(block):
        return _Points.UNSEEN_H1_LIKENESS_SHARE * likeness + _Points.UNSEEN_H1
    plausible = block.size > _SECTION_NAME_SIZE or likeness > _SOMEWHAT_ALIKE
    score = likeness + (_Points.H1 if plausible else _Points.SHORT_H1)
    if block.linked > HALF_LINKED:
        score += _Points.LINKED_H1
    return score


def _score_other(block: Block, likeness: float) -> float:
    score = likeness
    if block.linked > HALF_LINKED:
        score += _Points.LINKED
    if block.box.tag not in HEADINGS and (block.box.parent or block.box).tag not in HEADINGS:
        score += _Points.NO_HEADING
    if block.box.role & roles.HEADLINE:
        score += _Points.NAMED_HEADLINE
    return score


def _is_unseen(block: Block) -> bool:
    """Some pages keep their h1 for search engines, hidden or as the last breadcrumb."""
    return "crumb" in block.box.element.get("class", "") or bool(block.box.role & (roles.HIDDEN | roles.CONSENT))


def _likeness(text: str, title_trigrams: list[set[str]]) -> float:
    """Dice's coefficient with the nearest title."""
    own = _trigrams(text)
    return max((2 * len(own & other) / (len(own) + len(other)) for other in title_trigrams), default=0.0)


def _trigrams(text: str) -> set[str]:
    key = text_key(text)
    return {key[at : at + 3] for at in range(max(len(key) - 2, 1))}
