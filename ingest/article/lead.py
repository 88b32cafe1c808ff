"""The lead: the summary that stands between the headline and the story, or else the story's first paragraph."""

from collections.abc import Sequence

from ingest.article import roles
from ingest.article.blocks import HEADINGS, Block
from ingest.article.layout import Layout, ancestry, is_prose
from ingest.article.story import is_credit
from ingest.article.title import squash

MAX_LEAD_SIZE = 1200
_REACH = 40
_MATCH_CHARS = 40


def find_lead(layout: Layout, story: list[Block], title: str, descriptions: Sequence[str]) -> list[Block]:
    """`descriptions` are the summaries in the metadata and the feed. They point to a block, but are never the lead."""
    opening = [block for block in story if is_prose(block) or (block.is_sentence and block.box.tag == "p")][:2]
    opening = opening or story[:1]
    if not opening:
        return []
    first, headline = opening[0], layout.headline
    if headline and headline.index < first.index:
        start = headline.index + 1
        nearby = [*layout.blocks[start : min(start + _REACH, first.index)], *opening]
        nearby += [block for block in story[:4] if start + _REACH <= block.index < first.index]
    else:
        nearby = [*layout.blocks[max(first.index - 10, 0) : first.index], *opening]
    keys = [key for key in {squash(text[:300]) for text in descriptions} if len(key) >= 15]
    title_key = squash(title)
    best, best_score = first, 0.0
    for block in nearby:
        if not 15 <= block.size <= MAX_LEAD_SIZE or block.linked > 0.6 or block is headline:
            continue
        key = squash(block.text[:300])
        if title_key and title_key in key and len(key) < len(title_key) + 10:
            continue
        score = _score(layout, block, first, any(_same_start(key, other) for other in keys))
        if score > best_score:
            best, best_score = block, score
    return _with_rest(layout, best, story)


def _same_start(key: str, other: str) -> bool:
    return len(key) >= 15 and (other[:_MATCH_CHARS] in key or key[:_MATCH_CHARS] in other)


def _own_role(layout: Layout, block: Block) -> int:
    """The roles of the small boxes around a block, as opposed to those of the page's regions."""
    role = 0
    for box in ancestry(block.box):
        if box.end - box.start > 5 or box.holds(layout.headline):
            break
        role |= box.role
    return role


def _score(layout: Layout, block: Block, first: Block, described: bool) -> float:
    own, around = _own_role(layout, block), layout.role(block.box)
    marked = bool(own & (roles.LEAD | roles.TEASER))
    if around & (roles.CAPTION | roles.CONSENT | roles.COMMENTS) and not (described and marked):
        return 0
    score = 3.0 * described + 2.5 * marked
    if around & roles.ASIDE:
        score -= 2.5 if block.box.role & roles.LEAD == 0 else 1
    if block.index > first.index:
        return score - 3
    if block is first:
        return min(score, 2.9) + 0.5 if not marked else score + 0.5
    follows = layout.headline is not None and block.index - layout.headline.index == 1
    sentence = block.is_sentence and (block.size >= 60 or (follows and block.box.tag == "p"))
    heading = block.box.tag in HEADINGS or block.bold > 0.9
    if not (described or marked or sentence or (heading and (follows or block.size >= 60))):
        return 0
    if not described and not block.is_sentence and block.size < 100 and is_credit(block):
        return 0
    return score + 1 + 1.5 * follows + 1.2 * heading + 0.5 * sentence - 1.5 * (block.size < 30)


def _with_rest(layout: Layout, lead: Block, story: list[Block]) -> list[Block]:
    """A summary may run to several paragraphs or points."""
    found = [lead]
    # Decks come in a stack of lines that are dressed alike.
    for block in layout.blocks[lead.index + 1 : lead.index + 4]:
        alike = block.box.tag == lead.box.tag and block.box.parent is lead.box.parent and block.bold == lead.bold
        if lead.is_sentence or block.is_sentence or not alike or block.linked or not 25 <= block.size <= 150:
            break
        found.append(block)
    for box in ancestry(lead.box):
        if box.end - box.start > 5 or box.holds(layout.headline) or box.holds(story[-1]):
            break
        if box.role & roles.LEAD or (box is lead.box and box.tag == "p" and lead.bold > 0.9):
            inside = layout.blocks[box.start : box.end]
            found = [
                b for b in inside if b is lead or (b.size >= 25 and b.linked < 0.6 and not b.box.role & roles.ASIDE)
            ]
            break
    return found if sum(block.size for block in found) <= MAX_LEAD_SIZE else [lead]
