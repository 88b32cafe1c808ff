"""What follows a story's last paragraph in the same box: teasers, the writer's biography, and how to get in touch."""

import re

from ingest.article import roles
from ingest.article.blocks import ALL_BOLD, HEADINGS, NEARLY_ALL_LINKED, Block, Box, total_size
from ingest.article.layout import Layout, ancestry, is_prose
from ingest.article.markup import Element
from ingest.article.metadata import Metadata

_MAX_NOTE_SIZE = 700
_MAX_CONTACT_SIZE = 300
_MAX_NOTES = 6
_MAX_BIOGRAPHY_BLOCKS = 6
_MIN_TEASERS = 2
_MAX_BLURB_SIZE = 400

_CONTACT = re.compile(r"@\w{3}")
_AUTHORS_PAGE = re.compile(r"/(?:authors?|autor(?:en|es|e)?|auteurs?|forfatter|journalist(?:er)?|staff|by|profile?)/")


def without_endnotes(layout: Layout, story: list[Block], meta: Metadata) -> list[Block]:
    story = _without_teasers(layout, story)
    authors = tuple(name for name in meta.all("ld:author", "author") if " " in name)
    for _ in range(_MAX_NOTES):
        if not story or not _is_note(layout, story, authors):
            break
        story = story[:-1]
        while story and not is_prose(story[-1]) and (story[-1].box.tag in HEADINGS or story[-1].text in authors):
            story = story[:-1]
    return story


def _without_teasers(layout: Layout, story: list[Block]) -> list[Block]:
    """Blurbs that each follow a linked headline, with no box around the two. A story that is all such is a list."""
    end = len(story)
    while end and _is_blurb(layout, story[end - 1]):
        end -= 1
    if len(story) - end < _MIN_TEASERS or sum(map(is_prose, story[:end])) < _MIN_TEASERS:
        return story
    while story[end - 1].box.tag in HEADINGS:
        end -= 1
    return story[:end]


def _is_blurb(layout: Layout, block: Block) -> bool:
    above = layout.blocks[block.index - 1]
    is_headline = above.linked > NEARLY_ALL_LINKED and (above.box.tag != "p" or above.bold > ALL_BOLD)
    return block.size < _MAX_BLURB_SIZE and is_headline and not layout.leads_off_site(above)


def _is_note(layout: Layout, story: list[Block], authors: tuple[str, ...]) -> bool:
    last = story[-1]
    if last.size > _MAX_NOTE_SIZE:
        return False
    if len(story) > 2 and last.size < _MAX_CONTACT_SIZE and _CONTACT.search(last.text):
        is_own = any(name in last.text for name in (*authors, *_names_in_byline(layout)))
        if is_own or last.is_in_italics or not is_prose(last):
            return True
    if len(story) > 2 and last.is_in_italics and last.linked:
        return True
    box = _box_apart(layout, story)
    is_set_off = box is not None or last.is_in_italics
    if is_set_off and last.text.startswith((*authors, *_names_in_byline(layout))):
        return True
    return box is not None and any(map(_is_authors_link, box.element.iter("a"))) and len(story) > 1


def _box_apart(layout: Layout, story: list[Block]) -> Box | None:
    """The small box that sets the last paragraph off from the rest of the story."""
    last = story[-1]
    first = story[0] if len(story) > 1 else None
    found = None
    for box in ancestry(last.box):
        if box.holds(layout.headline) or box.holds(first) or box.block_count > _MAX_BIOGRAPHY_BLOCKS:
            break
        found = box
    if found is None or found.role & roles.STORY or total_size(layout.blocks[found.start : found.end]) > _MAX_NOTE_SIZE:
        return None
    if first is None:
        return None if found is last.box else found
    # Some pages wrap each paragraph alike.
    is_like_first = any(box.style == found.style and not box.holds(last) for box in ancestry(first.box))
    return None if is_like_first else found


def _names_in_byline(layout: Layout) -> list[str]:
    start = layout.headline.index if layout.headline else 0
    lines = (block for block in layout.blocks[start : start + _MAX_NOTES] if layout.role(block.box) & roles.BYLINE)
    names = (" ".join(filter(str.istitle, block.text.split()[-2:])) for block in lines)
    return [name for name in names if " " in name]


def _is_authors_link(link: Element) -> bool:
    return link.get("rel") == "author" or _AUTHORS_PAGE.search(link.get("href", "")) is not None
