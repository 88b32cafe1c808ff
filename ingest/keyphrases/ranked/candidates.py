"""The phrases that the model chooses among: RAKE's runs, their parts, and runs joined by a word such as "of"."""

from functools import cached_property

import numpy as np

from ingest.keyphrases.core import Runs
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.phrases import Phrases, gram_table
from ingest.stoplist.statistics import GramCounts, Statistics
from ingest.text import language as flag
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.document import Document
from ingest.text.patterns import SPACE
from ingest.text.stopwords import FIXED, LEARNT


class Candidates(Phrases):
    """Phrases whose occurrences are in the order of the text."""

    _counts: GramCounts | None = None

    def mean(self, rows: Floats) -> Floats:
        """Average each row of values, one for each occurrence, by phrase."""
        # Most phrases occur once, and `reduceat` is slow for short groups.
        means = rows.take(self.bounds[:-1], axis=1)
        repeated = self.count > 1
        if len(counts := self.count[repeated]):
            sums = np.add.reduceat(rows.compress(repeated.repeat(self.count), axis=1), counts.cumsum() - counts, axis=1)
            means[:, repeated] = sums / counts.astype(np.float32)
        return means

    @cached_property
    def bonds(self) -> Floats:
        """For each position up to the last phrase's end, how often the commonest phrase across it occurs (log)."""
        bonds = np.zeros(int((self.starts + self.lengths).max()) + 1, np.float32)
        counts = self.count.repeat(self.count)
        at = ((counts > 1) & (self.lengths > 1)).nonzero()[0]
        strength, starts, lengths = np.log(counts[at], dtype=np.float32), self.starts[at], self.lengths[at]
        for inside in range(1, int(lengths.max(initial=1))):
            np.maximum.at(bonds, starts + np.minimum(inside, lengths - 1), strength)
        return bonds

    def corpus_counts(self, statistics: Statistics | None) -> GramCounts:
        """Return how many articles hold each phrase, and how many repeat it. Phrases of four words are not counted."""
        if statistics is None:
            return GramCounts(*np.zeros((2, len(self)), np.float32))
        if self._counts is None:
            stems = self.hashes  # The corpus knows a phrase by its stems, also where stemming is off.
            if not self.stem:
                stems = gram_table(self.document, self.longest, True)[self.length - 1, self.first]
            self._counts = statistics.phrases(stems, self.length)
        return self._counts


def spans(
    document: Document, alone: Bools, opens: Bools, inner: Bools, closes: Bools, longest: int, stem: bool
) -> Candidates:
    """Collect the words that qualify `alone`, and the unbroken n-grams whose first, middle and last words do."""
    joined = document.gap == SPACE
    goes_on, ends = joined & inner, joined & closes
    starts = [alone.nonzero()[0]]
    alive = opens
    for extra in range(1, min(longest, len(document))):
        starts.append((alive[:-1] & ends[extra:]).nonzero()[0])
        alive = alive[:-1] & goes_on[extra:]
    first = np.concatenate(starts)
    lengths = np.arange(1, len(starts) + 1).repeat([len(at) for at in starts])
    return Candidates(document, Runs(first, first + lengths), stem)


def propose(document: Document, marks: Ints, options: KeyphraseOptions) -> Candidates:
    word = marks <= LEARNT
    proper = document.proper
    if options.stoplist is None:
        # "Will Smith" and "First Minister" keep their stopwords.
        joints = document.name_joints
        word |= (marks == FIXED) & document.has(flag.STANDARD) & proper & (joints[1:] | joints[:-1])
    if not options.proper_nouns:
        word &= ~proper
    inner = word
    if options.trigrams:
        link = document.has(flag.LINK)
        tie = document.has(flag.TIE)
        tie[1:-1] &= link[:-2] | (proper[:-2] & proper[2:])
        inner = word | link | tie
    # A phrase ends neither in an initial nor in a verb or adverb, unless the text uses that as a noun ("the killing").
    nominal = np.bincount(document.forms, document.follows(document.has(flag.NOMINAL)))[document.forms] > 0
    verbal = (document.classes[:, 2] + document.classes[:, 3] == 4) & ~nominal
    if document.language.capitalises_nouns:
        verbal = document.has(flag.LOWER)
    closes = word & ~np.where(proper, document.has(flag.ABBREVIATION), verbal)
    return spans(document, closes, word, inner, closes, options.max_words, options.stem)
