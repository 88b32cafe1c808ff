"""Pages that stand in an article's place: errors, walls and fronts. In doubt, a page is an article."""

import re

from ingest.article import roles, wording
from ingest.article.blocks import total_size
from ingest.article.canonical import is_home, is_listing
from ingest.article.layout import Layout
from ingest.article.notices.consent import asks_consent, is_story_beside_request, request_beside_story
from ingest.article.notices.fronts import is_front
from ingest.article.notices.missing import says_not_found
from ingest.article.reading import Reading
from ingest.errors import NotArticleError
from ingest.web.page import Page

# A story below this size may be a notice, or below the second if the metadata declares an article.
_NOTICE_SIZE = 1000
_SHORT_NOTICE_SIZE = 333
_PLAIN_STORY_SIZE = 3000
"""So much text under a headline, on a dated page, is no notice."""

# How much of a page is searched for a notice's wording.
_NOTICE_BLOCKS = 20
_HEADLINE_CHARS = 200
_CHALLENGE_BLOCK_CHARS = 300

_CONSENT_ADDRESS = re.compile(r"//(?:consent|guce|myprivacy|cookies?)\.|/(?:consent|cookiewall|zustimmung)(?:[/?]|$)")
_LOGIN_ADDRESS = re.compile(r"//(?:login|auth|sso|accounts?)\.|/(?:log-?in|sign-?in)(?:\.\w+)?(?:[/?]|$)")


def refuse_redirect(page: Page) -> None:
    asked = page.requested_url
    if asked and is_home(page.url) and not is_home(asked):
        raise NotArticleError("gone", "redirected to the home page")


def refuse_error(page: Page, reading: Reading) -> None:
    """Raise NotArticleError if the page is an error or a barrier, behind which there can be no story."""
    declared = reading.meta.declares_article
    redirected_to = page.url.partition("?")[0].lower() if page.requested_url else ""
    if not declared and _CONSENT_ADDRESS.search(redirected_to):
        raise _consent_page()
    if total_size(reading.story) >= (_SHORT_NOTICE_SIZE if declared else _NOTICE_SIZE):
        return
    headline = reading.layout.headline.text[:_HEADLINE_CHARS] if reading.layout.headline else ""
    titles = {text.lower().strip(" .!?…") for text in (reading.title, headline)}
    if says_not_found(reading, page.requested_url or page.url):
        raise NotArticleError("gone", "the page says that it was not found")
    if any(map(wording.CHALLENGE.fullmatch, titles)):
        raise _challenge()
    if any(map(wording.LOGIN.fullmatch, titles)) or _LOGIN_ADDRESS.search(redirected_to):
        raise NotArticleError("login_page", "the site asks the reader to log in")


def past_notice(page: Page, reading: Reading) -> Reading:
    """The reading with a request for consent set aside. Raises NotArticleError if the markup shows no story."""
    if reading.meta.declares_article and reading.layout.headline and total_size(reading.story) > _PLAIN_STORY_SIZE:
        return reading
    if request := request_beside_story(reading):
        reading = reading.without(request, roles.CONSENT)
    if asks_consent(reading):
        reading = reading.without(reading.story, roles.CONSENT)
        if not is_story_beside_request(reading):
            raise _consent_page()
    if reading.meta.declares_article:
        return reading
    if total_size(reading.story) < _SHORT_NOTICE_SIZE and _asks_for_proof(reading.layout):
        raise _challenge()
    if is_front(page.url, reading.meta, reading.layout, reading.story):
        if page.requested_url and is_listing(page.url) and not is_listing(page.requested_url):
            raise NotArticleError("gone", "redirected to a section front")
        raise NotArticleError("section_front", "a list of other stories")
    return reading


def _consent_page() -> NotArticleError:
    return NotArticleError("consent_page", "the site asks for consent to cookies")


def _challenge() -> NotArticleError:
    return NotArticleError("bot_challenge", "the site asks for proof of a human reader")


def _asks_for_proof(layout: Layout) -> bool:
    if len(layout.blocks) >= _NOTICE_BLOCKS:
        return False
    text = " ".join(block.text[:_CHALLENGE_BLOCK_CHARS] for block in layout.blocks).lower()
    return wording.CHALLENGE_TEXT.search(text) is not None
