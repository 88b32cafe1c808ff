"""Other sources of a story, for the few pages whose markup gives too little or the wrong text."""

import re
import warnings
from collections.abc import Iterator

from lxml import etree

from ingest.article import roles
from ingest.article.agreement import agrees
from ingest.article.blocks import CUT_MARKS, HEADINGS, NEARLY_ALL_LINKED, SENTENCE_ENDS, Block, size_of, total_size
from ingest.article.layout import MIN_PROSE, Layout, ancestry, is_prose
from ingest.article.markup import Element
from ingest.article.notices.consent import is_request
from ingest.article.reading import Reading
from ingest.article.title_text import text_key
from ingest.article.unseen.rich_text import paragraphs_in
from ingest.article.unseen.state import texts_in

# trafilatura asks urllib3 for this when it is imported, for downloads that it never makes here.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

MAX_ELEMENTS = 10_000
"""Beyond this trafilatura can take many seconds."""

SURE_SIZE = 300
"""A story smaller than this is always checked against other sources of its text."""
# A smaller story than the first may be only the opening; than the second, something else that stands in its place.
_OPENING_SIZE = 800
_SHORT_SIZE = 1200
_FULLER_RATIO = 1.4
_TRAFILATURA_RATIO = 2
_MIN_SENTENCE_SHARE = 0.5
_NEVER_STORY = roles.CONSENT | roles.COMMENTS | roles.PAYWALL | roles.CAPTION
_KEY_CHARS = 40
_CLUE = re.compile(r"[A-Za-z]{4,}")
_CLUES = 3


def is_unsure(reading: Reading, story: list[Block]) -> bool:
    size = total_size(story)
    if size < _OPENING_SIZE or (size < _SHORT_SIZE and not reading.is_about_title(_text(story))):
        return True
    if reading.meta.promises_more_than(block.text for block in story):
        return True
    return story[-1].text.endswith(CUT_MARKS)


def unseen_story(reading: Reading, story: list[Block]) -> list[str]:
    """The story from the page's JSON-LD or its scripts' data, if it is there and fuller than `story`."""
    stated = paragraphs_in(reading.meta.text)
    if _is_fuller(reading, story, stated) and (not story or size_of_all(stated) >= SURE_SIZE):
        return stated
    if stated and not stated[-1].endswith(CUT_MARKS) and size_of_all(stated) >= SURE_SIZE:
        return []  # The metadata bears the markup out.
    found = (text for text in _own_texts(reading, story) if _is_fuller(reading, story, text))
    return max(found, key=size_of_all, default=[])


def size_of_all(paragraphs: list[str]) -> int:
    return sum(map(size_of, paragraphs))


def is_within(block: Block, text_as_key: str) -> bool:
    return text_key(block.text[: 2 * _KEY_CHARS])[:_KEY_CHARS] in text_as_key


def _is_fuller(reading: Reading, story: list[Block], paragraphs: list[str]) -> bool:
    size, text = size_of_all(paragraphs), "\n".join(paragraphs)
    if size > _FULLER_RATIO * total_size(story):
        return True
    # What is shown may be no smaller than the story, and yet be something else.
    if size < SURE_SIZE or not reading.is_about_title(text):
        return False
    key = text_key(text)
    shown = _text(story)
    return not any(is_within(block, key) for block in story if is_prose(block)) and not reading.is_about_title(shown)


def _own_texts(reading: Reading, story: list[Block]) -> Iterator[list[str]]:
    """The data holds other stories too. This one's has its title, or goes on from what is shown, or is about it."""
    shown = [block for block in story if is_prose(block)]
    for paragraphs, title in texts_in(reading.markup, _clues(reading, shown)):
        if size_of_all(paragraphs) < SURE_SIZE or not _reads_as_prose(paragraphs):
            continue
        text = "\n".join(paragraphs)
        if is_request(reading, text):
            continue
        goes_on = bool(shown) and is_within(shown[0], text_key(text[:_SHORT_SIZE]))
        if title:
            is_named = _is_same_title(title, reading.title, has_story=bool(shown))
        else:
            is_named = len(paragraphs) > 1 and reading.is_about_title(text)
        if goes_on or is_named:
            yield paragraphs


def _is_same_title(one: str, other: str, has_story: bool) -> bool:
    """A related story's title may be much alike, so likeness counts only if the page shows nothing."""
    return text_key(one) == text_key(other) or (not has_story and agrees(one, other) and agrees(other, one))


def _clues(reading: Reading, shown: list[Block]) -> list[bytes]:
    """Long runs of plain letters, which no escaping changes, from the title and the first paragraph."""
    texts = [reading.title, *(block.text for block in shown[:1])]
    words = [word for text in texts for word in sorted(_CLUE.findall(text), key=len)[-_CLUES:]]
    return [word[1:].encode() for word in words] or [b""]


def _reads_as_prose(paragraphs: list[str]) -> bool:
    """As opposed to code, style sheets, and lists of labels."""
    sentences = [text for text in paragraphs if size_of(text) >= MIN_PROSE and text.endswith(SENTENCE_ENDS)]
    prose = [text for text in sentences if "{" not in text]
    return size_of_all(prose) > _MIN_SENTENCE_SHARE * size_of_all(paragraphs)


def trafilaturas_story(reading: Reading, story: list[Block]) -> list[str]:
    """Asked only if much prose about the title was left out. It chooses among our blocks, less those known to be
    something else, and is believed if that gives a far larger story."""
    layout, size = reading.layout, total_size(story)
    enough = max(_TRAFILATURA_RATIO * size, SURE_SIZE)
    start = layout.headline.index + 1 if layout.headline else 0
    taken = set(story)
    left_out = [block for block in layout.prose if block.index >= start and block not in taken]
    if any(map(is_prose, story)):
        # A short story under its headline is just short, unless its own element has more.
        boxes = ancestry(layout.headline.box if layout.headline else story[0].box)
        around = next((box for box in boxes if box.tag in ("article", "main")), None)
        left_out = [block for block in left_out if around and around.holds(block)]
    left_out = [block for block in left_out if not layout.role(block.box) & _NEVER_STORY]
    if size + total_size(left_out) < enough or (story and not reading.is_about_title(_text(left_out))):
        return []
    key = text_key(trafilaturas_text(reading.root))
    chosen = [block for block in layout.blocks[start : layout.end] if _is_chosen(layout, block, key)]
    if total_size(chosen) < enough or (story and not reading.is_about_title(_text(chosen))):
        return []
    return [block.text for block in chosen]


def _is_chosen(layout: Layout, block: Block, text_as_key: str) -> bool:
    if block.linked > NEARLY_ALL_LINKED or layout.role(block.box) & _NEVER_STORY:
        return False
    return (is_prose(block) or block.is_sentence or block.box.tag in HEADINGS) and is_within(block, text_as_key)


def _text(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks)


def trafilaturas_text(root: Element) -> str:
    if sum(1 for _ in root.iter()) > MAX_ELEMENTS:
        return ""
    from trafilatura import extract

    return extract(etree.tostring(root, encoding="unicode", method="html"), fast=True, include_comments=False) or ""
