"""Pages that stand in an article's place: errors, walls and fronts. In doubt, a page is an article."""

import re

from ingest.article import roles, wording
from ingest.article.blocks import Block, total_size
from ingest.article.canonical import is_home, is_listing
from ingest.article.fronts import is_front
from ingest.article.layout import Layout, is_prose
from ingest.article.metadata import Metadata
from ingest.errors import NotArticleError
from ingest.web.page import Page

# A story below this size may be a notice, or below the second if the metadata declares an article.
_NOTICE_SIZE = 1000
_SHORT_NOTICE_SIZE = 333
_NO_STORY_SIZE = 100
_MAX_CONSENT_PAGE_SIZE = 6000
_MAX_CHARS_PER_CONSENT_WORD = 300

# How much of a page is searched for a notice's wording.
_NOTICE_BLOCKS = 20
_STORY_OPENING_BLOCKS = 2
_HEADLINE_CHARS = 200
_CHALLENGE_BLOCK_CHARS = 300
_CONSENT_BLOCK_CHARS = 1000
_CONSENT_TEXT_CHARS = 2000

_CONSENT_ADDRESS = re.compile(r"//(?:consent|guce|myprivacy|cookies?)\.|/(?:consent|cookiewall|zustimmung)(?:[/?]|$)")
_LOGIN_ADDRESS = re.compile(r"//(?:login|auth|sso|accounts?)\.|/(?:log-?in|sign-?in)(?:\.\w+)?(?:[/?]|$)")


def refuse_redirect(page: Page) -> None:
    asked = page.requested_url
    if asked and is_home(page.url) and not is_home(asked):
        raise NotArticleError("gone", "redirected to the home page")


def refuse_notice(page: Page, meta: Metadata, layout: Layout, story: list[Block], title: str) -> None:
    """Raise NotArticleError if the page is an error, a wall or a list of other stories."""
    headline = layout.headline.text[:_HEADLINE_CHARS] if layout.headline else ""
    titles = {text.lower().strip(" .!?…") for text in (title, headline)}
    size, declared = total_size(story), meta.declares_article
    address = page.url.partition("?")[0].lower()
    redirected = bool(page.requested_url)
    if size < (_SHORT_NOTICE_SIZE if declared else _NOTICE_SIZE):
        if any(map(wording.NOT_FOUND.fullmatch, titles)):
            raise NotArticleError("gone", "the page says that it was not found")
        if any(map(wording.CHALLENGE.fullmatch, titles)):
            raise NotArticleError("bot_challenge", "the site asks for proof of a human reader")
        if any(map(wording.LOGIN.fullmatch, titles)) or (redirected and _LOGIN_ADDRESS.search(address)):
            raise NotArticleError("login_page", "the site asks the reader to log in")
    sent_to_consent = redirected and not declared and _CONSENT_ADDRESS.search(address)
    if sent_to_consent or _asks_consent(declared, layout, story, titles):
        raise NotArticleError("consent_page", "the site asks for consent to cookies")
    if declared:
        return
    if size < _SHORT_NOTICE_SIZE and _asks_for_proof(layout):
        raise NotArticleError("bot_challenge", "the site asks for proof of a human reader")
    if is_front(page.url, meta, layout, story):
        if redirected and is_listing(page.url) and not is_listing(page.requested_url):
            raise NotArticleError("gone", "redirected to a section front")
        raise NotArticleError("section_front", "a list of other stories")


def _asks_for_proof(layout: Layout) -> bool:
    if len(layout.blocks) >= _NOTICE_BLOCKS:
        return False
    text = " ".join(block.text[:_CHALLENGE_BLOCK_CHARS] for block in layout.blocks).lower()
    return wording.CHALLENGE_TEXT.search(text) is not None


def _asks_consent(declared: bool, layout: Layout, story: list[Block], titles: set[str]) -> bool:
    size = total_size(story)
    if size > _MAX_CONSENT_PAGE_SIZE:
        return False
    if size < _NO_STORY_SIZE and _is_only_a_banner(layout, story):
        return True
    blocks = (story or layout.blocks)[:_NOTICE_BLOCKS]
    texts = [block.text[:_CONSENT_BLOCK_CHARS].lower() for block in blocks]
    in_title = any(map(wording.CONSENT_TITLE.search, titles))
    # A report on cookies has the words too, but does not open by speaking to the reader.
    opening = texts[:_STORY_OPENING_BLOCKS] if story else texts
    if not in_title and not any(map(wording.CONSENT_REQUEST.match, opening)):
        return False
    text = " ".join(texts)[:_CONSENT_TEXT_CHARS]
    mentions = len(wording.CONSENT.findall(text))
    needed = 1 if in_title and not declared else 2
    return mentions >= needed and len(text) <= mentions * _MAX_CHARS_PER_CONSENT_WORD


def _is_only_a_banner(layout: Layout, story: list[Block]) -> bool:
    """A cookie banner makes no wall of a page that has a headline and a line of news, or much else."""
    if any(map(is_prose, story)) or (layout.headline and story):
        return False
    banner = total_size(block for block in layout.blocks if layout.role(block.box) & roles.CONSENT)
    return banner > total_size(layout.blocks) / 2
