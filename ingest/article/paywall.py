"""Stories cut short by a paywall, and the sales text that follows them."""

from ingest.article import roles, wording
from ingest.article.blocks import Block, total_size
from ingest.article.layout import MIN_PROSE, Layout
from ingest.article.metadata import Metadata

CUT_MARKS = ("…", "...", "…]", "...]", "…)", "...)")

# A story is a stub below these sizes: if the metadata says that it is locked, if an offer ends it, and if both.
_LOCKED_STUB_SIZE = 1000
_OFFER_STUB_SIZE = 1500
_LOCKED_OFFER_STUB_SIZE = 2500
_WHOLE_STORY_SIZE = 4000

# Where an offer to subscribe is looked for, and what it is like.
_LAST_BLOCKS = 12
_BLOCKS_AFTER = 8
_MAX_OFFER_SIZE = 300
_OFFER_OPENING_CHARS = 40
_BUTTON_SIZE = 120
_SALES_LINE_SIZE = 150

# A story goes on after an offer if paragraphs above the first size add up to more than the second.
_PARAGRAPH_SIZE = 100
_CONTINUATION_SIZE = 200


def cut_at_paywall(layout: Layout, blocks: list[Block], meta: Metadata) -> tuple[list[Block], bool]:
    """The story without its sales text, and whether it is only a stub."""
    if not blocks:
        return blocks, meta.locked
    if total_size(blocks) > _WHOLE_STORY_SIZE:
        return blocks, False
    locked = meta.locked
    offer = _find_offer(layout, blocks, locked)
    if offer is None:
        return blocks, locked and _is_stub(blocks, _LOCKED_STUB_SIZE)
    # An offer that the story goes on after is an advertisement, not a wall.
    if _story_goes_on([block for block in blocks if block.index >= offer.index]):
        return [block for block in blocks if block is not offer], False
    kept = [block for block in blocks if block.index < offer.index]
    while len(kept) > 1 and _is_sales_line(layout, kept[-1], offer):
        kept.pop()
    return kept, _is_stub(kept, _LOCKED_OFFER_STUB_SIZE if locked else _OFFER_STUB_SIZE)


def _is_stub(blocks: list[Block], stub_size: int) -> bool:
    return total_size(blocks) < stub_size or blocks[-1].text.endswith(CUT_MARKS)


def _find_offer(layout: Layout, story: list[Block], locked: bool) -> Block | None:
    end = story[-1].index + 1
    near_end = [*story[-_LAST_BLOCKS:], *layout.blocks[end : end + _BLOCKS_AFTER]]
    return next((block for block in near_end if _is_offer(layout, block, locked)), None)


def _is_offer(layout: Layout, block: Block, locked: bool) -> bool:
    if block.size > _MAX_OFFER_SIZE or layout.role(block.box) & roles.COMMENTS:
        return False
    text = block.text.lower()
    found = wording.PAYWALL.search(text)
    if found and not _has_quotation(text[: found.start()]):
        return locked or found.start() < _OFFER_OPENING_CHARS
    return locked and block.size < _BUTTON_SIZE and text.startswith(("subscribe", "sign in", "log in", "become a"))


def _has_quotation(text: str) -> bool:
    return any(mark in text for mark in '"“«„')


def _story_goes_on(rest: list[Block]) -> bool:
    paragraphs = (block for block in rest if block.size > _PARAGRAPH_SIZE and not _has_sales_words(block))
    return total_size(paragraphs) > _CONTINUATION_SIZE


def _is_sales_line(layout: Layout, block: Block, offer: Block) -> bool:
    if block.size >= _SALES_LINE_SIZE:
        return False
    both_in_paywall = layout.role(block.box) & layout.role(offer.box) & roles.PAYWALL
    return bool(both_in_paywall) and (block.size < MIN_PROSE or _has_sales_words(block))


def _has_sales_words(block: Block) -> bool:
    return wording.SALES.search(block.text.lower()) is not None
