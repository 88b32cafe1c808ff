"""Where the labels' own names stand in an article. A tag such as `Oslo` is found by that as much as by its subject."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.labels.bag import Bag, Keys, keys_of
from ingest.text.arrays import Floats, Ints
from ingest.text.document import Document
from ingest.text.language import STANDARD

NAME_WORDS = 4
_ASIDE = re.compile(r"\([^()]*\)")


class Mentions(NamedTuple):
    """A row for each of a name's words, and a column for each label."""

    weights: Floats
    """Zero for a word that the article lacks."""
    firsts: Floats


class Names(NamedTuple):
    keys: Keys
    """The stems of all names, in order."""
    words: Ints
    """By language, word and label: a place in `keys`. A short name repeats its last word."""

    @classmethod
    def of(cls, labels: Sequence[str], languages: Sequence[str]) -> Names:
        stems = np.array([[name_keys(label, language) for label in labels] for language in languages])
        keys = np.unique(stems)
        return cls(keys, np.ascontiguousarray(keys.searchsorted(stems).transpose(0, 2, 1)))

    def mentions(self, bag: Bag, language: int) -> Mentions:
        places = self.keys.searchsorted(bag.stems["key"])
        named = self.keys.take(places, mode="clip") == bag.stems["key"]
        weights, firsts = np.zeros((2, len(self.keys)), np.float32)
        weights[places[named]] = bag.stems["weight"][named]
        firsts[places[named]] = bag.stems["first"][named]
        return Mentions(weights.take(self.words[language]), firsts.take(self.words[language]))


def name_keys(label: str, language: str) -> Keys:
    """Return `NAME_WORDS` keys, without stopwords and without an aside, as in "Mercury (planet)"."""
    document = Document(Article(_ASIDE.sub(" ", label), "", "", language))
    telling = document.stem[~document.has(STANDARD)]
    keys = keys_of(telling if len(telling) else document.stem)
    if not len(keys):
        return np.zeros(NAME_WORDS, np.uint32)
    return keys.take(np.arange(NAME_WORDS), mode="clip")
