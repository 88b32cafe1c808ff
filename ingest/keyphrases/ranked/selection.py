"""From scored candidates to a list that says nothing twice, each phrase in its best form."""

from collections import Counter, defaultdict, deque
from os.path import commonprefix

import numpy as np

from ingest.keyphrases.ranked.candidates import Candidates
from ingest.text import language as flag
from ingest.text.arrays import Floats
from ingest.text.document import Document

MIN_ALONE = 2
SHARED_LETTERS = 5
_COMPARED = 20
_LOOSE = str.maketrans({"z": "s", "-": None, " ": None, ".": None})


class Selection:
    """Is offered phrases best first, and passes over those that repeat a better one."""

    def __init__(self, document: Document, candidates: Candidates, stem: bool) -> None:
        self._document, self._candidates, self._stem = document, candidates, stem
        self._owners = [-1] * len(document)
        self._spellings: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_COMPARED))
        self.chosen: list[int] = []

    def offer(self, phrase: int) -> None:
        owners = self._owners
        length, starts = self._candidates.length.item(phrase), self._candidates.occurrences(phrase)
        rivals = [rival for start in starts for rival in set(owners[start : start + length]) if rival >= 0]
        if rivals and self._overlaps(phrase, Counter(rivals)):
            return
        if self._stem:
            written = self._document.written(starts[0], starts[0] + length)
            if length > 1 and self._document.name_joints[starts[0] + 1]:
                # Stemmers miss the case endings of names, which every word of one may take.
                written = "".join(word[:SHARED_LETTERS] if word.isalpha() else word for word in written.split())
            spelling = self._document.language.fold(written).translate(_LOOSE)
            alike = self._spellings[spelling[:SHARED_LETTERS]]
            if alike and any(_variants(spelling, other) for other in alike):
                return
            alike.append(spelling)
        self.chosen.append(phrase)
        for start in starts:
            owners[start : start + length] = [phrase] * length

    def _overlaps(self, phrase: int, rivals: Counter[int]) -> bool:
        """Two phrases may share a word only if the shorter mostly stands alone, as "Labour" does beside "Labour MP"."""
        candidates = self._candidates
        length, count = candidates.length.item(phrase), candidates.count.item(phrase)
        first = candidates.first.item(phrase)
        inside = 0
        for rival, shared in rivals.items():
            other = candidates.length.item(rival)
            if min(length, other) > 1 and length != other:
                return True
            if other >= length:
                inside += shared
            elif not _stands_alone(candidates.count.item(rival), shared) or (
                count == 1 and not self._document.proper[first : first + length].all()
            ):
                return True
        return inside > 0 and not _stands_alone(count, inside)


def _stands_alone(count: int, shared: int) -> bool:
    return count - shared >= max(MIN_ALONE, count / 2)


def _variants(one: str, other: str) -> bool:
    """Catch what the stemmer leaves apart: Kenya and Kenyan, e-mail and email, organise and organize."""
    shared = len(commonprefix((one, other)))  # noqa: RUF071 (letters are meant, not folders)
    endings = one[shared:] + other[shared:]
    near = shared >= max(SHARED_LETTERS, min(len(one), len(other)) - 1) and len(endings) <= 3 and endings.isalpha()
    return near or not endings


def display_merit(document: Document, candidates: Candidates) -> Floats:
    """Rate each occurrence as the form to show: common, short, and not in a headline's or a sentence's capitals."""
    forms, proper = document.forms, document.proper
    # A name's shorter form is the one without a genitive or a case ending.
    merit = np.log1p(np.bincount(forms))[forms] - (document.end - document.start) * np.where(proper, 0.7, 0.1)
    merit -= ~document.telling * (document.has(flag.CAPITAL) * np.where(proper, 0.01, 2) + 4 * document.has(flag.UPPER))
    merit -= 4 * document.has(flag.GENITIVE)
    both: Floats = merit[candidates.starts] + merit[candidates.starts + candidates.lengths - 1]
    return both
