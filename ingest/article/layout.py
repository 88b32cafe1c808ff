"""Which parts of a page are set aside from the story, by their names and by their shape."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from ingest.article import roles
from ingest.article.blocks import HEADINGS, MOSTLY_LINKED, NEARLY_ALL_LINKED, Block, Box, total_size
from ingest.article.markup import Element

MIN_PROSE = 40
"""The size from which a block counts as evidence of a story."""

# A box that its names do not set aside is judged by its shape, if it is within these bounds.
_MAX_TEASER_BLOCKS = 12
_TEASER_LINK_SIZE = 20
_BLURB_SIZE = 400
_MAX_FORM_BLOCKS = 6
_FORM_SIZE = 800
_MAX_CAPTION_BLOCKS = 3
_CAPTION_SIZE = 450
_UNNAMED_CAPTION_SIZE = 250

_HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#:]+)")
_TEXT_TAGS = HEADINGS | {"p", "li", "blockquote", "ul", "ol", "tr"}


def is_prose(block: Block) -> bool:
    return block.size >= MIN_PROSE and block.linked < MOSTLY_LINKED and block.box.tag not in HEADINGS


def ancestry(box: Box | None) -> Iterator[Box]:
    while box:
        yield box
        box = box.parent


class Layout:
    """The blocks of one page, with what has been learnt about their boxes."""

    def __init__(self, blocks: Sequence[Block], headline: Block | None, site: str = "") -> None:
        self.blocks, self.headline, self.site = blocks, headline, site
        self.end = len(blocks)
        """Where the page's own story ends at the latest."""
        flags = [is_prose(block) for block in blocks]
        self.prose = [block for block, flag in zip(blocks, flags, strict=True) if flag]
        self._prose_before = [0, *accumulate(flags)]
        self._trusted: set[Box] = set()
        self._trusted_classes: set[str | None] = set()
        self._set_aside: dict[Box, int] = {}
        self._roles: dict[Box, int] = {}
        if headline:
            self.trust(headline.box)

    def trust(self, *boxes: Box) -> None:
        """Whatever the boxes around the headline or the story are called, they and their like are not clutter."""
        if not boxes:
            return
        for outer in chain.from_iterable(map(ancestry, boxes)):
            if outer.role & roles.CONSENT and not outer.holds(self.headline):
                continue
            self._trusted.add(outer)
            if outer.role & roles.CLUTTER and not outer.holds(self.headline):
                self._trusted_classes.add(outer.element.get("class") or "-")
        self._roles = dict.fromkeys(self._trusted, 0) | self._set_aside

    def set_aside(self, blocks: Sequence[Block], role: int) -> None:
        self._set_aside.update((block.box, role) for block in blocks)
        self._roles.update(self._set_aside)
        self.prose = [block for block in self.prose if block.box not in self._set_aside]

    def end_at(self, index: int) -> None:
        self.end = index
        self.prose = [block for block in self.prose if block.index < index]

    def prose_in(self, box: Box) -> int:
        return self._prose_before[box.end] - self._prose_before[box.start]

    def prose_in_range(self, start: int, end: int) -> int:
        return self._prose_before[end] - self._prose_before[start]

    def leads_off_site(self, block: Block) -> bool:
        """Whether the block's link goes to another site, as a teaser's seldom does."""
        element = block.box.element
        link = next(chain(element.iter("a"), element.iterancestors("a")), None)
        address = "" if link is None else link.get("href", "")
        return bool(_HOST.match(address)) and not _is_on_site(address, self.site)

    def role(self, box: Box) -> int:
        """The roles of a box and of all the untrusted boxes around it."""
        role = self._roles.get(box)
        if role is None:
            role = self.role(box.parent) if box.parent else 0
            own = box.role
            if own & roles.CLUTTER and box.element.get("class") in self._trusted_classes:
                own &= ~roles.CLUTTER
            count = box.end - box.start
            is_paragraph = count == 1 and box.tag in _TEXT_TAGS
            if box.tag == "figure" and box.contains("table", "blockquote", "pre"):
                own &= ~roles.CAPTION
            elif not (is_paragraph or (role | own) & roles.ASIDE) and count <= _MAX_TEASER_BLOCKS:
                own |= self._role_by_shape(box)
            self._roles[box] = role = role | own
        return role

    def _role_by_shape(self, box: Box) -> int:
        count = box.block_count
        if count > 1 and self._is_teaser(box):
            return roles.CLUTTER
        if box.tag in _TEXT_TAGS or box.role & (roles.STORY | roles.LEAD) or count > _MAX_FORM_BLOCKS:
            return 0
        size = total_size(self.blocks[box.start : box.end])
        if count <= _MAX_CAPTION_BLOCKS and self._is_caption(box, size):
            return roles.CAPTION
        if size < _FORM_SIZE and (box.tag == "form" or box.contains("input")):
            return roles.CLUTTER
        return 0

    def _is_caption(self, box: Box, size: int) -> bool:
        if size >= _CAPTION_SIZE or self.prose_in(box) > 1:
            return False
        if box.role & roles.PICTURE:
            return True
        # Text that runs in the same box as a picture is a paragraph with a picture in it.
        if self.blocks[box.start].box is box:
            return False
        return size < _UNNAMED_CAPTION_SIZE and box.contains("img") and not box.contains("blockquote")

    def _is_teaser(self, box: Box) -> bool:
        """A small box of links to elsewhere, with at most a heading and a blurb of its own."""
        if self.prose_in(box) > 1:
            return False
        inside = self.blocks[box.start : box.end]
        link = next(filter(_is_teaser_link, inside), None)
        if link is None:
            return self._is_one_of_cards(box)
        blurb = next(filter(is_prose, inside), None)
        if blurb is None:
            return True
        headed = link.box.tag in HEADINGS or link.box.role & roles.HEADLINE
        listed = box.tag in ("li", "article") or box.role & roles.TEASER
        return blurb.size < _BLURB_SIZE and link.index < blurb.index and bool(headed or listed)

    def _is_one_of_cards(self, box: Box) -> bool:
        """A heading and a blurb, with a link on the picture or a button, beside others that are built alike."""
        if box.tag in _TEXT_TAGS - {"li"} or self.blocks[box.start].box.tag not in HEADINGS or not self.prose_in(box):
            return False
        inside = self.blocks[box.start : box.end]
        if total_size(inside) > _BLURB_SIZE or any(block.linked for block in inside if is_prose(block)):
            return False
        targets = {link.get("href", "") for link in box.element.iter("a")}
        if len(targets) != 1 or not _is_on_site(targets.pop(), self.site):
            return False
        beside = (box.element.getprevious(), box.element.getnext())
        return any(other is not None and _is_built_like(other, box.element) for other in beside)


def _is_teaser_link(block: Block) -> bool:
    return block.linked > NEARLY_ALL_LINKED and (block.size > _TEASER_LINK_SIZE or block.box.tag in HEADINGS)


def _is_on_site(address: str, site: str) -> bool:
    """With the site unknown, any address may be on it."""
    if host := _HOST.match(address):
        return host[1].endswith(site) or site.endswith(host[1])
    return address.startswith("/")


def _is_built_like(one: Element, other: Element) -> bool:
    return one.tag == other.tag and [child.tag for child in one] == [child.tag for child in other]
