"""From scored candidates to a list that says nothing twice, each phrase in its best form."""

import re

import numpy as np

from ingest.keyphrases.listing import Listing
from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.ranked.shifts import USUAL_TAG
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tagger import NOUN
from ingest.stoplist.origin import is_own_name
from ingest.text import language as flag
from ingest.text.arrays import Floats, within
from ingest.text.document import Document
from ingest.text.names.mentions import CONCEPT, NAME, PERSON, PLACE

MIN_ALONE = 2
SHORTEST_ROOT = 4
LONGEST_ENDING = 5
MIN_ADDRESS_MENTIONS = 3
PIECE_RATIO = 2
_WEB_ADDRESS = re.compile(r"[\w-]{2,}(\.[a-z]{2,3})+")


class Pool:
    """The candidates in lists, which are several times quicker than arrays for one value at a time."""

    def __init__(self, candidates: Candidates) -> None:
        document = candidates.document
        self.reading, self.stem = candidates.reading, candidates.stem
        self.listing = Listing(candidates, candidates.best(_display_merit(candidates)))
        self.bounds: list[int] = candidates.bounds.tolist()
        self.starts: list[int] = candidates.starts.tolist()
        self.lengths: list[int] = candidates.lengths.tolist()
        self.words: list[int] = within(candidates.starts, candidates.starts + candidates.lengths).tolist()
        self.word_bounds: list[int] = np.concatenate(([0], candidates.lengths.cumsum()))[candidates.bounds].tolist()
        self.length: list[int] = candidates.length.tolist()
        self.count: list[int] = candidates.count.tolist()
        self.kind: list[int] = candidates.kind.tolist()
        self.named: list[bool] = (candidates.subject != NO_NAME).tolist()
        self.usual_tag: list[bool] = (candidates.tag_uses.held >= USUAL_TAG).tolist()
        self.stems: list[int] = candidates.stems.tolist()
        nouns = document.classes[candidates.first + candidates.length - 1, NOUN]
        self.only_noun: list[bool] = ((nouns == 4) & (candidates.length == 1)).tolist()
        self.roots = _place_roots(document)


class Selection:
    """Is offered one article's phrases best first, and passes over those that repeat a better one."""

    def __init__(self, pool: Pool, article: int) -> None:
        self._pool = pool
        self._host = pool.reading.origins.hosts[article]
        self._roots = pool.roots[article] if pool.stem else ()
        self._by_stems: dict[int, int] = {}
        self._name_words: dict[str, int] = {}
        self._owners: dict[int, int] = {}
        self._keys: set[str] = set()
        self._spellings: dict[tuple[str, bool], int] = {}
        self.chosen: dict[int, Keyphrase] = {}

    def offer(self, phrase: int, score: float, rake_score: float) -> None:
        pool = self._pool
        words = pool.words[pool.word_bounds[phrase] : pool.word_bounds[phrase + 1]]
        # What publishers use as a tag is a subject of its own: "Trump administration" beside "Donald Trump".
        may_repeat = not (pool.usual_tag[phrase] or self._owners.keys().isdisjoint(words))
        if may_repeat and self._overlaps(phrase):
            return
        found = pool.reading.aliases.apply(pool.listing.keyphrase(phrase, score, rake_score))
        if found.key in self._keys:
            return
        plain_words = not pool.named[phrase] and found.tag.islower() and "." not in found.phrase
        if not plain_words and (
            self._is_site(phrase, found) or self._is_piece(phrase, found) or self._is_derived(phrase, found)
        ):
            return
        if self._is_variant(phrase, found):
            return
        self._keys.add(found.key)
        for at in words:
            self._owners[at] = phrase
        self.chosen[phrase] = found

    def _is_site(self, phrase: int, found: Keyphrase) -> bool:
        """A publisher names itself, and web addresses in passing, whatever the subject. A title says otherwise."""
        if found.section == "title":
            return False
        dotted = "." in found.phrase
        if dotted and self._pool.count[phrase] < MIN_ADDRESS_MENTIONS and _WEB_ADDRESS.fullmatch(found.phrase):
            return True
        return (dotted or self._pool.named[phrase]) and bool(self._host) and is_own_name(found.phrase, self._host)

    def _is_piece(self, phrase: int, found: Keyphrase) -> bool:
        """A lone "Forum" adds nothing to "World Forum", unless it is far commoner, or a place."""
        if not self._pool.named[phrase]:
            return False
        count = self._pool.count[phrase]
        if self._pool.length[phrase] == 1:
            return self._pool.kind[phrase] != PLACE and self._name_words.get(found.tag, 0) * PIECE_RATIO >= count
        self._name_words.update(dict.fromkeys(found.tag.split(), count))
        return False

    def _is_variant(self, phrase: int, found: Keyphrase) -> bool:
        """Catch what keys leave apart: e-mail and email, organise and organize, vote and voting."""
        kind = self._pool.kind[phrase]
        if not self._pool.stem or kind == PERSON:
            return False
        if kind == CONCEPT or self._pool.length[phrase] > 1:
            rival = self._by_stems.setdefault(self._pool.stems[phrase], phrase)
            if rival != phrase and not (self._pool.only_noun[phrase] and self._pool.only_noun[rival]):
                return True
        spelling = found.tag.lower().replace("z", "s").replace("-", "").replace(" ", "").replace(".", "")
        spelling = spelling.removesuffix("s") if kind != CONCEPT or found.tag[:2].isupper() else spelling
        if self._pool.reading.document.language.capitalises_nouns and spelling.endswith("erin"):
            spelling = spelling.removesuffix("in")  # "Wählerinnen und Wähler" are one subject.
        # "Høyre" is not "høyre".
        return self._spellings.setdefault((spelling, found.tag[0].isupper()), phrase) != phrase

    def _is_derived(self, phrase: int, found: Keyphrase) -> bool:
        """Say whether it is a place of the article with an ending, as "Kenyan" and "Ukrainian" are."""
        if self._pool.kind[phrase] < NAME or self._pool.length[phrase] > 1 or not found.tag.startswith(self._roots):
            return False
        return any(found.tag.startswith(root) and len(found.tag) - len(root) <= LONGEST_ENDING for root in self._roots)

    def _overlaps(self, phrase: int) -> bool:
        """Two phrases may share a word only if the shorter also stands alone, as "Labour" does beside "Labour MP"."""
        rivals: dict[int, int] = {}
        own = slice(self._pool.bounds[phrase], self._pool.bounds[phrase + 1])
        for start, size in zip(self._pool.starts[own], self._pool.lengths[own], strict=True):
            for rival in set(map(self._owners.get, range(start, start + size))):
                if rival is not None:
                    rivals[rival] = rivals.get(rival, 0) + 1
        size, count = self._size(phrase), self._pool.count[phrase]
        inside = 0
        for rival, shared in rivals.items():
            other = self._size(rival)
            if min(size, other) > 1 and size != other:
                return True
            if other >= size:
                inside += shared
            elif not self._outlives(rival, shared, count):
                return True
        return inside > 0 and not _stands_alone(count, inside)

    def _outlives(self, shorter: int, shared: int, longer_count: int) -> bool:
        """A word may be refined, as "crash" is by "air crash". A name needs a repeated phrase to be listed again."""
        if self._pool.named[shorter]:
            return longer_count > 1 and _stands_alone(self._pool.count[shorter], shared)
        return self._pool.count[shorter] - shared >= MIN_ALONE

    def _size(self, phrase: int) -> int:
        """A name counts as one word."""
        return 1 if self._pool.named[phrase] else self._pool.length[phrase]


def _stands_alone(count: int, shared: int) -> bool:
    return count - shared >= max(MIN_ALONE, count / 2)


def _place_roots(document: Document) -> list[tuple[str, ...]]:
    """Return each article's places, less a last vowel, which an ending may replace."""
    names = document.names
    subjects = (names.kind == PLACE).nonzero()[0]
    places = map(names.printed.__getitem__, subjects.tolist())
    roots = [place[:-1] if place.endswith(("a", "e", "o", "y")) else place for place in places]
    ranges = document.ranges(document.owner[names.first[names.fullest[subjects]]])
    return [tuple(root for root in roots[own] if len(root) >= SHORTEST_ROOT) for own in ranges]


def _display_merit(candidates: Candidates) -> Floats:
    """Rate each occurrence as the form to show: common, short, and not in a headline's or a sentence's capitals.

    A name is shown in its fullest form. If that stands in a credit or a dateline, the longest other form will do.
    """
    document, count = candidates.document, candidates.count
    at = np.concatenate((candidates.starts, candidates.starts + candidates.lengths - 1))
    flags = document.flags[at]
    merit = np.log1p(np.bincount(document.forms)[document.forms[at]]) - 0.1 * (document.end[at] - document.start[at])
    needless_capitals = 2 * ((flags & flag.CAPITAL > 0) & ~document.proper[at]) + 4 * (flags & flag.UPPER > 0)
    merit -= needless_capitals * ~document.telling[at] + 4 * (flags & flag.GENITIVE > 0)
    of_words = merit[: len(candidates.starts)] + merit[len(candidates.starts) :]
    fitting = candidates.lengths * (candidates.lengths <= candidates.length.repeat(count))
    of_names = np.where(candidates.starts == candidates.first.repeat(count), np.inf, fitting)
    return np.where((candidates.subject != NO_NAME).repeat(count), of_names, of_words)
