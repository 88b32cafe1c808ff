"""The rest of a story, folded away after its start in boxes that are hidden or called "read more"."""

from collections import defaultdict

from ingest.article import roles
from ingest.article.agreement import agrees
from ingest.article.blocks import HEADINGS, Block, Box, total_size
from ingest.article.layout import Layout, ancestry, is_prose
from ingest.article.notices.cues import Cues

_MAX_BLOCKS_BEFORE_FOLD = 4
_MIN_SENTENCE_SHARE = 0.6
_COMPARED_PARAGRAPHS = 10
_LONG_FOLD_SIZE = 1500


def folded_parts(layout: Layout, main: Box, main_prose: list[Block]) -> list[Box]:
    shown = [block for block in main_prose if not layout.role(block.box) & roles.ASIDE]
    folds = _folds_after(layout, main, shown) if shown else {}
    found = [fold for fold, prose in folds.items() if _holds_only_sentences(layout, fold, prose)]
    folded = [block for fold in found for block in folds[fold]]
    if not folded or not _goes_on_from(layout, shown, folded):
        return []
    # Where each paragraph is folded by itself, the short ones and the subheadings belong too.
    styles = {fold.style for fold in found}
    between = (_fold_around(layout, block) for block in layout.blocks[found[0].start : found[-1].end])
    return [fold for fold in dict.fromkeys(between) if fold and fold.style in styles]


def without_switch(story: list[Block], folds: list[Box]) -> list[Block]:
    """Less the label of the button above the first fold."""
    above = folds[0].start - 1 if folds else None
    return [block for block in story if block.index != above or not _is_label(block)]


def _is_label(block: Block) -> bool:
    return not (is_prose(block) or block.is_sentence or block.box.tag in HEADINGS)


def _folds_after(layout: Layout, main: Box, shown: list[Block]) -> dict[Box, list[Block]]:
    tags = {"p", *(block.box.tag for block in shown)}
    last = shown[0].index
    folds: dict[Box, list[Block]] = defaultdict(list)
    for block in layout.prose:
        if block.index <= last:
            continue
        role = layout.role(block.box)
        if not role and main.start <= block.index < main.end:
            last = block.index
            continue
        is_near = block.index - last <= _MAX_BLOCKS_BEFORE_FOLD or main.holds(block)
        fold = _fold_around(layout, block) if role and roles.may_be_folded(role) and block.box.tag in tags else None
        if fold and (fold in folds or (is_near and _stands_beside(fold, shown))):
            folds[fold].append(block)
            last = block.index
        elif main.holds(block) and not role & roles.ASIDE:
            last = block.index
        elif not is_near and block.index >= main.end:
            break
    return folds


def _fold_around(layout: Layout, block: Block) -> Box | None:
    return next((box for box in ancestry(block.box) if roles.may_be_folded(box.role) and layout.role(box)), None)


def _stands_beside(fold: Box, shown: list[Block]) -> bool:
    """Not deep in some other part of the page, which has hidden states of its own."""
    around = next((box for box in ancestry(fold) if box.block_count > fold.block_count + 1), None)
    return around is None or (around.start <= shown[-1].index and shown[0].index < around.end)


def _holds_only_sentences(layout: Layout, fold: Box, prose: list[Block]) -> bool:
    """As opposed to a form, teasers, or text that is scrambled until one has paid."""
    sentences = total_size(block for block in prose if block.is_sentence or not block.text.isascii())
    if sentences < _MIN_SENTENCE_SHARE * total_size(layout.blocks[fold.start : fold.end]):
        return False
    return not fold.contains("input", "form", "h1")


def _goes_on_from(layout: Layout, shown: list[Block], folded: list[Block]) -> bool:
    shown_text, folded_text = _text(shown), _text(folded)
    if len({block.text for block in folded}) == 1:
        # One paragraph may be anything, unless it is the last, and has the story's words or an id for a button.
        is_target = any(box.element.get("id") for box in ancestry(folded[0].box) if box.block_count == 1)
        if folded[0].index < shown[-1].index or not (is_target or agrees(folded_text, shown_text)):
            return False
    if layout.headline and agrees(layout.headline.text, folded_text):
        return True
    # Appeals and forms' answers speak to the reader, as the story did not.
    return not Cues(folded_text).has("you") or Cues(shown_text).has("you") or total_size(folded) > _LONG_FOLD_SIZE


def _text(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks[:_COMPARED_PARAGRAPHS])
