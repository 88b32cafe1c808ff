"""A page's prose, grouped by the boxes that contain it, and the container that is likeliest to hold the story."""

from collections import defaultdict
from collections.abc import Iterable

from ingest.article import roles
from ingest.article.blocks import Block, Box
from ingest.article.layout import MIN_PROSE, Layout, ancestry

Containers = dict[Box, list[Block]]
"""Each container's pieces of prose, in the page's order."""

_WITHIN_TEXT = frozenset(("ul", "ol", "dl", "li", "blockquote", "p", "tr", "tbody", "table"))
_ONE_PARAGRAPH_STORY_SIZE = 300
_COST_PER_BLOCK = MIN_PROSE / 4
_HALVING_WEIGHT = 2000
"""So much other prose between the headline and a container halves its score."""


class _Factor:
    """What the weight of prose is multiplied by."""

    LIST_ITEM = 0.5
    IN_COMMENTS = 0.1
    SET_ASIDE = 0.2
    SET_ASIDE_BUT_NAMED_STORY = 0.5
    NAMED_STORY = 1.5
    ABOVE_HEADLINE = 0.3
    FARTHEST_BELOW_HEADLINE = 0.3
    OUTSIDE_ARTICLE = 0.4


def group_prose(layout: Layout) -> Containers:
    containers = defaultdict(list)
    for block in layout.prose:
        containers[_container_of(layout, block)].append(block)
    return containers


def main_container(layout: Layout, containers: Containers) -> Box | None:
    headline = layout.headline
    article = next((box for box in ancestry(headline.box) if box.tag == "article"), None) if headline else None
    best, best_score = None, 0.0
    weight_since_headline = 0.0
    for container, prose in containers.items():
        role = layout.role(container)
        if role & roles.CONSENT or (role & roles.COMMENTS and not role & roles.STORY):
            continue
        further_aside = roles.ASIDE & ~role
        own_weight = weight(block for block in prose if not layout.role(block.box) & further_aside)
        score = own_weight * _set_aside_factor(container, role)
        if (role | container.role) & roles.STORY:
            score *= _Factor.NAMED_STORY
        if headline and container.end <= headline.index:
            score *= _Factor.ABOVE_HEADLINE
        elif headline:
            # A story starts soon after its headline; prose beyond much other prose is likely another story.
            nearness = 1 / (1 + weight_since_headline / _HALVING_WEIGHT)
            score *= max(nearness, _Factor.FARTHEST_BELOW_HEADLINE)
            if not role & roles.ASIDE:
                weight_since_headline += own_weight
            if article and layout.prose_in(article) > 1 and not article.holds(prose[0]):
                score *= _Factor.OUTSIDE_ARTICLE
        if score > best_score:
            best, best_score = container, score
    return best


def weight(blocks: Iterable[Block]) -> float:
    """How much story the blocks amount to: their text outside links, with many short blocks worth less."""
    return sum(map(_block_weight, blocks))


def _block_weight(block: Block) -> float:
    size = block.size * (1 - block.linked) - _COST_PER_BLOCK
    return size * _Factor.LIST_ITEM if block.box.tag == "li" else size


def _container_of(layout: Layout, block: Block) -> Box:
    """The nearest box that holds more prose, looking past lists, quotations and wrappers."""
    box = block.box
    may_be_whole_story = block.size > _ONE_PARAGRAPH_STORY_SIZE
    while box.parent and (box.tag in _WITHIN_TEXT or layout.prose_in(box) <= 1):
        if box.holds(layout.headline) or box.tag == "main":
            break
        if may_be_whole_story and box.tag not in _WITHIN_TEXT and (box.role & roles.STORY or box.tag == "article"):
            break
        box = box.parent
    return box


def _set_aside_factor(container: Box, role: int) -> float:
    """`role` includes those of the boxes around the container."""
    if role & roles.COMMENTS:
        return _Factor.IN_COMMENTS
    if not role & roles.ASIDE:
        return 1
    if container.role & roles.STORY and not container.role & roles.ASIDE:
        return _Factor.SET_ASIDE_BUT_NAMED_STORY
    return _Factor.SET_ASIDE
