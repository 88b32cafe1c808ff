"""Whether an imported record is a stored article again, a revision of one, or a new one.

Archives share ids, and publishers share texts, so it takes more than either to revise an article.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import blake2b

from ingest.article.copies import same_subject
from ingest.article.fingerprint import fingerprint, same_story
from ingest.article.identity import MIN_SHARED_RUNS, story_key
from ingest.article.model import Article
from ingest.article.overlap import share_of_runs, share_of_stems, stems_of
from ingest.web.urls import host_of

STAND_IN = "urn:newsrake:"
OPENING_CHARACTERS = 1000
MIN_TELLING_CHARACTERS = 200
"""A shorter text may be a notice that many articles have."""
MIN_SHARED_TITLE = 0.5
_SPACING = str.maketrans("", "", " \t\r\n\u00a0\u00ad")


@dataclass
class Version:
    """An article as a record gives it, or as it is stored."""

    article: Article
    digest: str
    keys: tuple[str, ...]
    """For a record, the `story_key` of each address that it may take; for a stored one, those of them that it has."""
    in_this_run: bool = False
    """Another record of this import has given it."""
    is_row: bool = True
    """The id of a page or a text file is only the file's name."""
    first_seen: datetime | None = None
    """Known only for an export's row."""
    stored_sketch: bytes | None = None

    @property
    def id(self) -> str:
        return "" if self.article.id is None else str(self.article.id)

    @cached_property
    def host(self) -> str:
        return host_of(self.article.url).removeprefix("www.")

    @cached_property
    def bare_body(self) -> str:
        return self.article.body.translate(_SPACING)

    @cached_property
    def sketch(self) -> bytes:
        if self.stored_sketch is not None:
            return self.stored_sketch
        story = fingerprint(self.article)
        return story.sketch if story else b""


def addresses_for(url: str, name: str, digest: str, run: str) -> list[str]:
    """Return the addresses that a new article may take, the best first. The last is one that no article has."""
    hashes = [short_hash(text.encode()) for text in (name, f"{name}\n{digest}", f"{name}\n{digest}\n{run}")]
    if host_of(url):
        return [url, *(f"{url.partition('#')[0]}#{each}" for each in hashes[1:])]
    return [url or STAND_IN + hashes[0], *(STAND_IN + each for each in hashes[1:])]


def short_hash(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def earlier_version(new: Version, stored: Iterable[Version], names_address: bool) -> Version | None:
    """Return the article that the record is, or revises. `names_address` says that its first address is the file's."""

    def is_at_address(old: Version) -> bool:
        is_earlier_issue = new.is_row and old.article.url == new.article.url
        return names_address and (is_earlier_issue or not set(old.keys).isdisjoint(new.keys))

    def likeness(old: Version) -> tuple[bool, ...]:
        same_title, same_body = new.article.title == old.article.title, new.article.body == old.article.body
        return is_at_address(old), new.digest == old.digest, new.id == old.id, same_title, same_body

    for old in sorted(stored, key=likeness, reverse=True):
        if _holds_at_address(new, old) if is_at_address(old) else _holds_elsewhere(new, old):
            return old
    return None


def _holds_at_address(new: Version, old: Version) -> bool:
    """A known address means a revision, unless the file itself shows that the address has had several stories."""
    if new.digest == old.digest or (new.id and new.id == old.id):
        return True
    if new.first_seen:
        return new.first_seen == old.first_seen or _same_text(new, old)
    may_be_another = old.in_this_run or _differ(new.id, old.id)
    return not may_be_another or _same_text(new, old)


def _holds_elsewhere(new: Version, old: Version) -> bool:
    if _differ(new.id, old.id) or _differ(new.host, old.host):
        return False
    one, other = new.article, old.article
    other_address = bool(new.host and old.host) and story_key(one.url) != story_key(other.url)
    if new.digest == old.digest and not other_address:
        return new.id == old.id or not old.in_this_run
    other_source = not new.host and not old.host and _differ(one.source.casefold(), other.source.casefold())
    other_day = bool(one.published and other.published and one.published.date() != other.published.date())
    same_title = bool(one.title) and one.title == other.title
    if new.id and old.id:
        if old.in_this_run and (other_source or other_address):
            return False
        is_rewritten = new.is_row and same_title and not (other_source or other_address or other_day)
        return is_rewritten or _same_text(new, old)
    if old.in_this_run or other_source or other_address:
        return False
    if not new.bare_body or new.bare_body != old.bare_body:
        return same_title and not other_day and _same_text(new, old)
    if not _differ(one.title, other.title):
        return len(one.body) >= MIN_TELLING_CHARACTERS or not other_day
    return len(one.body) >= MIN_TELLING_CHARACTERS and _is_title_edited(one, other)


def _is_title_edited(one: Article, other: Article) -> bool:
    """Two headlines over one text are one story's if they are alike, or if the text tells of both."""

    def is_told(title: str, text: str) -> bool:
        return (share_of_stems(stems_of(title), text) or 0) >= MIN_SHARED_TITLE

    return is_told(one.title, f"{other.title} {other.text}") or is_told(other.title, f"{one.title} {one.text}")


def _same_text(new: Version, old: Version) -> bool:
    one, other = new.article, old.article
    if one.body == other.body:
        return bool(one.body) or (one.title, one.lead) == (other.title, other.lead)
    if new.sketch and old.sketch:
        shares_most = same_story(new.sketch, old.sketch)
    else:
        shares_most = share_of_runs(one.text, other.text) >= MIN_SHARED_RUNS
    return shares_most and same_subject(one.title, one.text, other.title, other.text)


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other
