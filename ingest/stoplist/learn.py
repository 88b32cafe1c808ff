"""The odds-ratio stoplist: frequent words that tell no category and no stretch of time apart."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from ingest.stoplist.counts import Counts
from ingest.stoplist.figures import Figures, figures
from ingest.text.arrays import Bools
from ingest.text.language import language

MIN_ARTICLES = 50
MIN_FREQUENCY = 5
EVERYWHERE = 0.5
"""A word in this share of the articles is a stopword however it is spread."""


class Stopword(NamedTuple):
    word: str
    origin: str
    """`standard`, `corpus` or `pinned`."""
    document_frequency: int | None = None
    odds_ratio: float | None = None
    burstiness: float | None = None
    capitalised: float | None = None


class Limits(NamedTuple):
    share: float
    odds_ratio: float
    burstiness: float
    slack: float
    """What the document frequency is multiplied by, so that a listed word does not lose its place by a hair."""

    def admit(self, found: Figures, articles: int) -> Bools:
        frequency = found.document_frequency * self.slack
        frequent = (frequency >= MIN_FREQUENCY) & (found.document_frequency >= self.share * articles)
        even = ~(found.odds_ratio >= self.odds_ratio) & (found.burstiness < self.burstiness)
        admitted: Bools = frequent & (found.capitalised < 0.5) & (even | (frequency >= EVERYWHERE * articles))
        return admitted


MAX_WORDS = 300
ENTER = Limits(share=0.03, odds_ratio=3, burstiness=1.3, slack=1)
STAY = Limits(share=0.02, odds_ratio=4, burstiness=1.4, slack=1.25)


def learn(counts: Counts, previous: Collection[str] = ()) -> list[Stopword]:
    """Return the words learnt beyond the standard list, most frequent first. `previous` are those learnt last time."""
    standard = _standard(counts.language)
    # What a handful of articles share may be their subject. Only a language with no list at all takes that risk.
    if counts.articles < MIN_ARTICLES and standard:
        return []
    # Standard words compete for the places, so a language with a short list learns more than one with a long.
    words = sorted({*counts.spellings.values(), *previous, *standard})
    found = figures(counts, words)
    listed = np.fromiter(map(frozenset(previous).__contains__, words), bool, len(words))
    admitted = np.flatnonzero(np.where(listed, STAY.admit(found, counts.articles), ENTER.admit(found, counts.articles)))
    standing = found.document_frequency * np.where(listed, STAY.slack, ENTER.slack)
    best = admitted[np.argsort(-standing[admitted], kind="stable")[:MAX_WORDS]]
    return _describe(counts, {words[at]: "corpus" for at in best.tolist() if words[at] not in standard})


def compose(counts: Counts, learnt: Iterable[Stopword], pins: Mapping[str, bool]) -> list[Stopword]:
    """Return the whole list in use. A pin forces a word in (True) or out (False), whatever its origin."""
    origins = {stopword.word: "corpus" for stopword in learnt} | dict.fromkeys(_standard(counts.language), "standard")
    for word, inside in pins.items():
        folded = language(counts.language).fold(word)
        if inside:
            origins[folded] = "pinned"
        else:
            origins.pop(folded, None)
    return _describe(counts, origins)


def _standard(code: str) -> frozenset[str]:
    return language(code).standard | language(code).seed


def _describe(counts: Counts, origins: Mapping[str, str]) -> list[Stopword]:
    words = list(origins)
    rows = zip(words, *(column.tolist() for column in figures(counts, words)), strict=True)
    stopwords = [
        Stopword(word, origins[word], frequency, *(_rounded(measures) if frequency else ()))
        for word, frequency, *measures in rows
    ]
    return sorted(stopwords, key=lambda stopword: (-(stopword.document_frequency or 0), stopword.word))


def _rounded(measures: Sequence[float]) -> list[float | None]:
    return [None if isnan(measure) else round(measure, 3) for measure in measures]
