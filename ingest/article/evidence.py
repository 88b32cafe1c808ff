"""Whether a page is the story that was asked for, or stands in for it, as a maintenance notice does.

No wording is looked for. The page is held against its entry, its address and the text stored earlier. What is still in
doubt then is settled by what the host's other addresses return.
"""

from enum import Enum, auto
from hashlib import blake2b
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from ingest.article.blocks import size_of
from ingest.article.model import Article
from ingest.article.overlap import share_of_runs, share_of_stems, stems_of
from ingest.article.title_text import text_key
from ingest.feeds.entry import Entry
from ingest.text.language import language
from ingest.web.page import Page
from ingest.web.urls import host_of, url_key

# Most notices are smaller than the first size, and hardly any is larger than the second.
NOTICE_SIZE = 700
LONG_NOTICE_SIZE = 1500
# Shares of the words of an entry's title or summary, or of an address, that stand in the page.
MIN_AGREEMENT = 0.5
MAX_DENIAL = 0.35
SUMMARY_CHARACTERS = 300
MIN_CONTINUITY = 0.5
"""Of the shorter of the page's text and the stored one, so much stands in the other if it is a revision."""
_BY_REDIRECT = ">"


class Degree(Enum):
    SLIGHT = auto()
    """Stored, unless several other addresses give the same text."""
    OPEN = auto()
    """Waits for the host's other addresses that are being fetched, and is looked at again after it is stored."""
    STRONG = auto()
    """Stored only if it stays the same through the usual tries and two late ones."""
    CERTAIN = auto()


class Doubt(NamedTuple):
    degree: Degree
    why: str
    company: int = 1
    """The text is a stand-in if so many other addresses give it too."""


class Company(NamedTuple):
    """What the host's other addresses say of a text."""

    sharing: int
    condemned: bool
    """It has been found to be a stand-in at one of them."""
    awaited: bool
    """Some are being fetched now."""


def doubt_about(
    article: Article, page: Page, entry: Entry | None, earlier: Article | None, doubted: str | None = None
) -> Doubt | None:
    """`article` is what the page itself says, and `earlier` the stored text that it would replace.

    `doubted` is the mark of that text, if it is in doubt itself. It then vouches for no page, and bars none for good.
    """
    agreement = _agreement(article, entry)
    if earlier and not doubted:
        return _doubt_about_revision(article, page, earlier, agreement, may_be_notice=False)
    doubt = _doubt_about_first(article, page, agreement)
    if not (earlier and doubted) or doubt is None or doubt.degree is Degree.CERTAIN:
        return doubt
    if came_by_redirect(doubted) and not page.temporary_redirect:
        return doubt  # The redirect has ended, as it said it would.
    is_detour = page.temporary_redirect and not came_by_redirect(doubted)
    conflict = _doubt_about_revision(article, page, earlier, agreement, may_be_notice=not is_detour)
    if conflict and conflict.degree is Degree.CERTAIN:
        return conflict._replace(degree=Degree.STRONG)
    return conflict or doubt


def _doubt_about_first(article: Article, page: Page, agreement: float | None) -> Doubt | None:
    denied = agreement is not None and agreement < MAX_DENIAL
    if (article.dated_itself and not denied) or _is_named(article, page, agreement):
        return None
    size = size_of(article.text)
    if not article.dated_itself:
        if denied and (size < NOTICE_SIZE or page.temporary_redirect):
            return Doubt(Degree.CERTAIN, "the page is not about what its entry announces")
        if page.temporary_redirect and size < NOTICE_SIZE:
            return Doubt(Degree.CERTAIN, "the address was sent for now to a short page with no date")
    if size < NOTICE_SIZE:
        return Doubt(Degree.OPEN, "nothing shows that this short page is the story")
    if denied or page.temporary_redirect:
        return Doubt(Degree.OPEN, "nothing shows that the page is what its entry announces", company=2)
    return Doubt(Degree.SLIGHT, "nothing shows that the page is the story", company=3)


def _doubt_about_revision(
    article: Article, page: Page, earlier: Article, agreement: float | None, may_be_notice: bool
) -> Doubt | None:
    """`may_be_notice` says that the earlier text has no better claim to be the story, so that size may decide."""
    named = _is_named(article, page, agreement)
    retitled = text_key(article.title) != text_key(earlier.title)
    if retitled and (agreement or 0) >= MIN_AGREEMENT and _agreement_of_titles(article, earlier) < MIN_AGREEMENT:
        return None  # The feed announces this very change.
    size, earlier_size = size_of(article.text), size_of(earlier.text)
    shrunk = size < earlier_size / 2 and size < (NOTICE_SIZE if named else LONG_NOTICE_SIZE)
    if shrunk and not article.partial:
        vouched = named or article.dated_itself or size >= NOTICE_SIZE
        return Doubt(Degree.STRONG if vouched else Degree.CERTAIN, "the page is far shorter than the stored story")
    if named or share_of_runs(article.text, earlier.text) >= MIN_CONTINUITY:
        return None
    denied = agreement is not None and agreement < MAX_DENIAL
    may_fill_in = article.dated_itself or (may_be_notice and earlier_size < NOTICE_SIZE <= size)
    if denied or (retitled and not may_fill_in):
        # A stored text that is shorter still may itself be a notice, so it cannot settle the matter.
        may_be_story = article.dated_itself or size >= NOTICE_SIZE or (size > earlier_size and not denied)
        degree = Degree.STRONG if may_be_story else Degree.CERTAIN
        return Doubt(degree, "the page is neither the stored story nor what its entry announces")
    return Doubt(Degree.OPEN, "the page is not the stored story")


def settle(doubt: Doubt, company: Company, waited: bool, lasting: bool) -> Literal["store", "wait", "refuse"]:
    """`waited` says that the text has waited for company once, and `lasting` that try after try has given it."""
    if doubt.degree is Degree.CERTAIN or company.sharing >= doubt.company or company.condemned:
        return "refuse"
    if doubt.degree is Degree.STRONG:
        return "store" if lasting else "refuse"
    return "wait" if doubt.degree is Degree.OPEN and company.awaited and not waited else "store"


def mark_of(article: Article, page: Page, listed_url: str) -> str:
    """Return `text:place`. Addresses share the first half if they give one text, and both if they name one page."""
    place = listed_url if page.temporary_redirect else article.url or page.url
    way = _BY_REDIRECT if page.temporary_redirect else ""
    return f"{_digest(host_of(listed_url) + article.text)}:{_digest(url_key(place))}{way}"


def came_by_redirect(mark: str) -> bool:
    """Say whether a temporary redirect led to the marked text."""
    return mark.endswith(_BY_REDIRECT)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


def _agreement(article: Article, entry: Entry | None) -> float | None:
    """Return how well the page bears out its entry; None if the entry says too little."""
    if entry is None:
        return None
    if entry.title and entry.title == article.title:
        return 1.0
    claims = (entry.title, entry.summary[:SUMMARY_CHARACTERS])
    shares = [share for claim in claims if claim and (share := _share(claim, article)) is not None]
    return max(shares, default=None)


def _agreement_of_titles(article: Article, earlier: Article) -> float:
    return _share(earlier.title, article) or 0.0


def _is_named(article: Article, page: Page, agreement: float | None) -> bool:
    """The entry or, if that says too little, the address that was asked for has the page's words."""
    if agreement is not None and agreement >= MAX_DENIAL:
        return agreement >= MIN_AGREEMENT
    slug = urlsplit(page.requested_url or page.url).path.rstrip("/").rpartition("/")[2].partition(".")[0]
    return (_share(unquote(slug), article) or 0) > MIN_AGREEMENT


def _share(claim: str, article: Article) -> float | None:
    stems = stems_of(claim, language(article.language).standard)
    return share_of_stems(stems, f"{article.title}\n{article.text}")
