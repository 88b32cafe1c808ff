"""Stories cut short by a paywall, and the sales text that follows them."""

import re
from typing import NamedTuple

from ingest.article import roles, wording
from ingest.article.blocks import CUT_MARKS, HEADINGS, NEARLY_ALL_LINKED, Block, Box, total_size
from ingest.article.layout import MIN_PROSE, Layout, ancestry
from ingest.article.notices.cues import Cues

# A story is a stub below these sizes: if the metadata says that it is locked, if an offer ends it, and if both.
_LOCKED_STUB_SIZE = 1000
_OFFER_STUB_SIZE = 1500
_LOCKED_OFFER_STUB_SIZE = 2500
_WHOLE_STORY_SIZE = 4000

# Where an offer to subscribe is looked for, and what it is like.
_LAST_BLOCKS = 4
_BLOCKS_AFTER = 4
_MAX_LINE_SIZE = 300
_MAX_OFFER_BLOCKS = 40
_MAX_OFFER_SIZE = 2000
_CONTINUATION_SIZE = 200
_STOCK_OPENING_CHARS = 40
_SLOGAN_SIZE = 100
_MIN_SIGNS = 3

_CURRENCY = r"(?:[$€£¥₹]|kr\b|kron|:-|,-|euro?\b|chf|fr\.|[nsd][oek]k\b|usd|zł|kč|ft\b|lei\b|tl\b|₽|руб|円|元|원)"
_PRICE = re.compile(rf"\d ?{_CURRENCY}|(?<![^\W\d]){_CURRENCY}\.? ?\d")
_SALES_ADDRESS = re.compile(
    r"subscri|(?<![a-z])abo(?![a-z])|abonn|abbona|suscri|assin|prenumer|checkout|paywall|offer|kj[oø]e?p|tilbud|tilaa"
)
_LOGIN_ADDRESS = re.compile(r"log+[-_]?in|sign[-_]?in|auth(?!or)|anmeld|connexion")
_SALES_SIGNS = frozenset(("subscription", "price", "sales_link", "paywall"))
_BARRIER_SIGNS = frozenset(("login", "read_on", "paywall"))


class _Offer(NamedTuple):
    blocks: list[Block]
    bars_reading: bool
    """A mere appeal, under a story that anyone may read, does not."""


def cut_at_paywall(layout: Layout, story: list[Block], locked: bool) -> tuple[list[Block], bool]:
    """The story without its sales text, and whether it is only a stub. `locked` is the metadata's word."""
    if not story:
        return story, locked
    if total_size(story) > _WHOLE_STORY_SIZE:
        return story, False
    offer = _find_offer(layout, story, locked)
    if offer is None:
        return story, locked and _is_stub(story, _LOCKED_STUB_SIZE)
    before = [block for block in story if block.index < offer.blocks[0].index]
    after = [block for block in story if block.index > offer.blocks[-1].index]
    # An offer that the story goes on after is an advertisement, not a wall.
    if _goes_on(before, [block for block in after if not _is_sales_line(block)]):
        return before + after, False
    if not (offer.bars_reading or locked):
        return before, False
    return before, _is_stub(before, _LOCKED_OFFER_STUB_SIZE if locked else _OFFER_STUB_SIZE)


def _goes_on(before: list[Block], paragraphs: list[Block]) -> bool:
    if before and paragraphs and paragraphs[0].box.parent is before[-1].box.parent:
        return True
    return total_size(paragraphs) > _CONTINUATION_SIZE


def _is_stub(blocks: list[Block], stub_size: int) -> bool:
    return total_size(blocks) < stub_size or blocks[-1].text.endswith(CUT_MARKS)


def _find_offer(layout: Layout, story: list[Block], locked: bool) -> _Offer | None:
    end = story[-1].index + 1
    if not _may_sell(layout, [*story[-_LAST_BLOCKS:], *layout.blocks[end : end + _BLOCKS_AFTER]], locked):
        return None
    start = story[-_MAX_OFFER_BLOCKS:][0].index
    near_end = [block for block in layout.blocks[start : end + _BLOCKS_AFTER] if block.size <= _MAX_LINE_SIZE]
    last_paragraphs = story[-_LAST_BLOCKS:][0].index
    judged = -1
    for block in near_end:
        if block.index <= judged or layout.role(block.box) & (roles.COMMENTS | roles.CONSENT):
            continue
        if _is_plain_paragraph(block, story) and block.index < last_paragraphs:
            continue
        box = _own_box(layout, block, story)
        lines = list(layout.blocks[box.start : box.end]) if box else _run_of_sales_lines(layout, block)
        if not lines:
            continue
        signs = _signs(layout, lines, box)
        is_stock = any(_is_stock_offer(line, locked) for line in lines)
        bars_reading = is_stock or not signs.isdisjoint(_BARRIER_SIGNS)
        if is_stock or (len(signs) + locked >= _MIN_SIGNS and signs & _SALES_SIGNS and "reader" in signs):
            if box and box.holds(story[0]) and box.holds(story[-1]) and len(signs) < _MIN_SIGNS:
                continue
            return _Offer(_with_heading(layout, lines), bars_reading)
        judged = lines[-1].index
    return None


def _is_plain_paragraph(block: Block, story: list[Block]) -> bool:
    return block.text.endswith(".") and block.size > _SLOGAN_SIZE and block.box.style == story[0].box.style


def _may_sell(layout: Layout, blocks: list[Block], locked: bool) -> bool:
    """A glance at the story's end, which spares most pages the search."""
    if locked or any(layout.role(block.box) & roles.PAYWALL for block in blocks):
        return True
    text = "\n".join(block.text for block in blocks if block.size <= _MAX_LINE_SIZE)
    cues = Cues(text)
    if cues.has("subscription", "offer") or cues.has("read_on", "offer"):
        return True
    return (cues.has("login", "offer") or cues.has("access", "offer")) and _PRICE.search(text.lower()) is not None


def _own_box(layout: Layout, block: Block, story: list[Block]) -> Box | None:
    """The largest box that starts with the block, if it is small and holds several lines, none of them the story's."""
    found = None
    for box in ancestry(block.box):
        if box.start != block.index or box.block_count > _MAX_OFFER_BLOCKS or box.holds(layout.headline):
            break
        found = box
    if found is None or found.block_count == 1:
        return None
    lines = layout.blocks[found.start : found.end]
    others = [line for line in lines if not _is_sales_line(line)]
    if found.holds(story[0]) or found.role & roles.STORY:
        allowed = 0
    elif found.role & roles.PAYWALL:
        allowed = len(lines) // 2
    else:
        allowed = 1 + len(lines) // 4
    return found if len(others) <= allowed and total_size(lines) <= _MAX_OFFER_SIZE else None


def _run_of_sales_lines(layout: Layout, first: Block) -> list[Block]:
    """An offer with no box of its own starts at a line that has one of its ideas."""
    if not _has_sales_idea(first):
        return []
    run = [first]
    for block in layout.blocks[first.index + 1 : first.index + _MAX_OFFER_BLOCKS]:
        if not _is_sales_line(block) or not (first.box.parent or first.box).holds(block):
            break
        run.append(block)
    return run


def _with_heading(layout: Layout, lines: list[Block]) -> list[Block]:
    above = layout.blocks[max(lines[0].index - 1, 0)]
    return [above, *lines] if above.box.tag in HEADINGS and above is not layout.headline else lines


def _is_sales_line(block: Block) -> bool:
    if block.size < MIN_PROSE or block.box.tag in HEADINGS or block.box.tag == "li":
        return True
    return _has_sales_idea(block)


def _has_sales_idea(block: Block) -> bool:
    """A paragraph of news may have one idea by chance, such as a price. It seldom speaks to the reader too."""
    if block.size > _MAX_LINE_SIZE:
        return False
    text = block.text.lower()
    cues = Cues(block.text)
    ideas = len(cues.of("offer")) + bool(_PRICE.search(text))
    if not ideas:
        return _is_stock_offer(block, locked=True)
    is_slogan = block.size < MIN_PROSE or not block.is_sentence or text.endswith(("?", "!")) or block.linked > 0
    return ideas > 1 or is_slogan or cues.has("you") or cues.has("we") or _is_stock_offer(block, locked=True)


def _signs(layout: Layout, lines: list[Block], box: Box | None) -> set[str]:
    text = "\n".join(line.text for line in lines)
    cues = Cues(text)
    signs = cues.of("offer")
    if "this_story" in signs and any(map(_reserves_story, lines)):
        signs.add("read_on")
    elements = [box.element] if box else [line.box.element for line in lines if line.box.block_count == 1]
    links = [link for element in elements for link in element.iter("a", "form")]
    addresses = " ".join(link.get("href") or link.get("action") or "" for link in links).lower()
    sales_link, login_link = _SALES_ADDRESS.search(addresses), _LOGIN_ADDRESS.search(addresses)
    is_named = any(layout.role(line.box) & roles.PAYWALL for line in lines)
    has_button = any(line.linked and not line.is_sentence for line in lines)
    if not is_named and all(line.linked > NEARLY_ALL_LINKED and "?" not in line.text for line in lines):
        return set()  # A menu.
    asks = any(line.text.endswith(("?", "!")) for line in lines)
    evidence = {
        "price": _PRICE.search(text.lower()),
        "sales_link": sales_link,
        "login": login_link,
        "paywall": is_named,
        "reader": sales_link or login_link or is_named or has_button or asks or cues.has("you") or "read_on" in signs,
    }
    return signs | {sign for sign, found in evidence.items() if found}


def _reserves_story(line: Block) -> bool:
    """As in "This story is for members", but not "Did you like this story? Become a member"."""
    ideas = Cues(line.text).of("offer")
    return "this_story" in ideas and "?" not in line.text and not ideas.isdisjoint(("subscription", "access"))


def _is_stock_offer(block: Block, locked: bool) -> bool:
    if block.size > _MAX_LINE_SIZE:
        return False
    text = block.text.lower()
    found = wording.PAYWALL.search(text)
    if not found or any(mark in text[: found.start()] for mark in '"“«„'):
        return False
    return locked or found.start() < _STOCK_OPENING_CHARS
