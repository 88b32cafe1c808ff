"""From scored candidates to a list that says nothing twice, each phrase in its best form."""

import re

import numpy as np

from ingest.keyphrases.core import keyphrase
from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.ranked.shifts import USUAL_TAG
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tagger import NOUN
from ingest.stoplist.origin import is_own_name
from ingest.text import language as flag
from ingest.text.arrays import Floats
from ingest.text.document import Document
from ingest.text.names.mentions import CONCEPT, NAME, PERSON, PLACE

MIN_ALONE = 2
SHORTEST_ROOT = 4
LONGEST_ENDING = 5
MIN_ADDRESS_MENTIONS = 3
PIECE_RATIO = 2
_WEB_ADDRESS = re.compile(r"[\w-]{2,}(\.[a-z]{2,3})+")


class Selection:
    """Is offered phrases best first, and passes over those that repeat a better one."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates, self._document = candidates, candidates.document
        # Lists are several times quicker than arrays for one value at a time.
        self._bounds: list[int] = candidates.bounds.tolist()
        self._starts: list[int] = candidates.starts.tolist()
        self._lengths: list[int] = candidates.lengths.tolist()
        self._length: list[int] = candidates.length.tolist()
        self._count: list[int] = candidates.count.tolist()
        self._kind: list[int] = candidates.kind.tolist()
        self._named: list[bool] = (candidates.subject != NO_NAME).tolist()
        self._usual_tag: list[bool] = (candidates.tag_uses.held >= USUAL_TAG).tolist()
        self._merit: list[float] = _display_merit(candidates).tolist()
        self._stems: list[int] = candidates.stems.tolist()
        nouns = candidates.document.classes[candidates.first + candidates.length - 1, NOUN]
        self._only_noun: list[bool] = ((nouns == 4) & (candidates.length == 1)).tolist()
        self._by_stems: dict[int, int] = {}
        self._aliases = candidates.reading.aliases
        self._host = candidates.reading.origin.host
        self._name_words: dict[str, int] = {}
        self._owners: dict[int, int] = {}
        self._keys: set[str] = set()
        self._spellings: dict[tuple[str, bool], int] = {}
        self._roots = _place_roots(self._document) if candidates.stem else ()
        self.chosen: dict[int, Keyphrase] = {}

    def offer(self, phrase: int, score: float, rake_score: float) -> None:
        head, tail = self._bounds[phrase], self._bounds[phrase + 1]
        starts, lengths = self._starts[head:tail], self._lengths[head:tail]
        words = starts
        if tail - head == 1:
            words = list(range(starts[0], starts[0] + lengths[0]))
        elif max(lengths) > 1:
            words = [at for start, length in zip(starts, lengths, strict=True) for at in range(start, start + length)]
        # What publishers use as a tag is a subject of its own: "Trump administration" beside "Donald Trump".
        may_repeat = not (self._usual_tag[phrase] or self._owners.keys().isdisjoint(words))
        if may_repeat and self._overlaps(phrase, starts, lengths):
            return
        shown = starts[0] if tail - head == 1 else self._shown(phrase, starts, lengths)
        found = keyphrase(self._document, starts, lengths, shown, score, rake_score, self._candidates.stem)
        found = self._aliases.apply(found)
        if found.key in self._keys:
            return
        plain_words = not self._named[phrase] and found.tag.islower() and "." not in found.phrase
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

    def _shown(self, phrase: int, starts: list[int], lengths: list[int]) -> int:
        if not self._named[phrase]:
            merit = self._merit[self._bounds[phrase] : self._bounds[phrase + 1]]
            return starts[merit.index(max(merit))]
        fullest: int = self._candidates.first.item(phrase)
        if fullest in starts:
            return fullest
        # The fullest form stands in a credit or a dateline, which is no occurrence.
        fitting = [length * (length <= self._length[phrase]) for length in lengths]
        return starts[fitting.index(max(fitting))]

    def _is_site(self, phrase: int, found: Keyphrase) -> bool:
        """A publisher names itself, and web addresses in passing, whatever the subject. A title says otherwise."""
        if found.section == "title":
            return False
        dotted = "." in found.phrase
        if dotted and self._count[phrase] < MIN_ADDRESS_MENTIONS and _WEB_ADDRESS.fullmatch(found.phrase):
            return True
        return (dotted or self._named[phrase]) and bool(self._host) and is_own_name(found.phrase, self._host)

    def _is_piece(self, phrase: int, found: Keyphrase) -> bool:
        """A lone "Forum" adds nothing to "World Forum", unless it is far commoner, or a place."""
        if not self._named[phrase]:
            return False
        count = self._count[phrase]
        if self._length[phrase] == 1:
            return self._kind[phrase] != PLACE and self._name_words.get(found.tag, 0) * PIECE_RATIO >= count
        self._name_words.update(dict.fromkeys(found.tag.split(), count))
        return False

    def _is_variant(self, phrase: int, found: Keyphrase) -> bool:
        """Catch what keys leave apart: e-mail and email, organise and organize, vote and voting."""
        kind = self._kind[phrase]
        if not self._candidates.stem or kind == PERSON:
            return False
        if kind == CONCEPT or self._length[phrase] > 1:
            rival = self._by_stems.setdefault(self._stems[phrase], phrase)
            if rival != phrase and not (self._only_noun[phrase] and self._only_noun[rival]):
                return True
        spelling = found.tag.lower().replace("z", "s").replace("-", "").replace(" ", "").replace(".", "")
        spelling = spelling.removesuffix("s") if kind != CONCEPT or found.tag[:2].isupper() else spelling
        # "Høyre" is not "høyre".
        return self._spellings.setdefault((spelling, found.tag[0].isupper()), phrase) != phrase

    def _is_derived(self, phrase: int, found: Keyphrase) -> bool:
        """Say whether it is a place of the article with an ending, as "Kenyan" and "Ukrainian" are."""
        if self._kind[phrase] < NAME or self._length[phrase] > 1 or not found.tag.startswith(self._roots):
            return False
        return any(found.tag.startswith(root) and len(found.tag) - len(root) <= LONGEST_ENDING for root in self._roots)

    def _overlaps(self, phrase: int, starts: list[int], lengths: list[int]) -> bool:
        """Two phrases may share a word only if the shorter also stands alone, as "Labour" does beside "Labour MP"."""
        rivals: dict[int, int] = {}
        for start, size in zip(starts, lengths, strict=True):
            for rival in set(map(self._owners.get, range(start, start + size))):
                if rival is not None:
                    rivals[rival] = rivals.get(rival, 0) + 1
        size, count = self._size(phrase), self._count[phrase]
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
        if self._named[shorter]:
            return longer_count > 1 and _stands_alone(self._count[shorter], shared)
        return self._count[shorter] - shared >= MIN_ALONE

    def _size(self, phrase: int) -> int:
        """A name counts as one word."""
        return 1 if self._named[phrase] else self._length[phrase]


def _stands_alone(count: int, shared: int) -> bool:
    return count - shared >= max(MIN_ALONE, count / 2)


def _place_roots(document: Document) -> tuple[str, ...]:
    """Return the places' names, less a last vowel, which an ending may replace."""
    names = document.names
    places = (names.printed[subject] for subject in (names.kind == PLACE).nonzero()[0].tolist())
    roots = (place[:-1] if place.endswith(("a", "e", "o", "y")) else place for place in places)
    return tuple(root for root in roots if len(root) >= SHORTEST_ROOT)


def _display_merit(candidates: Candidates) -> Floats:
    """Rate each occurrence as the form to show: common, short, and not in a headline's or a sentence's capitals."""
    document = candidates.document
    at = np.concatenate((candidates.starts, candidates.starts + candidates.lengths - 1))
    flags = document.flags[at]
    merit = np.log1p(np.bincount(document.forms)[document.forms[at]]) - 0.1 * (document.end[at] - document.start[at])
    needless_capitals = 2 * ((flags & flag.CAPITAL > 0) & ~document.proper[at]) + 4 * (flags & flag.UPPER > 0)
    merit -= needless_capitals * ~document.telling[at] + 4 * (flags & flag.GENITIVE > 0)
    both: Floats = merit[: len(candidates.starts)] + merit[len(candidates.starts) :]
    return both
