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
_CREDIT_CHARS = 70
_MIN_TEASER_SIZE = 20
# How many blocks at the story's start may be credits, and how near to prose a label at its end must be.
_START_BLOCKS = 8
_END_BLOCKS = 6


def without_inserts(layout: Layout, blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        if block is layout.headline or _is_set_aside(layout, block) or _is_boilerplate(block) or _is_caption(block):
            continue
        if not _is_link(block) or _is_linked_subheading(layout, block):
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


def _is_set_aside(layout: Layout, block: Block) -> bool:
    """A subheading may have a class such as "toc" or "time". It stays if it stands among the story's paragraphs."""
    box = block.box
    role = layout.role(box) & roles.ASIDE
    if role in (roles.CLUTTER, roles.BYLINE) and box.tag in HEADINGS and (paragraph := _paragraph_after(layout, block)):
        return paragraph.box.parent is not box.parent
    return bool(role)


def _paragraph_after(layout: Layout, block: Block) -> Block | None:
    following = layout.blocks[block.index + 1 : block.index + 2]
    return next((after for after in following if is_prose(after) and not layout.role(after.box) & roles.ASIDE), None)


def _is_linked_subheading(layout: Layout, block: Block) -> bool:
    """As in a list of products or places, each with a link to its own site."""
    return block.box.tag in HEADINGS and bool(_paragraph_after(layout, block)) and layout.leads_off_site(block)


def _is_caption(block: Block) -> bool:
    """One with no markup of its own ends in a credit, or is in italics under its picture."""
    if block.size > _MAX_NOTICE_SIZE:
        return False
    if ":" in (ending := block.text[-_CREDIT_CHARS:]) and wording.PICTURE_CREDIT.search(ending.lower()):
        return True
    element = block.box.element
    if not block.is_in_italics or (above := element.getprevious()) is None:
        return False
    return next(above.iter("img"), None) is not None and not "".join(above.itertext()).strip()


def _is_boilerplate(block: Block) -> bool:
    if block.size > _MAX_NOTICE_SIZE:
        return False
    if block.box.tag == "summary" and block.size < _SHORT_LABEL_SIZE and not block.is_sentence:
        return True  # The label of a fold.
    text = block.text.lower()
    if block.size <= _MAX_STOCK_PHRASE_SIZE and wording.BOILERPLATE.match(text):
        return True
    may_promote = block.linked and any(map(text.__contains__, wording.PROMOTION_WORDS))
    return bool(wording.EMBED_NOTICE.match(text) or (may_promote and wording.PROMOTION.search(text)))


def _is_link(block: Block) -> bool:
    if block.linked <= MOSTLY_LINKED:
        return block.linked > 0 and _is_labelled_link(block)
    # "Read more: <headline>" has a label and no full stop; a sentence that is mostly links has the reverse.
    return block.linked > ALL_LINKED or not block.is_sentence or ":" in block.text[:_SHORT_LABEL_SIZE]


def _is_labelled_link(block: Block) -> bool:
    """A few words and a colon or an arrow, and then nothing but a headline that is a link."""
    linked_chars = round(block.linked * len(block.text))
    label = block.text[:-linked_chars].strip()
    is_label = len(label) <= 2 * _SHORT_LABEL_SIZE and label.endswith((":", "：", "»", ">", "→", "|", "►"))
    return is_label and block.size * block.linked >= _MIN_TEASER_SIZE and block.box.tag != "li"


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
