"""The odds-ratio stoplist: frequent words that tell no category and no stretch of time apart."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress
from math import isnan
from typing import NamedTuple

import numpy as np

from ingest.stoplist.counts import Counts
from ingest.stoplist.figures import Figures, figures
from ingest.stoplist.sketch import keys_of
from ingest.text.arrays import Bools, Ints, hashes
from ingest.text.language import language

MIN_ARTICLES = 50
MIN_FREQUENCY = 5
MAX_LEARNT = 150
MAX_LEARNT_ALONE = 300
"""For a language that has no standard list."""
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
    noun_burstiness: float
    """Stricter, as subjects are nouns, and one that spans several categories has a low odds ratio in each."""
    slack: float
    """What the document frequency is multiplied by, so that a listed word does not lose its place by a hair."""

    def frequent(self, frequency: Ints, articles: int) -> Bools:
        return frequency * self.slack >= max(MIN_FREQUENCY, self.share * articles)

    def admit(self, found: Figures, noun: Bools, articles: int) -> Bools:
        frequent = self.frequent(found.document_frequency, articles)
        everywhere = found.document_frequency * self.slack >= EVERYWHERE * articles
        scattered = found.burstiness < np.where(noun, self.noun_burstiness, self.burstiness)
        even = scattered & ~(found.odds_ratio >= self.odds_ratio)
        admitted: Bools = frequent & (found.capitalised < 0.5) & (even | everywhere)
        return admitted


# The gap keeps a word at a limit from flapping. A wider one makes the list depend on the order of the articles.
ENTER = Limits(share=0.025, odds_ratio=3, burstiness=1.3, noun_burstiness=1.17, slack=1)
STAY = Limits(share=0.025, odds_ratio=3.1, burstiness=1.31, noun_burstiness=1.18, slack=1.05)


def learn(counts: Counts, previous: Collection[str] = ()) -> list[Stopword]:
    """Return the words learnt beyond the standard list, most frequent first. `previous` are those learnt last time."""
    standard = _standard(counts.language)
    # What a handful of articles share may be their subject. Only a language with no list at all takes that risk.
    if counts.articles < MIN_ARTICLES and standard:
        return []
    words = sorted({*counts.tables.spellings.values(), *previous} - standard)
    frequency = counts.tables.document_frequency(keys_of(hashes(words)))
    words = list(compress(words, STAY.frequent(frequency, counts.articles)))
    found = figures(counts.tables, words)
    classes = language(counts.language).classes
    noun = np.array([classes.quarters(word)[0] >= 3 for word in words], bool)
    listed = np.fromiter(map(frozenset(previous).__contains__, words), bool, len(words))
    stays, enters = (limits.admit(found, noun, counts.articles) for limits in (STAY, ENTER))
    subject = noun & _of_a_subject(counts, words, found, stays)
    admitted = np.flatnonzero(np.where(listed, stays, enters) & ~subject)
    standing = found.document_frequency * np.where(listed, STAY.slack, ENTER.slack)
    most = MAX_LEARNT if standard else MAX_LEARNT_ALONE
    best = admitted[np.argsort(-standing[admitted], kind="stable")[:most]]
    return _describe(counts, {words[at]: "corpus" for at in best.tolist()})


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


def _of_a_subject(counts: Counts, words: Sequence[str], found: Figures, admitted: Bools) -> Bools:
    """Say which words are lesser forms of a word that was turned down: `musikken` shares the fate of `musikk`."""
    stems = list(map(language(counts.language).stem, words))
    commonest = {stems[at]: at for at in np.argsort(found.document_frequency, kind="stable").tolist()}
    return ~admitted[[commonest[stem] for stem in stems]]


def _standard(code: str) -> frozenset[str]:
    return language(code).standard | language(code).seed


def _describe(counts: Counts, origins: Mapping[str, str]) -> list[Stopword]:
    words = [word for word in origins if " " not in word]  # A pinned phrase has no figures.
    rows = zip(words, *(column.tolist() for column in figures(counts.tables, words)), strict=True)
    stopwords = [
        Stopword(word, origins[word], frequency, *(_rounded(measures) if frequency else ()))
        for word, frequency, *measures in rows
    ]
    stopwords += [Stopword(phrase, origin) for phrase, origin in origins.items() if " " in phrase]
    return sorted(stopwords, key=lambda stopword: (-(stopword.document_frequency or 0), stopword.word))


def _rounded(measures: Sequence[float]) -> list[float | None]:
    return [None if isnan(measure) else round(measure, 3) for measure in measures]
