"""A stoplist as it applies to a document."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ingest.text.arrays import Ints, contains, hashes
from ingest.text.document import Document
from ingest.text.language import CLITIC, NONWORD, SEED, UPPER, Language
from ingest.text.patterns import SPACE

CONTENT, LEARNT, FIXED, NOT_A_WORD = range(4)


class Stopwords:
    """Folded words of two kinds: fixed ones (standard, pinned or from a file) and those learnt from a corpus."""

    def __init__(self, fixed: Iterable[str], learnt: Iterable[str] = ()) -> None:
        self._fixed = np.sort(hashes(fixed))
        self._learnt = np.sort(hashes(learnt))

    def mark(self, document: Document) -> Ints:
        """Return CONTENT, LEARNT, FIXED or NOT_A_WORD for each word. Whatever is not CONTENT ends a RAKE candidate."""
        marks = np.zeros(len(document), np.int8)
        marks[contains(self._learnt, document.word) & ~document.proper] = LEARNT
        # US, WHO and IT are not the words us, who and it.
        acronym = document.has(UPPER) & document.telling & ~document.has(SEED)
        joined = document.has(UPPER)[1:] & document.has(UPPER)[:-1] & (document.gap[1:] == SPACE)
        acronym[1:] &= ~joined
        acronym[:-1] &= ~joined
        marks[(contains(self._fixed, document.word) & ~acronym) | document.has(CLITIC)] = FIXED
        marks[document.has(NONWORD)] = NOT_A_WORD
        return marks


@lru_cache(maxsize=64)
def standard_stopwords(language: Language) -> Stopwords:
    return Stopwords(language.standard | language.seed)
