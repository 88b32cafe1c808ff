"""A stoplist as it applies to a document."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ingest.text.arrays import Bools, HashSet, Ints, hashes
from ingest.text.document import Document
from ingest.text.language import CAPITAL, CLITIC, NONWORD, SEED, STANDARD, UPPER, Language
from ingest.text.patterns import SPACE

CONTENT, LEARNT, FIXED, NOT_A_WORD = range(4)


class Stopwords:
    """Folded words of two kinds: fixed ones (standard, pinned or from a file) and those learnt from a corpus."""

    def __init__(self, fixed: Iterable[str], learnt: Iterable[str] = ()) -> None:
        self._fixed = HashSet(hashes(fixed))
        self._learnt = HashSet(hashes(learnt))

    def mark(self, document: Document) -> Ints:
        """Return CONTENT, LEARNT, FIXED or NOT_A_WORD for each word. Whatever is not CONTENT ends a RAKE candidate."""
        marks = np.zeros(len(document), np.int8)
        # A learnt word never breaks a name, not even where its capital could be the sentence's: "New York said".
        if self._learnt:
            named = document.proper | _paired(document, document.flags & (CAPITAL | STANDARD) == CAPITAL)
            marks[self._learnt.holds(document.word) & ~named] = LEARNT
        # US, WHO and IT are not the words us, who and it.
        upper = document.has(UPPER)
        acronym = upper & document.telling & ~document.has(SEED) & ~_paired(document, upper)
        marks[(self._fixed.holds(document.word) & ~acronym) | document.has(CLITIC)] = FIXED
        marks[document.has(NONWORD)] = NOT_A_WORD
        return marks


def _paired(document: Document, chosen: Bools) -> Bools:
    """Say which of the chosen words stand right beside another."""
    joints = np.zeros(len(chosen) + 1, bool)
    joints[1:-1] = chosen[1:] & chosen[:-1] & (document.gap[1:] == SPACE)
    return joints[1:] | joints[:-1]


@lru_cache(maxsize=64)
def standard_stopwords(language: Language) -> Stopwords:
    return Stopwords(language.standard | language.seed)
