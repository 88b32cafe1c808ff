"""From scored candidates to a list that says nothing twice, each phrase in its best form."""

from collections import Counter, defaultdict
from os.path import commonprefix

import numpy as np

from ingest.keyphrases.core import keyphrase
from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tagger import NOUN
from ingest.stoplist.origin import is_own_name
from ingest.text import language as flag
from ingest.text.arrays import Floats
from ingest.text.names.mentions import CONCEPT, PERSON, PLACE

MIN_ALONE = 2
SHARED_LETTERS = 5
LONGEST_ENDINGS = 3
_COMPARED = 20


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
        self._merit: list[float] = _display_merit(candidates).tolist()
        self._stems: list[int] = candidates.stems.tolist()
        nouns = candidates.document.classes[candidates.first + candidates.length - 1, NOUN]
        self._only_noun: list[bool] = (nouns == 4).tolist()
        self._by_stems: dict[int, int] = {}
        self._owners: dict[int, int] = {}
        self._keys: set[str] = set()
        self._spellings: dict[tuple[str, bool], list[tuple[str, int]]] = defaultdict(list)
        self.chosen: dict[int, Keyphrase] = {}

    def offer(self, phrase: int, score: float, rake_score: float) -> None:
        head, tail = self._bounds[phrase], self._bounds[phrase + 1]
        starts, lengths = self._starts[head:tail], self._lengths[head:tail]
        words = starts
        if max(lengths) > 1:
            words = [at for start, length in zip(starts, lengths, strict=True) for at in range(start, start + length)]
        if not self._owners.keys().isdisjoint(words) and self._overlaps(phrase, starts, lengths):
            return
        shown = self._shown(phrase, starts, lengths)
        found = keyphrase(self._document, starts, lengths, shown, score, rake_score, self._candidates.stem)
        found = self._candidates.reading.aliases.apply(found)
        if found.key in self._keys or self._is_site(phrase, found) or self._is_variant(phrase, found):
            return
        self._keys.add(found.key)
        self._owners.update(dict.fromkeys(words, phrase))
        self.chosen[phrase] = found

    def _shown(self, phrase: int, starts: list[int], lengths: list[int]) -> int:
        if len(starts) == 1:
            return starts[0]
        merit = self._merit[self._bounds[phrase] : self._bounds[phrase + 1]]
        if not self._named[phrase]:
            return starts[merit.index(max(merit))]
        fullest: int = self._candidates.first.item(phrase)
        if fullest in starts:
            return fullest
        # The fullest form stands in a credit or a dateline, which is no occurrence.
        fitting = [length * (length <= self._length[phrase]) for length in lengths]
        return starts[fitting.index(max(fitting))]

    def _is_site(self, phrase: int, found: Keyphrase) -> bool:
        """A publisher names itself whatever the subject, unless the title says that it is the subject."""
        host = self._candidates.reading.origin.host
        if not host or found.section == "title" or not (self._named[phrase] or "." in found.phrase):
            return False
        return is_own_name(found.phrase, host)

    def _is_variant(self, phrase: int, found: Keyphrase) -> bool:
        """Catch what keys leave apart: e-mail and email, organise and organize, Kenya and Kenyan, vote and voting."""
        kind = self._kind[phrase]
        if not self._candidates.stem or kind == PERSON:
            return False
        if kind == CONCEPT:
            rival = self._by_stems.setdefault(self._stems[phrase], phrase)
            if rival != phrase and not (self._only_noun[phrase] and self._only_noun[rival]):
                return True
        spelling = found.tag.lower().replace("z", "s").replace("-", "").replace(" ", "").replace(".", "")
        alike = self._spellings[spelling[:SHARED_LETTERS], found.tag[0].isupper()]
        for other, other_kind in alike[-_COMPARED:]:
            if spelling == other or ((kind == PLACE) != (other_kind == PLACE) and _derived(spelling, other)):
                return True
        alike.append((spelling, kind))
        return False

    def _overlaps(self, phrase: int, starts: list[int], lengths: list[int]) -> bool:
        """Two phrases may share a word only if the shorter mostly stands alone, as "Labour" does beside "Labour MP"."""
        rivals: Counter[int] = Counter()
        for start, size in zip(starts, lengths, strict=True):
            for rival in {self._owners[at] for at in range(start, start + size) if at in self._owners}:
                rivals[rival] += 1
        size, count = self._size(phrase), self._count[phrase]
        inside = 0
        for rival, shared in rivals.items():
            other = self._size(rival)
            if min(size, other) > 1 and size != other:
                return True
            if other >= size:
                inside += shared
            elif count == 1 or not _stands_alone(self._count[rival], shared):
                return True
        return inside > 0 and not _stands_alone(count, inside)

    def _size(self, phrase: int) -> int:
        """A name counts as one word."""
        return 1 if self._named[phrase] else self._length[phrase]


def _stands_alone(count: int, shared: int) -> bool:
    return count - shared >= max(MIN_ALONE, count / 2)


def _derived(one: str, other: str) -> bool:
    shared = len(commonprefix((one, other)))  # noqa: RUF071 (letters are meant, not folders)
    endings = one[shared:] + other[shared:]
    near = shared >= max(SHARED_LETTERS, min(len(one), len(other)) - 1)
    return near and len(endings) <= LONGEST_ENDINGS and endings.isalpha()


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
