"""Requests for consent to cookies, with or without an offer to pay instead."""

import re
from collections.abc import Sequence

from ingest.article import roles, wording
from ingest.article.blocks import Block, total_size
from ingest.article.layout import is_prose
from ingest.article.notices.cues import Cues
from ingest.article.reading import Reading

_MAX_REQUEST_SIZE = 6000
_NO_STORY_SIZE = 100
_MIN_STORY_SIZE = 200
"""Less than this beside a request is more of the request."""

# How much is searched. A request says at once what it is about.
_OPENING_CHARS = 500
_SEARCHED_CHARS = 2000
_SEARCHED_BLOCKS = 20

_SUBJECTS = ("cookies", "consent", "tracking", "data")
_MIN_IDEAS = 3
_IDEAS_WITHOUT_COOKIES = 4
_MAX_CHARS_PER_IDEA = 300
# Of these signs, a request has at least two: it says "we", it says "you", it has buttons, its title asks.
_MIN_SIGNS = 2

_CONTROL = re.compile(rb"<button|type=.?(?:submit|checkbox)|role=.?button")
_CONSENT_FRAMEWORK = re.compile(
    rb"__tcfapi|sp_message|privacy-mgmt|consensu\.org|didomi|onetrust|cookiebot|usercentrics"
)


def asks_consent(reading: Reading) -> bool:
    """Whether what was taken for the story is a request for consent."""
    story = reading.story
    size = total_size(story)
    if size > _MAX_REQUEST_SIZE:
        return False
    if size < _NO_STORY_SIZE and _is_only_a_banner(reading):
        return True
    return is_request(reading, _text(story or reading.layout.blocks))


def request_beside_story(reading: Reading) -> list[Block]:
    """The story's first or last box, if it is a request that no class gave away and the rest is about the title."""
    story = reading.story
    if not story or story[0].box.parent is story[-1].box.parent:
        return []
    for around in (story[-1].box.parent, story[0].box.parent):
        part = [block for block in story if block.box.parent is around]
        if total_size(part) < _MIN_STORY_SIZE or not is_request(reading, _text(part)):
            continue
        if reading.is_about_title(_text([block for block in story if block.box.parent is not around])):
            return part
    return []


def is_request(reading: Reading, text: str) -> bool:
    opening = Cues(text[:_OPENING_CHARS])
    if not any(opening.has(subject, "consent") for subject in _SUBJECTS):
        return False
    text = text[:_SEARCHED_CHARS]
    cues = Cues(text)
    ideas = cues.of("consent")
    needed = _MIN_IDEAS if "cookies" in ideas else _IDEAS_WITHOUT_COOKIES
    title_asks = wording.CONSENT_TITLE.search(reading.title.lower().strip(" .!?…")) is not None
    if len(ideas) + title_asks < needed or len(text) > len(ideas) * _MAX_CHARS_PER_IDEA:
        return False
    # A wall may keep the story's title and metadata, but then it does not speak of what they announce.
    if not title_asks and reading.is_vouched_for and reading.is_about_title(text):
        return False
    voices = cues.has("we") + cues.has("you")
    if not voices:
        return title_asks
    has_controls = bool(_CONTROL.search(reading.markup.body) or _CONSENT_FRAMEWORK.search(reading.markup.body))
    return voices + has_controls + title_asks + (not reading.layout.headline) >= _MIN_SIGNS


def is_story_beside_request(reading: Reading) -> bool:
    """`reading` has the request set aside."""
    if total_size(reading.story) < _MIN_STORY_SIZE or asks_consent(reading):
        return False
    text = _text(reading.story)
    return reading.is_about_title(text) and len(Cues(text[:_SEARCHED_CHARS]).of("consent")) < _MIN_IDEAS


def _text(blocks: Sequence[Block]) -> str:
    return "\n".join(block.text[:_SEARCHED_CHARS] for block in blocks[:_SEARCHED_BLOCKS])


def _is_only_a_banner(reading: Reading) -> bool:
    """A cookie banner makes no wall of a page that has a headline and a line of news, or much else."""
    layout, story = reading.layout, reading.story
    if any(map(is_prose, story)) or (layout.headline and story):
        return False
    banner = total_size(block for block in layout.blocks if layout.role(block.box) & roles.CONSENT)
    return banner > total_size(layout.blocks) / 2
