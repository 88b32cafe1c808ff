"""What speaks for each label of an article, before it is turned into a probability."""

from typing import NamedTuple

import numpy as np

from ingest.labels.bag import Bag
from ingest.labels.names import NAME_WORDS, Names
from ingest.labels.vectors import Topics, Vocabulary, Weights
from ingest.text.arrays import Floats, Ints

CANDIDATES = 30
"""Only so many of an article's labels get a probability."""
NAME_BONUS = 0.2
CLOSENESS_BONUS = 0.03
LEAST_TOP_SCORE = 0.05


class Profiles(NamedTuple):
    """What each label's examples have in common."""

    centres: Floats
    """By language, label and topic. Its product with the direction of a typical example is one."""
    examples: Floats
    """How many there were."""
    share: Floats
    """Of all examples."""
    named_share: Floats
    """Of the examples in which the label's name stands, the share that have the label."""
    naming_share: Floats
    """Of the label's examples, the share in which its name stands."""
    usual_weight: Floats
    """The mean weight of the name's words in the label's examples."""
    background_weight: Floats
    """The same in all examples."""


class Evidence(NamedTuple):
    labels: Ints
    scores: Floats
    """Of the linear model: near one for a label that applies, and near zero for one that does not."""
    closeness: Floats
    """To the label's examples: one for a typical example, and zero for an unrelated article."""
    details: Floats | None = None
    """For a classifier of several labels, a row of figures for each label."""


class Scorer(NamedTuple):
    vocabulary: Vocabulary
    topics: Topics
    weights: Weights
    names: Names
    profiles: Profiles

    def evidence(self, bag: Bag, language: int, several: bool) -> Evidence:
        words = self.vocabulary.words(bag)
        projection = self.topics.project(words)
        scores = self.weights.of_stems.weighted_sum(words.rows, words.weights)
        scores += (projection * self.topics.stretch(projection)) @ self.weights.of_topics
        closeness = self.profiles.centres[language] @ self.topics.direction(projection)
        if several:
            return self._candidates(bag, language, scores, closeness)
        at = _best(scores)
        return Evidence(at, scores[at], closeness[at])

    def shares(self, bag: Bag, label: int) -> tuple[Ints, Floats]:
        """Return the rows of an article's stems, and what each adds to the label's score."""
        words = self.vocabulary.words(bag)
        per_topic = self.topics.stretch(self.topics.project(words)) * self.weights.of_topics[:, label]
        direct = self.weights.of_stems.rows(words.rows)[:, label]
        return words.rows, words.weights * (direct + self.topics.of_stems.rows(words.rows) @ per_topic)

    def _candidates(self, bag: Bag, language: int, scores: Floats, closeness: Floats) -> Evidence:
        profiles, mentions = self.profiles, self.names.mentions(bag, language)
        whole_name = mentions.weights.min(axis=0)
        promise = scores + NAME_BONUS * profiles.named_share * np.log1p(whole_name) + CLOSENESS_BONUS * closeness
        # While a classifier is measured, it has not yet seen the labels that only newer articles have.
        promise[profiles.examples == 0] = -np.inf
        at = _best(promise)
        at = at[profiles.examples[at] > 0]

        scores, closeness, whole_name = scores[at], closeness[at], whole_name[at]
        weights, firsts = mentions.weights[:, at], mentions.firsts[:, at]
        named, last_word = whole_name > 0, firsts.max(axis=0)
        mean_weight = weights.mean(axis=0)
        details = (
            scores,
            np.sqrt(np.maximum(scores, 0)),
            scores / scores.max(initial=LEAST_TOP_SCORE),
            np.log1p(np.arange(len(at))),
            closeness,
            closeness - closeness.max(),
            np.log(profiles.share[at]),
            profiles.examples[at] ** -0.5,
            np.log1p(whole_name),
            np.log1p(mean_weight),
            np.log1p(weights[-1]),
            np.log1p(mean_weight) - np.log1p(profiles.usual_weight[at]),
            np.log1p(profiles.background_weight[at]),
            named / np.log2(2 + last_word),
            named & (last_word - firsts[0] <= NAME_WORDS) & (firsts[0] < last_word),
            self.names.words[language, 0, at] == self.names.words[language, 1, at],
            profiles.named_share[at],
            profiles.named_share[at] * named,
            profiles.naming_share[at],
        )
        return Evidence(at, scores, closeness, np.array(details, np.float32).T)


def _best(scores: Floats) -> Ints:
    at = np.argpartition(-scores, min(CANDIDATES, len(scores)) - 1)[:CANDIDATES]
    return at[(-scores[at]).argsort()]
