"""Pages that stand in an article's place, and stories cut short by a paywall. In doubt, a page is an article."""

import re

from ingest.article import roles, wording
from ingest.article.blocks import Block, total_size
from ingest.article.canonical import is_home, is_listing
from ingest.article.layout import Layout, ancestry, is_prose
from ingest.article.metadata import Metadata
from ingest.errors import NotArticleError
from ingest.web.page import Page

SHORT = 1000
"""A story of this size may be a notice or a stub; a longer one is taken at its word."""

_CONSENT_ADDRESS = re.compile(r"//(?:consent|guce|myprivacy|cookies?)\.|/(?:consent|cookiewall|zustimmung)(?:[/?]|$)")
_LOGIN_ADDRESS = re.compile(r"//(?:login|auth|sso|accounts?)\.|/(?:log-?in|sign-?in)(?:\.\w+)?(?:[/?]|$)")
CUT_MARKS = ("…", "...", "…]", "...]", "…)", "...)")


def refuse_redirect(page: Page) -> None:
    asked = page.requested_url
    if asked and is_home(page.url) and not is_home(asked):
        raise NotArticleError("gone", "redirected to the home page")


def refuse_notice(page: Page, meta: Metadata, layout: Layout, story: list[Block], title: str) -> None:
    """Raise NotArticleError if the page is an error, a wall or a list of other stories."""
    titles = {text.lower().strip(" .!?…") for text in (title, layout.headline.text[:200] if layout.headline else "")}
    size, declared = total_size(story), meta.declares_article
    address = page.url.partition("?")[0].lower()
    redirected = bool(page.requested_url)
    if size < (SHORT // 3 if declared else SHORT):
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
    if size < SHORT // 3 and len(layout.blocks) < 20:
        text = " ".join(block.text[:300] for block in layout.blocks).lower()
        if wording.CHALLENGE_VOICE.search(text):
            raise NotArticleError("bot_challenge", "the site asks for proof of a human reader")
    if _is_front(page.url, meta, layout, story):
        if redirected and is_listing(page.url) and not is_listing(page.requested_url):
            raise NotArticleError("gone", "redirected to a section front")
        raise NotArticleError("section_front", "a list of other stories")


def _asks_consent(declared: bool, layout: Layout, story: list[Block], titles: set[str]) -> bool:
    if total_size(story) < 100 and not any(map(is_prose, story)):
        # A cookie banner makes no wall of a page that has a headline and a line of news, or much else.
        asking = total_size(block for block in layout.blocks if layout.role(block.box) & roles.CONSENT)
        if 2 * asking > total_size(layout.blocks) and not (layout.headline and story):
            return True
    if total_size(story) > 6 * SHORT:
        return False
    texts = [block.text[:1000].lower() for block in (story or layout.blocks)[:20]]
    named = any(map(wording.CONSENT_TITLE.search, titles))
    # A report on cookies has the words too, but does not open by speaking to the reader.
    if not named and not any(map(wording.CONSENT_VOICE.match, texts[: 2 if story else 20])):
        return False
    text = " ".join(texts)[:2000]
    mentions = len(wording.CONSENT.findall(text))
    return mentions > (declared or not named) and mentions * 300 >= len(text)


def _is_front(url: str, meta: Metadata, layout: Layout, story: list[Block]) -> bool:
    prose = [block for block in story if is_prose(block)]
    size = total_size(prose)
    if size > 3 * SHORT and not is_home(url):
        return False
    links = [block for block in layout.blocks if block.linked > 0.8 and block.size > 15 and _is_headline(block)]
    if len(links) < 3:
        return False
    kinds = " ".join(str(node.get("@type")) for node in meta.nodes)
    listing = is_home(url) or (bool(url) and is_listing(url)) or "CollectionPage" in kinds
    if meta.first("og:type") == "article" and not listing:
        return False
    # Blurbs each follow a link to their story; an article's paragraphs follow one another or the headline.
    linked = {block.index for block in links}
    blurbs = sum(any(block.index - back in linked for back in (1, 2)) for block in prose)
    if len(prose) >= 3 and blurbs >= 0.75 * len(prose):
        return True
    if listing:
        return not prose or (size < SHORT and len(links) >= 8)
    if story and _names_a_story(layout.headline):
        return False
    return not prose or (len(prose) == 1 and size < 250 and len(links) >= 10)


def _names_a_story(headline: Block | None) -> bool:
    """A section's name is a word or two, and stands in no article element."""
    if headline is None:
        return False
    wordy = headline.size > 20 or headline.text.count(" ") > 1
    return headline.linked < 0.5 and (wordy or any(box.tag == "article" for box in ancestry(headline.box)))


def _is_headline(block: Block) -> bool:
    return block.size > 25 or block.box.tag in ("h2", "h3", "h4")


def cut_at_paywall(layout: Layout, blocks: list[Block], meta: Metadata) -> tuple[list[Block], bool]:
    """The story without its sales text, and whether it is only a stub."""
    size = total_size(blocks)
    if not blocks or size > 4 * SHORT:
        return blocks, meta.locked and not blocks
    after = layout.blocks[blocks[-1].index + 1 :][:8]
    pitch = next((block for block in [*blocks[-12:], *after] if _is_pitch(layout, block, meta.locked)), None)
    if pitch:
        rest = [block for block in blocks if block.index >= pitch.index]
        # An offer that the story goes on after is an advertisement, not a wall.
        if sum(b.size for b in rest if b.size > 100 and not wording.SALES.search(b.text.lower())) > 200:
            return [block for block in blocks if block is not pitch], False
        blocks = blocks[: len(blocks) - len(rest)]
        while len(blocks) > 1 and blocks[-1].size < 150 and _sells(layout, blocks[-1], pitch):
            blocks.pop()
        size = total_size(blocks)
    cut = bool(blocks) and blocks[-1].text.endswith(CUT_MARKS)
    if pitch:
        return blocks, cut or size < (2.5 if meta.locked else 1.5) * SHORT
    return blocks, meta.locked and (cut or size < SHORT)


def _is_pitch(layout: Layout, block: Block, locked: bool) -> bool:
    if block.size > 300 or layout.role(block.box) & roles.COMMENTS:
        return False
    text = block.text.lower()
    if (found := wording.PAYWALL.search(text)) and not any(quote in text[: found.start()] for quote in '"“«„'):
        return locked or found.start() < 40
    return locked and block.size < 120 and text.startswith(("subscribe", "sign in", "log in", "become a"))


def _sells(layout: Layout, block: Block, pitch: Block) -> bool:
    boxed = layout.role(block.box) & layout.role(pitch.box) & roles.PAYWALL
    return bool(boxed and (block.size < 40 or wording.SALES.search(block.text.lower())))
