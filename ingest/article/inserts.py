"""What is set into a story but is no part of it: clutter, links to other stories, their labels, and credits."""

from collections.abc import Sequence

from ingest.article import roles, wording
from ingest.article.blocks import ALL_BOLD, ALL_LINKED, HEADINGS, MOSTLY_LINKED, Block
from ingest.article.layout import MIN_PROSE, Layout, is_prose

_MAX_STOCK_PHRASE_SIZE = 200
_MAX_NOTICE_SIZE = 400
_SHORT_LABEL_SIZE = 25
"""Room for "Read more:" or a kicker."""
_DATE_DIGITS = 6
_MAX_CREDIT_SIZE = 100
# How many blocks at the story's start may be credits, and how near to prose a label at its end must be.
_START_BLOCKS = 8
_END_BLOCKS = 6


def without_inserts(layout: Layout, blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        if block is layout.headline or layout.role(block.box) & roles.ASIDE or _is_boilerplate(block):
            continue
        if not _is_link(block):
            kept.append(block)
        elif kept and _introduces_links(layout, kept[-1], block):
            kept.pop()
    while len(kept) > 1 and _is_label(kept[-1]) and any(map(is_prose, kept[-_END_BLOCKS:])):
        kept.pop()
    return _without_opening_credits(kept)


def is_credit(block: Block) -> bool:
    """A byline, date or kicker above the story."""
    if sum(map(str.isdigit, block.text)) >= _DATE_DIGITS or block.text.lower().startswith("by "):
        return True
    return block.size < _SHORT_LABEL_SIZE and block.box.tag not in (*HEADINGS, "li", "tr") and block.bold < ALL_BOLD


def _without_opening_credits(blocks: list[Block]) -> list[Block]:
    for at, block in enumerate(blocks[:_START_BLOCKS]):
        if block.is_sentence or block.size > _MAX_CREDIT_SIZE:
            return [above for above in blocks[:at] if not is_credit(above)] + blocks[at:]
    return blocks


def _is_boilerplate(block: Block) -> bool:
    if block.size > _MAX_NOTICE_SIZE:
        return False
    text = block.text.lower()
    if block.size <= _MAX_STOCK_PHRASE_SIZE and wording.BOILERPLATE.match(text):
        return True
    return bool(wording.EMBED_NOTICE.match(text) or (block.linked and wording.PROMOTION.search(text)))


def _is_link(block: Block) -> bool:
    if block.linked <= MOSTLY_LINKED:
        return False
    # "Read more: <headline>" has a label and no full stop; a sentence that is mostly links has the reverse.
    return block.linked > ALL_LINKED or not block.is_sentence or ":" in block.text[:_SHORT_LABEL_SIZE]


def _is_label(block: Block) -> bool:
    if block.box.tag in HEADINGS:
        return True
    return block.size < MIN_PROSE and block.box.tag not in ("li", "tr") and not block.is_sentence


def _introduces_links(layout: Layout, label: Block, link: Block) -> bool:
    """A longer label above a lone link is more likely one of the story's own headings."""
    if label.index != link.index - 1 or not _is_label(label):
        return False
    if label.size < _SHORT_LABEL_SIZE or link.box.tag == "li" or link is layout.blocks[-1]:
        return True
    return _is_link(layout.blocks[link.index + 1])
