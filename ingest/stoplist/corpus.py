"""One version of what a language's corpus has taught, and of what the operator has decided."""

from collections.abc import Iterable, Mapping

from ingest.stoplist.aliases import Aliases
from ingest.stoplist.counts import Counts
from ingest.stoplist.learn import Stopword, compose, learn
from ingest.stoplist.phrase_list import PhraseList
from ingest.stoplist.statistics import Statistics
from ingest.text.arrays import Ints
from ingest.text.document import Document
from ingest.text.stopwords import CONTENT, FIXED, LEARNT, Stopwords


class Corpus:
    def __init__(
        self,
        language: str,
        stopwords: Iterable[Stopword],
        statistics: Statistics,
        pinned_out: Iterable[str] = (),
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        listed = list(stopwords)
        self.language = language
        self.statistics = statistics
        self.learnt = frozenset(stopword.word for stopword in listed if stopword.origin == "corpus")
        self.stopwords = Stopwords((stopword.word for stopword in listed if stopword.origin != "corpus"), self.learnt)
        self._pinned = PhraseList((stopword.word for stopword in listed if stopword.origin == "pinned"), language)
        self.pinned_out = PhraseList(pinned_out, language)
        self.aliases = Aliases(aliases or {}, language)

    @property
    def articles(self) -> int:
        return self.statistics.articles

    def mark(self, document: Document) -> Ints:
        """As `Stopwords.mark`, with the pins, which also hold for phrases and for acronyms."""
        marks = self.stopwords.mark(document)
        if self.pinned_out:
            marks[self.pinned_out.covered(document) & (marks == LEARNT)] = CONTENT
        if self._pinned:
            marks[self._pinned.covered(document) & (marks < FIXED)] = FIXED
        return marks

    @classmethod
    def from_counts(cls, counts: Counts) -> Corpus:
        return cls(counts.language, compose(counts, learn(counts), {}), counts.statistics())

    @classmethod
    def from_tallies(cls, language: str, tallies: Iterable[bytes]) -> Corpus:
        return cls.from_counts(Counts.of(language, tallies))
