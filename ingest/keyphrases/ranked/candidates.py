"""The phrases that the model chooses among: whole names, RAKE's runs, their parts, and runs joined by "of"."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from ingest.keyphrases.core import Runs
from ingest.keyphrases.phrases import Phrases, hashes_at
from ingest.keyphrases.ranked.reading import Reading
from ingest.keyphrases.tagger import OTHER, VERB
from ingest.stoplist.publisher_tags import TagUses
from ingest.stoplist.statistics import GramCounts
from ingest.text import language as flag
from ingest.text.arrays import Bools, Floats, Hashes, Ints, extend
from ingest.text.document import Document
from ingest.text.names.mentions import CONCEPT, PERSON, PLACE
from ingest.text.patterns import SPACE
from ingest.text.stopwords import LEARNT

NO_NAME = -1


class Candidates(Phrases):
    """Phrases whose occurrences are in the order of the text. `first` and `length` give a name's fullest form."""

    def __init__(self, reading: Reading, runs: Runs, hashes: Hashes, forms: Runs | None = None) -> None:
        """`forms` has the form to show for each subject of the names, whose mentions have `_name_hashes`."""
        document = reading.document
        super().__init__(document, runs, reading.options.stem, hashes)
        self.reading = reading
        self.opening: Ints = self.first.copy()
        """Where the phrase first stands, in any form."""
        self.subject: Ints = np.full(len(self), NO_NAME)
        self.kind: Ints = np.full(len(self), CONCEPT)
        if forms:
            subjects = np.full(len(document), NO_NAME)
            subjects[document.names.first] = document.names.subject
            subjects = subjects[self.opening]
            names = ((subjects != NO_NAME) & (self.hashes == _name_hashes(document)[subjects])).nonzero()[0]
            subjects = self.subject[names] = subjects[names]
            self.first[names] = forms.first[subjects]
            self.length[names] = forms.last[subjects] - self.first[names]
            self.kind[names] = document.names.kind[subjects]
        self.stems: Hashes = hashes_at(document.stem, self.first, self.length)
        """The hashes by which the corpus knows the phrases."""
        self.tag_uses = TagUses(*np.zeros((2, len(self)), np.float32))
        if reading.tags:
            self.tag_uses = reading.tags.look_up(reading.origins.part[self.owner], self.stems)
        # A margin on each side lets neighbours be looked up with no check.
        self._repeats = np.zeros((int(self.lengths.max(initial=1)) + 4, len(document) + 4), np.float32)
        self._repeats[self.lengths, self.starts + 2] = (self.count * (self.count > 1)).repeat(self.count)
        self.bonds: Floats = np.maximum(self._repeats[2:4, 1:-2].max(axis=0), self._repeats[3, :-3])
        """For each position, and for the end, how often the commonest repeated phrase across it occurs."""

    def only(self, chosen: Bools) -> Self:
        """Return some of the phrases. What is known of their surroundings is still that of all."""
        some, at = copy(self), chosen.nonzero()[0]
        for name in ("count", "first", "length", "hashes", "owner", "opening", "subject", "kind", "stems"):
            setattr(some, name, getattr(self, name)[at])
        some.tag_uses = TagUses(self.tag_uses.tagged[at], self.tag_uses.held[at])
        occurrences = chosen.repeat(self.count)
        some.starts, some.lengths = self.starts[occurrences], self.lengths[occurrences]
        some.bounds = np.zeros(len(at) + 1, np.intp)
        some.count.cumsum(out=some.bounds[1:])
        for name in ("corpus_counts", "tagged_holders"):
            vars(some).pop(name, None)
        return some

    def repeats(self, first: Ints, length: Ints) -> Floats:
        """Return how often the phrase in each stretch occurs; zero unless it is a candidate, and repeated."""
        repeats: Floats = self._repeats[length, first + 2]
        return repeats

    def repeats_around(self, first: Ints, length: Ints) -> Floats:
        """Return `repeats` of the commonest phrase that adds one or two words to either end of each stretch."""
        width = self._repeats.shape[1]
        steps = np.array([[width + 2], [width + 1], [2 * width + 2], [2 * width]])
        around: Floats = self._repeats.take(length * width + first + steps).max(axis=0)
        return around

    @cached_property
    def corpus_counts(self) -> GramCounts:
        """How many articles hold each phrase, and how many repeat it. Phrases of four words are not counted."""
        if statistics := self.reading.statistics:
            return statistics.phrases(self.stems, self.length)
        return GramCounts(*np.zeros((2, len(self)), np.float32))

    @cached_property
    def tagged_holders(self) -> Floats:
        """Estimate how many of the articles whose tags teach this one hold each phrase."""
        if (tags := self.reading.tags) is None:
            return np.zeros(len(self), np.float32)
        parts, stem = self.reading.origins.part[self.owner], self.document.stem
        share = np.minimum(tags.share(parts, stem[self.first]), tags.share(parts, stem[self.first + self.length - 1]))
        holders: Floats = np.maximum(self.corpus_counts.df * share * tags.teaches(parts), self.tag_uses.held)
        return holders


def spans(
    document: Document, words: Hashes, alone: Bools, opens: Bools, inner: Bools, closes: Bools, longest: int
) -> tuple[Runs, Hashes]:
    """Collect the words that qualify `alone`, and the unbroken n-grams whose first, middle and last words do."""
    joined = document.gap == SPACE
    goes_on, ends = joined & inner, joined & closes
    starts = [alone.nonzero()[0]]
    hashes = [words[starts[0]]]
    alive, grams = opens, words
    for extra in range(1, min(longest, len(document))):
        grams = extend(grams[:-1], words[extra:])
        starts.append((alive[:-1] & ends[extra:]).nonzero()[0])
        hashes.append(grams[starts[-1]])
        alive = alive[:-1] & goes_on[extra:]
    first = np.concatenate(starts)
    lengths = np.arange(1, len(starts) + 1).repeat([len(at) for at in starts])
    return Runs(first, first + lengths), np.concatenate(hashes)


def propose(reading: Reading) -> Candidates:
    document, names = reading.document, reading.document.names
    word = (reading.marks <= LEARNT) & ~reading.habits.words
    runs, hashes = _runs_of_words(reading, word)
    if not reading.options.proper_nouns or not len(names.first):
        return Candidates(reading, runs, hashes)
    shown = _forms_to_show(document, reading.options.max_words)
    forms = Runs(names.first[shown], names.last[shown])
    # A name may hold stopwords, as "Will Smith" does, but not consist of them.
    before = np.zeros(len(document) + 1, np.intp)
    (reading.marks <= LEARNT).cumsum(out=before[1:])
    listed = (before[forms.last] > before[forms.first]) & (forms.last - forms.first <= reading.options.max_words)
    kept = listed[names.subject] & ~reading.habits.words[names.first]
    runs = Runs(np.concatenate((runs.first, names.first[kept])), np.concatenate((runs.last, names.last[kept])))
    return Candidates(reading, runs, np.concatenate((hashes, _name_hashes(document)[names.subject[kept]])), forms)


def _name_hashes(document: Document) -> Hashes:
    """Return for each subject a hash that no word or phrase has, nor another subject of its article."""
    first = document.names.first[document.names.fullest]
    return extend(document.position[first].astype(np.int64) + 1, document.word[first])


def _forms_to_show(document: Document, max_words: int) -> Ints:
    """Return for each name its fullest mention or, if that is too long, the longest that is not."""
    names = document.names
    lengths = names.last - names.first
    too_long = (lengths[names.fullest] > max_words).nonzero()[0].tolist()
    shown = names.fullest.copy() if too_long else names.fullest
    for subject in too_long:
        mentions = (names.subject == subject).nonzero()[0]
        shown[subject] = mentions[np.where(lengths[mentions] <= max_words, lengths[mentions], 0).argmax()]
    return shown


def _runs_of_words(reading: Reading, word: Bools) -> tuple[Runs, Hashes]:
    """Return the candidates that are more than a name. They may start with a whole name, or end in a place."""
    document, options, names = reading.document, reading.options, reading.document.names
    proper, joints = document.proper, document.name_joints
    inner = word
    if options.trigrams:
        link = document.has(flag.LINK)
        tie = document.has(flag.TIE)
        tie[1:-1] &= link[:-2]
        inner = word | link | tie
    named = proper | joints[:-1]
    kinds = names.kind[names.subject]
    persons = names.first[kinds == PERSON]
    if options.proper_nouns:
        inner = inner | joints[:-1]
        inner[persons] = False
    else:
        word, inner = word & ~named, inner & ~named

    # A phrase does not end in a verb or an adverb, unless the text uses that as a noun ("the killing").
    if document.language.capitalises_nouns:
        verbal = document.has(flag.LOWER)
    else:
        nominal = np.bincount(document.forms, document.follows(document.has(flag.NOMINAL)))[document.forms]
        verbal = (document.classes[:, VERB] + document.classes[:, OTHER] == 4) & (nominal == 0)
    alone = word & ~(named | verbal)
    alone[persons[document.gap[persons] == SPACE] - 1] = False  # What stands right before a person is a title.
    closes = alone.copy()
    if options.proper_nouns:
        ends = names.last[kinds == PLACE] - 1
        closes[ends] = word[ends]
    words = document.lemma if options.stem else document.word
    (first, last), hashes = spans(document, words, alone, word & ~joints[:-1], inner, closes, options.max_words)
    name_ends = np.zeros(len(document), np.intp)
    name_ends[names.first] = names.last
    more = name_ends[first] != last
    return Runs(first[more], last[more]), hashes[more]
