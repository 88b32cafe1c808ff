"""An article as the ranker reads it."""

from copy import copy
from typing import NamedTuple

from ingest.keyphrases.core import WordScores, find_runs
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.tagger import tag
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.statistics import Statistics
from ingest.text.arrays import Ints
from ingest.text.document import Document
from ingest.text.stopwords import CONTENT

FITTED_WEIGHTS = (9.0, 6.0, 1.0)
"""The section weights behind the model's features. Other weights shift its verdict afterwards."""


class Reading(NamedTuple):
    document: Document
    marks: Ints
    statistics: Statistics | None
    options: KeyphraseOptions

    def word_scores(self, weights: tuple[float, float, float]) -> WordScores:
        return WordScores(self.document, find_runs(self.document, self.marks == CONTENT), weights, self.options.stem)


def read(document: Document, marks: Ints, corpus: Corpus | None, options: KeyphraseOptions) -> Reading:
    if options.tagger:
        document = copy(document)
        document.classes, document.proper = tag(document, options.tagger)
    return Reading(document, marks, corpus.statistics if corpus else None, options)
