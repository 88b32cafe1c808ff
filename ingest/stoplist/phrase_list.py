"""Pinned words and phrases, as they apply to a document."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ingest.article.model import Article
from ingest.text.arrays import Bools, contains
from ingest.text.document import Document


class PhraseList:
    """Finds listed words as they are spelt, and listed phrases in any inflection."""

    def __init__(self, phrases: Iterable[str], language: str) -> None:
        by_length = defaultdict(list)
        for phrase in phrases:
            words = Document(Article("", "", phrase, language))
            if length := len(words):
                by_length[length].append(words.ngrams(length, stem=length > 1)[-1].item())
        self._hashes = {length: np.sort(hashes) for length, hashes in by_length.items()}

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def covered(self, document: Document) -> Bools:
        """Say which words stand in a listed phrase."""
        covered = np.zeros(len(document), bool)
        for length, hashes in self._hashes.items():
            starts = contains(hashes, document.ngrams(length, stem=length > 1)[-1]).nonzero()[0]
            covered[starts[:, None] + np.arange(length)] = True
        return covered
