"""Whether a text is a new article, a revision of a known one, or only another way to a known one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ingest.article.fingerprint import same_story
from ingest.web.urls import url_key


@dataclass(frozen=True, slots=True)
class Identity:
    id: int
    url: str
    page_url: str
    """Where the text came from. It differs from `url` when the page named a canonical address."""
    writer: int
    """The id of the listed address that led to the text."""
    title: str
    sketch: bytes
    bands: tuple[int, ...]
    partial: bool
    duplicate_of: int | None = None

    @property
    def borrowed(self) -> bool:
        return self.url != self.page_url and url_key(self.url) != url_key(self.page_url)

    def tells_story_of(self, other: "Identity") -> bool:
        return bool(self.sketch and other.sketch and same_story(self.sketch, other.sketch))

    def resembles(self, other: "Identity") -> bool:
        return (bool(self.title) and self.title == other.title) or self.tells_story_of(other)


@dataclass(frozen=True, slots=True)
class Placement:
    article: Identity
    write: bool
    """False when the known article stays as it is."""
    evicted: Identity | None = None
    """An article that had claimed this address wrongly, back under its own."""
    orphans: bool = False
    """The revision tells another story, so the copies of the old one need a new original."""


class Register:
    """The known articles that a batch may touch. Placing a text updates it, so a batch agrees with itself."""

    def __init__(self, known: Iterable[Identity]) -> None:
        self._by_id: dict[int, Identity] = {}
        self._by_key: dict[str, Identity] = {}
        for article in known:
            self._put(article)

    def _put(self, article: Identity) -> None:
        if before := self._by_id.get(article.id):
            del self._by_key[url_key(before.url)]
        self._by_id[article.id] = self._by_key[url_key(article.url)] = article

    def get(self, article_id: int | None) -> Identity | None:
        return None if article_id is None else self._by_id.get(article_id)

    def place(self, text: Identity, leads_to: int | None = None) -> Placement:
        """Place a text, which comes with an unused id. `leads_to` is the article that its address gave before."""
        linked, holder, evicted = self.get(leads_to), self._by_key.get(url_key(text.url)), None
        if holder and holder.writer != text.writer and not text.resembles(holder):
            # Two stories claim one address: it goes to the one that was served there, else to the first.
            if text.borrowed:
                text = replace(text, url=text.page_url)
                holder = self._by_key.get(url_key(text.url))
            elif holder.borrowed and url_key(holder.page_url) not in self._by_key:
                self._put(evicted := replace(holder, url=holder.page_url))
                holder = None
        own = linked if linked and linked.writer == text.writer else None
        known = own or holder
        if known and not self._may_revise(text, known, holder):
            return Placement(known, write=False)
        orphans = bool(known and known.duplicate_of is None and known.sketch and not text.tells_story_of(known))
        if known:
            text = replace(text, id=known.id)
        stays_original = known and known.duplicate_of is None and not orphans and known.sketch
        text = replace(text, duplicate_of=None if stays_original else self._original_of(text))
        self._put(text)
        return Placement(text, write=True, evicted=evicted, orphans=orphans)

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
