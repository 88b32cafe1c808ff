"""Finding the address under which each record of an import is stored, and which records are stored already."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ingest.article.identity import story_key
from ingest.article.model import Article
from ingest.errors import RejectedError
from ingest.sources.record import Record
from ingest.sources.revisions import OPENING_CHARACTERS, STAND_IN, Version, addresses_for, earlier_version, short_hash
from ingest.web.page import Page
from ingest.web.urls import clean_url
from schema.articles.records import content_of
from schema.worklist.importing import Address, Candidate, Imported, Surroundings

UNLISTED = Address(None, False, None)


@dataclass(frozen=True)
class Text:
    record: Record
    article: Article | Exception
    """The error, for a page that is no article."""
    version: Version
    addresses: list[str]
    names_address: bool

    @cached_property
    def digests(self) -> set[str]:
        """Those under which it may have been imported before."""
        if self.record.first_reading is None:
            return {self.version.digest}
        first = replace(self.record.first_reading, language=self.version.article.language)
        return {self.version.digest, str(content_of(first)["digest"])}

    @cached_property
    def marks(self) -> set[str]:
        """What it has in common with any record that it may revise."""
        return {self.version.keys[0], self.version.id, self.version.bare_body[: OPENING_CHARACTERS // 10]} - {""}


class Place(NamedTuple):
    text: Text
    address: str
    article_url: str
    is_known: bool

    @property
    def imported(self) -> Imported:
        return Imported(self.address, self.text.version.digest, self.text.version.id)


def text_of(record: Record, item: Article | Page, article: Article | Exception, run: str) -> Text:
    url = _clean(item.url) if isinstance(item, Page) else item.url
    is_row = isinstance(item, Article) and bool(item.title)
    if isinstance(article, Exception):
        digest = short_hash(item.body if isinstance(item, Page) else record.place.encode())
        addresses, given = [url or STAND_IN + digest], Article("", "", "", "und")
    else:
        digest = str(content_of(article)["digest"])
        # The stand-in addresses in users' databases are made of this name.
        name = f"{article.id}\n{article.title if is_row and article.id is not None else digest}"
        addresses, given = addresses_for(url, name, digest, run), article
    version = Version(given, digest, tuple(map(story_key, addresses)), is_row=is_row, first_seen=record.first_seen)
    return Text(record, article, version, addresses, names_address=bool(url))


def places_of(texts: list[Text], around: Surroundings) -> list[Place]:
    """Place each text as if those before it had been stored."""
    placed: dict[str, Candidate] = {}
    by_mark: dict[str, set[str]] = {}
    places = []
    for text, stored in zip(texts, around.candidates, strict=True):
        near = sorted({key for mark in text.marks for key in by_mark.get(mark, ())})
        candidates = [placed[key] for key in near] + [each for each in stored if story_key(each.address) not in near]
        place = _place(text, candidates, around, taken=set(placed))
        places.append(place)
        if isinstance(text.article, Article):
            key = story_key(place.address)
            article = replace(text.article, url=place.article_url)
            version = replace(text.version, article=article, keys=(key,), in_this_run=True)
            placed[key] = Candidate(version, place.address, version.digest)
            for mark in text.marks:
                by_mark.setdefault(mark, set()).add(key)
    return _last_of_each(places, around)


def _last_of_each(places: list[Place], around: Surroundings) -> list[Place]:
    """Of several versions for one address only the last is stored, and not even that if it is there already."""
    stored = {(story_key(each.address), each.version.digest) for near in around.candidates for each in near}
    versions: dict[str, list[int]] = {}
    for at, place in enumerate(places):
        if not place.is_known:
            versions.setdefault(story_key(place.address), []).append(at)
    known = set()
    for key, (*earlier, last) in versions.items():
        known.update(earlier)
        if earlier and (key, places[last].text.version.digest) in stored:
            known.add(last)
    return [place._replace(is_known=True) if at in known else place for at, place in enumerate(places)]


def _place(text: Text, candidates: list[Candidate], around: Surroundings, taken: set[str]) -> Place:
    new = text.version
    if isinstance(text.article, Exception):
        there = around.addresses.get(new.keys[0], UNLISTED)
        return Place(text, text.addresses[0], "", there.removed or there.imported == new.digest)
    if around.addresses.get(new.keys[0], UNLISTED).removed:
        return Place(text, text.addresses[0], "", is_known=True)
    if old := earlier_version(new, (candidate.version for candidate in candidates), text.names_address):
        return _in_place_of(text, next(each for each in candidates if each.version is old), around)
    address, there = next(
        (address, there)
        for address, key in zip(text.addresses, new.keys, strict=True)
        if (there := around.addresses.get(key, UNLISTED)).article_id is None and key not in taken
    )
    was_removed = there.removed or not around.removed.isdisjoint(text.digests)
    return Place(text, address, new.article.url if address == text.addresses[0] else address, was_removed)


def _in_place_of(text: Text, earlier: Candidate, around: Surroundings) -> Place:
    new, old = text.version, earlier.version
    address, imported, url = earlier.address, earlier.imported, old.article.url
    gains_address = False
    if text.names_address and new.keys[0] in old.keys:
        address, url = text.addresses[0], new.article.url
        imported = imported if old.in_this_run else around.addresses.get(new.keys[0], UNLISTED).imported
    elif new.host and story_key(new.article.url.partition("#")[0]) != story_key(url.partition("#")[0]):
        url, gains_address = new.article.url, text.names_address
    gains_id = bool(new.id) and not old.id
    return Place(text, address, url, new.digest in (old.digest, imported) and not gains_address and not gains_id)


def _clean(url: str) -> str:
    try:
        return clean_url(url)
    except RejectedError:
        return ""
