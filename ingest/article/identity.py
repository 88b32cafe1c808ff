"""Whether a text is a new article, a revision of a known one, or only another way to a known one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ingest.article.copies import same_subject
from ingest.article.fingerprint import same_story
from ingest.article.overlap import share_of_runs
from ingest.web.urls import url_key

MIN_SHARED_RUNS = 0.5
STUB_CHARACTERS = 300
"""A story that begins this small, and then doubles, has been filled in, even if none of its words are left."""


def story_key(url: str) -> str:
    """An address has an anchor only where a page has several stories, as a live page has posts."""
    page, mark, anchor = url.partition("#")
    return url_key(page) + mark + anchor


@dataclass(frozen=True, slots=True)
class Identity:
    id: int
    key: str
    """The `story_key` of `url`, unless a later story has taken over the address."""
    url: str
    page_url: str
    """Where the text came from. It differs from `url` when the page named a canonical address."""
    writer: int
    """The id of the listed address that led to the text."""
    title: str
    text: str
    sketch: bytes
    bands: tuple[int, ...]
    partial: bool
    duplicate_of: int | None = None

    @property
    def borrowed(self) -> bool:
        return self.url != self.page_url and story_key(self.url) != story_key(self.page_url)

    def at_own_address(self) -> Identity:
        return replace(self, url=self.page_url, key=story_key(self.page_url))

    def tells_story_of(self, other: Identity) -> bool:
        return same_story(self.sketch, other.sketch) and same_subject(self.title, self.text, other.title, other.text)

    def resembles(self, other: Identity) -> bool:
        """Whether two texts at one address are forms of one article. A column's title alone does not show that."""
        same_title = bool(self.title) and self.title == other.title
        if same_title and (self.partial or other.partial):
            return True
        if not same_title and self.sketch and other.sketch:
            return self.tells_story_of(other)
        shares_most = share_of_runs(self.text, other.text) >= MIN_SHARED_RUNS
        return shares_most and same_subject(self.title, self.text, other.title, other.text)

    def follows_on(self, earlier: Identity) -> bool:
        filled_in = len(earlier.text) < STUB_CHARACTERS and len(self.text) > 2 * len(earlier.text)
        return filled_in or self.resembles(earlier)


@dataclass(frozen=True, slots=True)
class Placement:
    article: Identity
    write: bool
    """False when the known article stays as it is."""
    evicted: Identity | None = None
    """An article that had claimed this address wrongly, back under its own."""
    superseded: Identity | None = None
    """The story that this address had before, as a daily briefing's does. It is kept under a key of its own."""
    orphans: bool = False
    """The revision tells another story, so the copies of the old one need a new original."""

    @property
    def moves_others(self) -> bool:
        return bool(self.evicted or self.superseded or self.orphans)


class Register:
    """The known articles that a batch may touch. Placing a text updates it, so a batch agrees with itself."""

    def __init__(self, known: Iterable[Identity]) -> None:
        self._by_id: dict[int, Identity] = {}
        self._by_key: dict[str, Identity] = {}
        for article in known:
            self._put(article)

    def _put(self, article: Identity) -> None:
        if before := self._by_id.get(article.id):
            del self._by_key[before.key]
        self._by_id[article.id] = self._by_key[article.key] = article

    def get(self, article_id: int | None) -> Identity | None:
        return None if article_id is None else self._by_id.get(article_id)

    def confirm(self, article_id: int | None, writer: int) -> Placement | None:
        """Place an article that is redone from its stored text. It stays a copy only if it still counts as one."""
        if (known := self.get(article_id)) is None:
            return None
        original = self.get(known.duplicate_of)
        if original and not known.tells_story_of(original):
            self._put(known := replace(known, duplicate_of=None))
        return Placement(known, write=known.writer == writer)

    def place(self, text: Identity, leads_to: int | None = None, reissued: bool = False) -> Placement:
        """Place a text, which comes with an unused id.

        `leads_to` is the article that its address gave before, and `reissued` says that the feed calls it a new entry.
        """
        linked = self.get(leads_to)
        own = linked if linked and linked.writer == text.writer else None
        superseded = None
        if own and reissued and not text.follows_on(own):
            self._put(superseded := replace(own, key=f"{own.key}#{own.id}"))
            own = None
        text, holder, evicted = self._settle_address(text)
        known = own or holder
        if known and not self._may_revise(text, known, holder):
            return Placement(known, write=False, superseded=superseded)
        was_original = bool(known and known.duplicate_of is None and known.sketch)
        stays_original = bool(known and was_original and text.tells_story_of(known))
        if known:
            text = replace(text, id=known.id)
        text = replace(text, duplicate_of=None if stays_original else self._original_of(text))
        self._put(text)
        return Placement(text, True, evicted, superseded, orphans=was_original and not stays_original)

    def _settle_address(self, text: Identity) -> tuple[Identity, Identity | None, Identity | None]:
        """Return the text at the address that it gets, the article that is there, and one that was moved away.

        When two stories claim one address, it goes to the one that was served there, or else to the first.
        """
        holder = self._by_key.get(text.key)
        if holder is None or holder.writer == text.writer or text.resembles(holder):
            return text, holder, None
        if text.borrowed:
            text = text.at_own_address()
            return text, self._by_key.get(text.key), None
        if holder.borrowed and story_key(holder.page_url) not in self._by_key:
            self._put(evicted := holder.at_own_address())
            return text, None, evicted
        return text, holder, None

    @staticmethod
    def _may_revise(text: Identity, known: Identity, holder: Identity | None) -> bool:
        if holder and holder.id != known.id:
            return False  # The address now leads to another article. Both are kept.
        if text.partial and not known.partial:
            return False
        # An address that redirects here from elsewhere brings a stranger's feed entry with it, and revises nothing.
        return text.writer == known.writer or (holder is not None and known.borrowed and not text.borrowed)

    def _original_of(self, text: Identity) -> int | None:
        bands = set(text.bands)
        originals = (
            other.id
            for other in self._by_id.values()
            if other.id != text.id
            and other.duplicate_of is None
            and not bands.isdisjoint(other.bands)
            and text.tells_story_of(other)
        )
        return next(originals, None)
