"""Articles as the ranker reads them."""

from typing import NamedTuple

from ingest.keyphrases.core import WordScores, find_runs
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.tagger import tagged
from ingest.stoplist.aliases import NO_ALIASES, Aliases
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.habits import Habits, find_habits
from ingest.stoplist.origin import Origins
from ingest.stoplist.publisher_tags import TagStatistics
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
    origins: Origins
    habits: Habits
    tags: TagStatistics | None
    """None where no other article's tags teach these anything."""
    aliases: Aliases

    def word_scores(self, weights: tuple[float, float, float]) -> WordScores:
        return WordScores(self.document, find_runs(self.document, self.marks == CONTENT), weights, self.options.stem)


def read(
    document: Document, marks: Ints, corpus: Corpus | None, options: KeyphraseOptions, origins: Origins
) -> Reading:
    document = tagged(document, options.tagger)
    statistics = corpus.statistics if corpus and corpus.articles else None
    habits = find_habits(document, origins, statistics)
    if corpus and corpus.pinned_out:
        habits = habits.without(corpus.pinned_out.covered(document), document)
    tags = statistics.tags if statistics and statistics.tags.teaches(origins.part).any() else None
    return Reading(
        document, marks, statistics, options, origins, habits, tags, corpus.aliases if corpus else NO_ALIASES
    )
