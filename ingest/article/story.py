"""Which blocks are the story: the main container of prose, and the other parts that belong with it."""

from collections import defaultdict
from collections.abc import Iterator

from ingest.article import roles
from ingest.article.blocks import HEADINGS, Block, Box, total_size
from ingest.article.endnotes import without_endnotes
from ingest.article.folds import folded_parts, without_switch
from ingest.article.inserts import without_inserts
from ingest.article.layout import Layout, ancestry
from ingest.article.metadata import Metadata
from ingest.article.next_story import next_story_start
from ingest.article.prose import Containers, group_prose, main_container, weight

Style = tuple[str, str]
"""A box's tag and first class."""

_NEWS_FLASH_BLOCKS = 20

# The metadata's copy of the story. It is used when it is this many times as long as the main container's prose.
_STATED_TEXT_RATIO = 1.3
_MAX_STATED_CHARS = 50_000
_MAX_COMPARED_PARAGRAPHS = 300
_COMPARED_CHARS = slice(10, 60)
_MIN_STATED_PARAGRAPHS = 3

# A run of paragraphs in another style must outweigh these.
_RUN_ABOVE_WEIGHT = 250
_RUN_BELOW_WEIGHT = 400
_RUN_BELOW_SHARE_OF_MAIN = 0.25


class _MaxSteps:
    """How far up from the main container a box may be that also holds another part of the story."""

    # Parts with the style of the story's paragraphs and of their parents. A class is better evidence than a tag.
    TWO_CLASSES = 6
    ONE_CLASS = 4
    NO_CLASS = 2
    # Parts with less in common.
    PARAGRAPH_CLASS_ONLY = 2
    NAMED_STORY = 4
    RUN = 1


def find_story(layout: Layout, meta: Metadata) -> list[Block]:
    if (next_story := next_story_start(layout)) is not None:
        layout.end_at(next_story)
    containers = group_prose(layout)
    main = main_container(layout, containers)
    if main is None:
        return _news_flash(layout)
    layout.trust(main)
    folded = folded_parts(layout, main, containers[main])
    layout.trust(*folded)
    parts = [main, *folded, *_other_parts(layout, main, containers), *_stated_ends(layout, containers[main], meta.text)]
    start, end = min(box.start for box in parts), min(max(box.end for box in parts), layout.end)
    headline = layout.headline
    if headline and start <= headline.index < end:
        if _is_mostly_below(headline, containers[main]):
            start = headline.index + 1
    elif start and len(parts) > 1 and layout.blocks[start - 1].box.tag in HEADINGS:
        start -= 1  # The heading of the first part.
    story = without_inserts(layout, layout.blocks[start:end]) or _news_flash(layout)
    return without_endnotes(layout, without_switch(story, folded), meta)


def _is_mostly_below(headline: Block, prose: list[Block]) -> bool:
    above = total_size(block for block in prose if block.index < headline.index)
    return above < total_size(prose) / 2


def _news_flash(layout: Layout) -> list[Block]:
    """A news flash may have no paragraph long enough to count as prose."""
    start = layout.headline.index + 1 if layout.headline else 0
    nearby = layout.blocks[start : start + _NEWS_FLASH_BLOCKS]
    return without_inserts(layout, [block for block in nearby if block.box.tag == "p" or block.is_sentence])


def _stated_ends(layout: Layout, main_prose: list[Block], stated_text: str) -> list[Box]:
    """The first and last paragraphs of the page that are also in the metadata's copy of the story."""
    if not stated_text or len(stated_text) < _STATED_TEXT_RATIO * sum(len(block.text) for block in main_prose):
        return []
    start = layout.headline.index if layout.headline else main_prose[0].index
    stated_text = stated_text[:_MAX_STATED_CHARS]
    later = [block for block in layout.prose if block.index > start and block.box.tag == "p"]
    found = [
        block.box
        for block in later[:_MAX_COMPARED_PARAGRAPHS]
        if not layout.role(block.box) & roles.ASIDE and block.text[_COMPARED_CHARS] in stated_text
    ]
    return [found[0], found[-1]] if len(found) >= _MIN_STATED_PARAGRAPHS else []


def _other_parts(layout: Layout, main: Box, containers: Containers) -> Iterator[Box]:
    """Other parts of the same story, which advertisements, pictures or the updates of a live blog have cut apart."""
    headline = layout.headline
    steps_up = {box: steps for steps, box in enumerate(ancestry(main))}
    article = next((box for box in steps_up if box.tag == "article" and box.holds(headline)), None)
    story_box = _named_story_box(layout, steps_up)
    others = {
        container: prose
        for container, prose in containers.items()
        if container is not main and (not article or article.holds(prose[0]))
    }
    if not others:
        return
    paragraphs = [b.box for b in containers[main] if b.box.tag != "li" and not layout.role(b.box) & roles.ASIDE]
    story_stylings = set(map(_style_with_parent, paragraphs))
    story_styles = {style for style, _ in story_stylings}
    runs_above, runs_below = defaultdict(list), defaultdict(list)
    for container, prose in others.items():
        steps = next(steps_up[box] for box in ancestry(container) if box in steps_up)
        adjacent = steps <= _MaxSteps.RUN
        for block in prose:
            if (headline and block.index <= headline.index) or layout.role(block.box) & roles.ASIDE:
                continue
            style, parent_style = styling = _style_with_parent(block.box)
            tag, class_name = style
            same_style = style in story_styles
            near_with_class = class_name and steps <= _MaxSteps.PARAGRAPH_CLASS_ONLY
            if styling in story_stylings and steps <= _max_steps(style, parent_style):
                yield block.box if container in steps_up else container
            elif same_style and (near_with_class or (story_box and story_box.holds(block))):
                yield block.box
            elif block.index < main.start:
                if same_style and headline and adjacent and container in steps_up and block.is_sentence:
                    yield block.box  # The story starts in the box around its main part.
                elif same_style and (headline or adjacent):
                    runs_above[styling].append(block)
            elif (same_style or tag == "p") and (article or adjacent):
                runs_below[styling].append(block)
    # A long run of paragraphs in another style belongs if it is in the story's own element, or on the way to it.
    for run in runs_above.values():
        yield from _ends_if_long(run, _RUN_ABOVE_WEIGHT)
    for run in runs_below.values():
        yield from _ends_if_long(run, max(_RUN_BELOW_WEIGHT, _RUN_BELOW_SHARE_OF_MAIN * weight(containers[main])))


def _named_story_box(layout: Layout, steps_up: dict[Box, int]) -> Box | None:
    """The nearest box around the main container that is named as the story's body, unless it has the headline too."""
    for box, steps in steps_up.items():
        if steps <= _MaxSteps.NAMED_STORY and box.role & roles.STORY:
            return None if box.holds(layout.headline) else box
    return None


def _max_steps(style: Style, parent_style: Style) -> int:
    (_, class_name), (_, parent_class_name) = style, parent_style
    if class_name and parent_class_name:
        return _MaxSteps.TWO_CLASSES
    if class_name or parent_class_name:
        return _MaxSteps.ONE_CLASS
    return _MaxSteps.NO_CLASS


def _ends_if_long(run: list[Block], needed_weight: float) -> list[Box]:
    return [run[0].box, run[-1].box] if len(run) > 1 and weight(run) > needed_weight else []


def _style_with_parent(box: Box) -> tuple[Style, Style]:
    """Paragraphs of one story have the same style, and so have the boxes around them."""
    return box.style, (box.parent or box).style
