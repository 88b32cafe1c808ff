"""A page as a flat list of text blocks, each knowing the boxes around it. All later steps read this, not the tree."""

from collections.abc import Iterable
from itertools import pairwise

from lxml import etree

from ingest.article import roles
from ingest.article.markup import MAX_DEPTH, Element, too_deep
from ingest.text.clean import one_line

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))

# Shares of a block's text, for `Block.linked` and `Block.bold`.
HALF_LINKED = 0.5
MOSTLY_LINKED = 0.6
NEARLY_ALL_LINKED = 0.8
ALL_LINKED = 0.9
ALL_BOLD = 0.9

_MIN_MENU_ITEMS = 3
_MAX_WORDS_PER_MENU_LINK = 3
_LONG_WORD_CHARS = 12
"""Words this long on average are whole headlines, in a script without spaces."""
_UNCLOSED_ANCHOR_CHILDREN = 10
_MIN_KICKER_CHARS = 3
_MIN_FOLDED_CHARS = 60
_LINE_BREAK = "\u2028"

_UNREAD = """head script style svg template noscript iframe object video audio canvas map select textarea button nav
    footer figcaption rt rp""".split()  # noqa: SIM905
_INLINE = frozenset(
    """a span b strong i em u s font small big sub sup abbr acronym cite code q mark time label ins del bdi bdo kbd tt
    var dfn nobr wbr ruby rb data strike samp embed source""".split()  # noqa: SIM905
)
_STANDARD_BLOCKS = HEADINGS | frozenset(
    "p div li ul ol dl dt dd table tr section article header footer aside blockquote figure pre hr center".split()  # noqa: SIM905
)
CUT_MARKS = ("…", "...", "…]", "...]", "…)", "...)")
SENTENCE_ENDS = (*'.!?…"”“’»«。！？」।؟۔', "…]", ".]", "…)", ".)", ".'")


class Box:
    """An element that starts a new line. It holds the blocks from `start` up to `end`."""

    __slots__ = ("_role", "element", "end", "parent", "start", "tag")

    def __init__(self, element: Element, tag: str, parent: Box | None, start: int) -> None:
        self.element, self.tag, self.parent = element, tag, parent
        self.start = self.end = start
        self._role = -1

    @property
    def role(self) -> int:
        if self._role < 0:
            self._role = roles.role_of(self.element, self.tag)
        return self._role

    @property
    def style(self) -> tuple[str, str]:
        """The tag and the first class."""
        return self.tag, self.element.get("class", "").strip().partition(" ")[0]

    @property
    def block_count(self) -> int:
        return self.end - self.start

    def holds(self, block: Block | None) -> bool:
        return block is not None and self.start <= block.index < self.end

    def contains(self, *tags: str) -> bool:
        return next(self.element.iter(*tags), None) is not None


class Block:
    """A paragraph, heading or list item. `linked` and `bold` are shares of its text."""

    __slots__ = ("bold", "box", "index", "linked", "size", "text")

    def __init__(self, text: str, box: Box, index: int, linked: float, bold: float) -> None:
        self.text, self.box, self.index = text, box, index
        self.linked, self.bold = linked, bold
        self.size = len(text) if text.isascii() else size_of(text)

    @property
    def is_sentence(self) -> bool:
        return self.text.endswith(SENTENCE_ENDS)

    @property
    def is_in_italics(self) -> bool:
        element = self.box.element
        if len(element) != 1 or element.text:
            return False
        return element[0].tag in ("em", "i") and not (element[0].tail or "").strip()


def size_of(text: str) -> int:
    """Length in characters, where one of Chinese, Japanese or Korean counts as the two or three letters it is worth."""
    ending = text[-6:]  # Enough to reach past closing punctuation.
    is_cjk = not ending.isascii() and "\u3000" <= max(ending) <= "\ud7ff"
    return len(text) * 5 // 2 if is_cjk else len(text)


def total_size(blocks: Iterable[Block]) -> int:
    return sum(block.size for block in blocks)


def read_blocks(root: Element) -> list[Block]:
    """Strips the tree of what is never read, so take the metadata first."""
    etree.strip_elements(root, *_UNREAD, with_tail=False)
    reader = _Reader()
    reader.read_box(root, "html", parent=None, link=False, bold=False, depth=0)
    return reader.blocks


class _Reader:
    __slots__ = ("blocks", "bold", "in_list", "linked", "parts")

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.parts: list[str] = []
        self.linked = self.bold = 0
        self.in_list = False

    def read_box(self, element: Element, tag: str, parent: Box | None, link: bool, bold: bool, depth: int) -> None:
        box = Box(element, tag, parent, len(self.blocks))
        self.read(element, box, link, bold, depth)
        if self.parts:
            self.flush(box)
        box.end = len(self.blocks)

    def read(self, element: Element, box: Box, link: bool, bold: bool, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise too_deep()
        parts, blocks = self.parts, self.blocks
        if (text := element.text) and (parts or not text.isspace()):
            self.add(text, link, bold)
        for child in element[:]:  # A list is quicker to make than an iterator.
            tag: str = child.tag  # type: ignore[assignment]
            tail = child.tail
            if tag in _STANDARD_BLOCKS:
                if parts:
                    self.flush(box)
                if tag == "ul":
                    self.read_list(child, box, link, bold, depth + 1)
                elif len(child):
                    inner = Box(child, tag, box, len(blocks))  # As `read_box`, less a call for most elements.
                    self.read(child, inner, link, bold, depth + 1)
                    if parts:
                        self.flush(inner)
                    inner.end = len(blocks)
                elif (text := child.text) and not text.isspace():
                    self.read_line(text, Box(child, tag, box, len(blocks)), link, bold)
            elif tag == "a":
                if len(child):
                    self.read(child, box, link or _leads_away(child), bold, depth + 1)
                elif (text := child.text) and (parts or not text.isspace()):
                    self.add(text, link or _leads_away(child), bold)
            elif tag == "br":
                self.break_line(box)
            elif tag != "picture" and (len(child) or child.text):
                self.read_other(child, tag, box, link, bold, depth + 1)
            if tail and (parts or not tail.isspace()):
                self.add(tail, link, bold)

    def read_line(self, text: str, box: Box, link: bool, bold: bool) -> None:
        """A short cut for the commonest box, which holds text and nothing else."""
        self.blocks.append(Block(one_line(text), box, box.start, link, bold))
        box.end += 1

    def read_list(self, element: Element, parent: Box, link: bool, bold: bool, depth: int) -> None:
        """Menus are most of a page's elements, so a list of short links is taken whole, as one link."""
        if not self.in_list and (words := _menu_words(element)):
            self.add(" ".join(words[:2]), link=True, bold=False)
            self.flush(parent)
            return
        outer, self.in_list = self.in_list, True
        self.read_box(element, "ul", parent, link, bold, depth)
        self.in_list = outer

    def read_other(self, element: Element, tag: str, box: Box, link: bool, bold: bool, depth: int) -> None:
        """Inline elements, table cells and custom elements, any of which may stand as a block of its own."""
        if tag in ("td", "th"):
            inline = next(element.iter("p", "div", "br", "table"), None) is None
            if inline and self.parts:
                self.parts.append(" ")
        elif link and tag in _INLINE:
            if self.parts and box.tag not in HEADINGS and roles.role_of(element, tag) & roles.HIDDEN:
                return
            inline = True
        else:
            role = roles.role_of(element, tag)
            if role & roles.HIDDEN and tag in _INLINE and box.tag not in HEADINGS:
                if not _is_folded_end(element, role):
                    return
                if self.parts and self.parts[-1].strip() in CUT_MARKS:
                    self.parts.pop()
            in_sentence = bool(self.parts or (element.tail or "").strip()) or box.tag in HEADINGS
            inline = in_sentence or (tag in _INLINE and not role)
            if role & roles.CAPTION and box.tag not in HEADINGS:
                inline = False
        if inline:
            self.read(element, box, link, bold or tag in ("b", "strong"), depth)
        else:
            if self.parts:
                self.flush(box)
            self.read_box(element, tag, box, link, bold, depth)

    def add(self, text: str, link: bool, bold: bool) -> None:
        self.parts.append(text)
        if link:
            self.linked += len(text.strip())
        if bold:
            self.bold += len(text.strip())

    def break_line(self, box: Box) -> None:
        """A line break parts paragraphs when it is doubled, or follows a whole sentence or a line in bold."""
        if not self.parts:
            return
        last_parts = "".join(self.parts[-3:])
        words = last_parts.rstrip()
        doubled = _LINE_BREAK in last_parts[len(words) :]
        after_bold_line = len(self.parts) <= 2 and self.bold >= len(words.strip())
        if box.tag not in HEADINGS and (doubled or after_bold_line or words.endswith(SENTENCE_ENDS)):
            self.flush(box)
        else:
            self.parts.append(_LINE_BREAK)

    def flush(self, box: Box) -> None:
        parts = self.parts
        spaced = _space_after_kicker(parts) if len(parts) > 1 and box.tag in HEADINGS else parts
        text = one_line("".join(spaced))
        if text:
            self.blocks.append(Block(text, box, len(self.blocks), self.linked / len(text), self.bold / len(text)))
        parts.clear()
        self.linked = self.bold = 0


def _menu_words(element: Element) -> list[str]:
    """The words of a list of short links, and none for any other list."""
    if len(element) < _MIN_MENU_ITEMS or next(element.iter("p", "h1", "h2", "h3"), None) is not None:
        return []
    words = etree.tostring(element, method="text", encoding="unicode", with_tail=False).split()
    links = len(list(element.iter("a")))
    if len(words) > _MAX_WORDS_PER_MENU_LINK * links:
        return []
    return words if sum(map(len, words)) < _LONG_WORD_CHARS * len(words) else []


def _is_folded_end(element: Element, role: int) -> bool:
    """Whether a hidden piece of a paragraph is its end, which a button reveals."""
    if not roles.may_be_folded(role):
        return False
    text = "".join(element.itertext()).rstrip()
    return not (element.tail or "").strip() and len(text) >= _MIN_FOLDED_CHARS and text.endswith(SENTENCE_ENDS)


def _space_after_kicker(parts: list[str]) -> list[str]:
    """A kicker and its headline are often two spans that only the style sheet sets apart."""
    return [f" {part}" if part[0].isupper() and _is_kicker(before) else part for before, part in pairwise(["", *parts])]


def _is_kicker(part: str) -> bool:
    return len(part) >= _MIN_KICKER_CHARS and (part[-1].isalnum() or part[-1] == ":")


def _leads_away(anchor: Element) -> bool:
    target = anchor.get("href")
    if target is None or len(anchor) >= _UNCLOSED_ANCHOR_CHILDREN:
        return False
    # A bare "#" is a link that a script follows; any other fragment is a place on this page.
    return target[:1] != "#" or target == "#"
