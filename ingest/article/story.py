"""Which blocks are the story: find the box where prose gathers, add its like, and leave out what is set into it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ingest.article import roles
from ingest.article.blocks import HEADINGS, Block, Box

MIN_PROSE = 40
"""The size from which a block counts as evidence of a story."""

_LISTS = frozenset(("ul", "ol", "dl", "li", "blockquote", "p", "tr", "tbody", "table"))
_NEVER_STORY = roles.COMMENTS | roles.CONSENT


@dataclass(frozen=True, slots=True)
class Story:
    blocks: list[Block]
    box: Box | None = None

    @property
    def size(self) -> int:
        return sum(block.size for block in self.blocks)


def is_prose(block: Block) -> bool:
    return block.size >= MIN_PROSE and block.linked < 0.6 and block.box.tag not in HEADINGS


def ancestry(box: Box | None) -> Iterator[Box]:
    while box:
        yield box
        box = box.parent


class Layout:
    """The blocks of one page, with what has been learnt about their boxes."""

    def __init__(self, blocks: Sequence[Block], headline: Block | None) -> None:
        self.blocks, self.headline = blocks, headline
        flags = [is_prose(block) for block in blocks]
        self.prose = [block for block, flag in zip(blocks, flags, strict=True) if flag]
        self._prose_before = [0, *accumulate(flags)]
        self._roles: dict[Box, int] = {}
        self.trust(headline.box if headline else None)

    def trust(self, box: Box | None) -> None:
        """Whatever the boxes around the headline or the story are called, they are not clutter."""
        self._roles = {outer: 0 for outer, role in self._roles.items() if not role} | dict.fromkeys(ancestry(box), 0)

    def prose_in(self, box: Box) -> int:
        return self._prose_before[box.end] - self._prose_before[box.start]

    def role(self, box: Box) -> int:
        """The roles of a box and of all the untrusted boxes around it."""
        role = self._roles.get(box)
        if role is None:
            role = box.role | (self.role(box.parent) if box.parent else 0)
            if self._is_teaser(box):
                role |= roles.CLUTTER
            if box.tag == "figure" and next(box.element.iter("table", "blockquote", "pre"), None) is not None:
                role &= ~roles.CAPTION
            self._roles[box] = role
        return role

    def _is_teaser(self, box: Box) -> bool:
        """A small box of links to elsewhere, with at most a heading and a blurb of its own."""
        if not 2 <= box.end - box.start <= 12 or self.prose_in(box) > 1:
            return False
        inside = self.blocks[box.start : box.end]
        links = [block for block in inside if block.linked > 0.8 and block.size > 20]
        if not links:
            return False
        blurb = next(filter(is_prose, inside), None)
        if blurb is None:
            return True
        return (
            blurb.size < 400
            and links[0].index < blurb.index
            and bool(links[0].box.tag in HEADINGS or box.tag in ("li", "article") or links[0].box.role & roles.HEADLINE)
        )


def find_story(layout: Layout) -> Story:
    homes = _homes(layout)
    if not homes:
        return Story([])
    scores = _score(layout, homes)
    core = max(scores, key=scores.__getitem__)
    if not scores[core]:
        return Story([])
    layout.trust(core)
    members = [core, *_kin(layout, core, homes)]
    start, end = min(box.start for box in members), max(box.end for box in members)
    outer = next(box for box in ancestry(core) if box.start <= start and end <= box.end)
    if layout.headline and start <= layout.headline.index < end:
        before = sum(block.size for block in homes[core] if block.index < layout.headline.index)
        if 2 * before < sum(block.size for block in homes[core]):
            start = layout.headline.index + 1
    return Story(keep_story(layout, layout.blocks[start:end]), outer)


def _homes(layout: Layout) -> dict[Box, list[Block]]:
    """Each piece of prose under the nearest box that holds more, looking past lists, quotations and wrappers."""
    homes = defaultdict(list)
    for block in layout.prose:
        box = block.box
        while box.parent and (box.tag in _LISTS or layout.prose_in(box) < 2):
            if box.holds(layout.headline) or (box.role & roles.STORY and box.end - box.start > 1 and block.size > 300):
                break
            box = box.parent
        homes[box].append(block)
    return homes


def _score(layout: Layout, homes: dict[Box, list[Block]]) -> dict[Box, float]:
    headline = layout.headline
    scores: dict[Box, float] = {}
    passed = 0
    for home, members in homes.items():
        role = layout.role(home)
        own = [block for block in members if not layout.role(block.box) & ~role & roles.ASIDE]
        size = sum(_weight(block) for block in own)
        score = float(size)
        if role & _NEVER_STORY:
            score *= 0.1 * bool(role & roles.STORY and not role & roles.CONSENT)
        elif role & roles.ASIDE:
            score *= 0.5 if home.role & roles.STORY and not home.role & roles.ASIDE else 0.2
        if role & roles.STORY or home.role & roles.STORY:
            score *= 1.5
        if headline:
            if home.end <= headline.index:
                score *= 0.3
            else:
                # A story starts soon after its headline; prose beyond much other prose is likely another story.
                score *= max(0.3, 1 / (1 + passed / 2000))
                passed += 0 if role & roles.ASIDE else size
        scores[home] = score
    return scores


def _weight(block: Block) -> float:
    return (block.size * (1 - block.linked) - MIN_PROSE / 4) * (0.5 if block.box.tag == "li" else 1)


def _kin(layout: Layout, core: Box, homes: dict[Box, list[Block]]) -> Iterator[Box]:
    """Other parts of the same story, which advertisements or pictures have cut apart."""
    limit = next((box for box in ancestry(core) if box.tag == "article" and box.holds(layout.headline)), None)
    shapes = {_shape(block.box) for block in homes[core] if block.box.tag != "li"}
    dress = {(block.box.tag, block.box.element.get("class")) for block in homes[core]}
    near = core.parent
    while near and near.parent and layout.prose_in(near) == layout.prose_in(core):
        near = near.parent
    for home, members in homes.items():
        if home is core or (limit and not limit.start <= home.start <= home.end <= limit.end):
            continue
        for block in members:
            if layout.role(block.box) & roles.ASIDE or (layout.headline and block.index <= layout.headline.index):
                continue
            box = block.box
            if _shape(box) in shapes and _close(core, box):
                yield home if home.depth >= core.depth else box
            elif near and near.holds(block) and box.tag == "p" and (box.tag, box.element.get("class")) in dress:
                if (home is near and (box.parent is near or near.role & roles.STORY) and len(members) > 1) or near.role & roles.STORY:
                    yield box


def _shape(box: Box) -> tuple[object, ...]:
    """Paragraphs of one story are dressed alike, and so are the boxes around them."""
    parent = box.parent or box
    return box.tag, _first_class(box), parent.tag, _first_class(parent), box.depth


def _first_class(box: Box) -> str:
    return box.element.get("class", "").strip().partition(" ")[0]


def _close(core: Box, box: Box) -> bool:
    shared = next(outer for outer in ancestry(core) if outer.start <= box.start and box.end <= outer.end)
    named = _first_class(box) or _first_class(box.parent or box)
    return core.depth - shared.depth <= (4 if named else 2)


def keep_story(layout: Layout, blocks: Sequence[Block]) -> list[Block]:
    """Drop what is set into a story: clutter, links to other stories, and the headings of both."""
    kept: list[Block] = []
    for block in blocks:
        if block is layout.headline:
            continue
        if layout.role(block.box) & roles.ASIDE:
            continue
        if _is_link(block):
            while kept and kept[-1].index == block.index - 1 and _is_label(kept[-1]) and _lists_links(layout, block):
                kept.pop()
            continue
        kept.append(block)
    while kept and _is_label(kept[-1]) and len(kept) > 1:
        kept.pop()
    return kept


def _is_link(block: Block) -> bool:
    if block.linked < 0.5:
        return False
    if block.linked > 0.9:
        return not (block.size > 120 and block.text.endswith("."))
    # "Read more: <headline>" has a label and no full stop; a sentence that is mostly links has the reverse.
    return not block.text.endswith((".", '"', "”", "。")) or ":" in block.text[:25]


def _is_label(block: Block) -> bool:
    if block.box.tag in HEADINGS:
        return True
    return block.size < MIN_PROSE and block.box.tag not in ("li", "tr") and block.text[-1] not in '.!?…。"”“»'


def _lists_links(layout: Layout, first: Block) -> bool:
    following = layout.blocks[first.index + 1 : first.index + 2]
    return first.box.tag == "li" or not following or _is_link(following[0]) or layout.blocks[first.index - 1].size < 25
