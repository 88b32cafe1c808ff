"""One version of what a language's corpus has taught: its stoplist and its statistics."""

from collections.abc import Iterable

from ingest.stoplist.counts import Counts
from ingest.stoplist.learn import Stopword, compose, learn
from ingest.stoplist.statistics import Statistics
from ingest.text.stopwords import Stopwords


class Corpus:
    def __init__(self, language: str, stopwords: Iterable[Stopword], statistics: Statistics) -> None:
        listed = list(stopwords)
        self.language = language
        self.statistics = statistics
        self.learnt = frozenset(stopword.word for stopword in listed if stopword.origin == "corpus")
        self.stopwords = Stopwords((stopword.word for stopword in listed if stopword.origin != "corpus"), self.learnt)

    @property
    def articles(self) -> int:
        return self.statistics.articles

    @classmethod
    def from_counts(cls, counts: Counts) -> "Corpus":
        return cls(counts.language, compose(counts, learn(counts), {}), counts.statistics())

    @classmethod
    def from_tallies(cls, language: str, tallies: Iterable[bytes]) -> "Corpus":
        counts = Counts(language)
        counts.fold(tallies)
        return cls.from_counts(counts)
