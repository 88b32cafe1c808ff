"""Which blocks are the story: find the box where prose gathers, add its like, and leave out what is set into it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ingest.article import roles, wording
from ingest.article.blocks import HEADINGS, Block, Box
from ingest.article.layout import MIN_PROSE, Layout, ancestry, is_prose

Homes = dict[Box, list[Block]]

_MAX_STATED = 50_000
_LISTS = frozenset(("ul", "ol", "dl", "li", "blockquote", "p", "tr", "tbody", "table"))


def find_story(layout: Layout, stated_text: str) -> list[Block]:
    """`stated_text` is the story as the metadata has it, if it does."""
    homes = _homes(layout)
    scores = _score(layout, homes)
    core = max(scores, key=scores.__getitem__, default=None)
    headline = layout.headline
    if core is None or scores[core] <= 0:
        return _few_words(layout)
    layout.trust(core)
    for home in _misnamed(layout, core, homes):
        layout.trust(home)
    members = [core, *_kin(layout, core, homes), *_vouched_for(layout, homes[core], stated_text)]
    start, end = min(box.start for box in members), max(box.end for box in members)
    if headline and start <= headline.index < end:
        before = sum(block.size for block in homes[core] if block.index < headline.index)
        if 2 * before < sum(block.size for block in homes[core]):
            start = headline.index + 1
    elif start and len(members) > 1 and layout.blocks[start - 1].box.tag in HEADINGS:
        start -= 1  # The heading of the first part.
    return keep_story(layout, layout.blocks[start:end]) or _few_words(layout)


def _few_words(layout: Layout) -> list[Block]:
    """A news flash may have no paragraph long enough to count as prose."""
    start = layout.headline.index + 1 if layout.headline else 0
    nearby = layout.blocks[start : start + 20]
    return keep_story(layout, [block for block in nearby if block.box.tag == "p" or block.is_sentence])


def _homes(layout: Layout) -> Homes:
    """Each piece of prose under the nearest box that holds more, looking past lists, quotations and wrappers."""
    homes = defaultdict(list)
    for block in layout.prose:
        box = block.box
        while box.parent and (box.tag in _LISTS or layout.prose_in(box) < 2):
            if box.holds(layout.headline) or box.tag == "main":
                break
            if box.tag not in _LISTS and (box.role & roles.STORY or box.tag == "article") and block.size > 300:
                break
            box = box.parent
        homes[box].append(block)
    return homes


def _score(layout: Layout, homes: Homes) -> dict[Box, float]:
    headline = layout.headline
    scores: dict[Box, float] = {}
    passed = 0.0
    for home, members in homes.items():
        role = layout.role(home)
        if role & roles.CONSENT or (role & roles.COMMENTS and not role & roles.STORY):
            continue
        score = size = _weight(block for block in members if not layout.role(block.box) & ~role & roles.ASIDE)
        if role & roles.COMMENTS:
            score *= 0.1
        elif role & roles.ASIDE:
            score *= 0.5 if home.role & roles.STORY and not home.role & roles.ASIDE else 0.2
        if (role | home.role) & roles.STORY:
            score *= 1.5
        if headline and home.end <= headline.index:
            score *= 0.3
        elif headline:
            # A story starts soon after its headline; prose beyond much other prose is likely another story.
            score *= max(0.3, 1 / (1 + passed / 2000))
            passed += 0 if role & roles.ASIDE else size
            article = _article_around(headline.box)
            if article and not article.holds(members[0]) and layout.prose_in(article) > 1:
                score *= 0.4
        scores[home] = score
    return scores


def _weight(blocks: Iterable[Block]) -> float:
    return sum((b.size * (1 - b.linked) - MIN_PROSE / 4) * (0.5 if b.box.tag == "li" else 1) for b in blocks)


def _article_around(box: Box) -> Box | None:
    return next((outer for outer in ancestry(box) if outer.tag == "article"), None)


def _misnamed(layout: Layout, core: Box, homes: Homes) -> list[Box]:
    """The rest of a story may be folded away beside its start, in a box that is hidden or called "read more"."""
    dresses = {_dress(block.box) for block in homes[core]}
    around = core.parent if core.parent and not core.holds(layout.headline) else core
    found = []
    for home, members in homes.items():
        folded = layout.role(home) & roles.ASIDE in (roles.HIDDEN, roles.CLUTTER)
        if folded and home.tag != "aside" and around.holds(members[0]) and len(members) > 3:
            alike = [block for block in members if block.box.parent is home and _dress(block.box) in dresses]
            if len(alike) > 3 and _weight(alike) > 1000 and members[0].index > homes[core][0].index:
                found.append(home)
    return found[:3]


def _vouched_for(layout: Layout, core: list[Block], stated_text: str) -> list[Box]:
    """The first and last paragraphs of the page that are also in the metadata's copy of the story."""
    if len(stated_text) < 1.3 * sum(len(block.text) for block in core):
        return []
    start = layout.headline.index if layout.headline else core[0].index
    stated_text = stated_text[:_MAX_STATED]
    later = [block for block in layout.prose if block.index > start and block.box.tag == "p"][:300]
    found = [b.box for b in later if not layout.role(b.box) & roles.ASIDE and b.text[10:60] in stated_text]
    return [found[0], found[-1]] if len(found) > 2 else []


def _kin(layout: Layout, core: Box, homes: Homes) -> Iterator[Box]:
    """Other parts of the same story, which advertisements, pictures or the updates of a live blog have cut apart."""
    headline = layout.headline
    line = {box: steps for steps, box in enumerate(ancestry(core))}
    article = next((box for box in line if box.tag == "article" and box.holds(headline)), None)
    named = next((box for box, steps in line.items() if steps < 5 and box.role & roles.STORY), None)
    paragraphs = [block for block in homes[core] if block.box.tag != "li" and not layout.role(block.box) & roles.ASIDE]
    shapes = {_shape(block.box) for block in paragraphs}
    dresses = {shape[:2] for shape in shapes}
    runs = defaultdict(list)
    for home, members in homes.items():
        if home is core or (article and not article.holds(members[0])):
            continue
        steps = line[next(box for box in ancestry(home) if box in line)]
        for block in members:
            if (headline and block.index <= headline.index) or layout.role(block.box) & roles.ASIDE:
                continue
            tag, name, _, outer_name = shape = _shape(block.box)
            alike = (tag, name) in dresses
            if shape in shapes and steps <= (6 if name and outer_name else 4 if name or outer_name else 2):
                yield block.box if home in line else home
            elif alike and ((name and steps <= 2) or (named and named.holds(block) and not named.holds(headline))):
                yield block.box
            elif block.index < core.start:
                if alike and (headline or steps <= 1):
                    runs[shape, True].append(block)
            elif (alike or tag == "p") and (article or steps <= 1):
                runs[shape, False].append(block)
    # A long run of paragraphs in another dress belongs if it is in the story's own element, or on the way to it.
    for (_, before), run in runs.items():
        if len(run) > 1 and _weight(run) > (250 if before else max(400, _weight(homes[core]) / 4)):
            yield from (run[0].box, run[-1].box)


def _dress(box: Box) -> tuple[str, str]:
    return box.tag, box.element.get("class", "").strip().partition(" ")[0]


def _shape(box: Box) -> tuple[str, str, str, str]:
    """Paragraphs of one story are dressed alike, and so are the boxes around them."""
    return *_dress(box), *_dress(box.parent or box)


def keep_story(layout: Layout, blocks: Sequence[Block]) -> list[Block]:
    """Drop what is set into a story: clutter, links to other stories, and the labels of both."""
    kept: list[Block] = []
    for block in blocks:
        if block is layout.headline or layout.role(block.box) & roles.ASIDE or _is_boilerplate(block):
            continue
        if not _is_link(block):
            kept.append(block)
        elif kept and kept[-1].index == block.index - 1 and _is_label(kept[-1]) and _starts_list(layout, block):
            kept.pop()
    while len(kept) > 1 and _is_label(kept[-1]) and any(map(is_prose, kept[-6:])):
        kept.pop()
    opening = next((at for at, block in enumerate(kept[:8]) if block.is_sentence or block.size > 100), 0)
    return [block for block in kept[:opening] if not is_credit(block)] + kept[opening:]


def _is_boilerplate(block: Block) -> bool:
    if block.size > 400:
        return False
    text = block.text.lower()
    if block.size <= 200 and wording.BOILERPLATE.match(text):
        return True
    return bool(wording.EMBED_NOTICE.match(text) or (block.linked and wording.PROMOTION.search(text)))


def _is_link(block: Block) -> bool:
    # "Read more: <headline>" has a label and no full stop; a sentence that is mostly links has the reverse.
    return block.linked > 0.9 or (block.linked > 0.6 and (not block.is_sentence or ":" in block.text[:25]))


def _is_label(block: Block) -> bool:
    if block.box.tag in HEADINGS:
        return True
    return block.size < MIN_PROSE and block.box.tag not in ("li", "tr") and not block.is_sentence


def is_credit(block: Block) -> bool:
    """A byline, date or kicker above the story."""
    if sum(map(str.isdigit, block.text)) >= 6 or block.text.lower().startswith("by "):
        return True
    return block.size < 25 and block.box.tag not in (*HEADINGS, "li", "tr") and block.bold < 0.9


def _starts_list(layout: Layout, link: Block) -> bool:
    following = layout.blocks[link.index + 1 : link.index + 2]
    return link.box.tag == "li" or not following or _is_link(following[0]) or layout.blocks[link.index - 1].size < 25
