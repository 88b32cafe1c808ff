"""Pal et al.'s set-up: noun phrases of up to three words, three features, and a choice of three classifiers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from ingest.keyphrases.ranked.candidates import Candidates, spans
from ingest.keyphrases.ranked.features import Features
from ingest.keyphrases.ranked.reading import Reading
from ingest.keyphrases.tagger import ADJECTIVE, NOUN, VERB, Tags
from ingest.text.arrays import Bools, Floats
from ingest.text.document import Document
from ingest.text.language import Language
from ingest.text.stopwords import CONTENT

LONGEST = 3
PATTERNS = 2 ** (LONGEST + 1) - 2
"""Each word is a noun or is not: an adjective if it modifies, a gerund if it comes last."""
PARTS = [("phrase", ["TF×IDF", "first position, as a share of the text", "word-class pattern"])]
_DISTANCES_AT_ONCE = 2**20


def _gerunds(document: Document) -> Bools:
    endings = (document.text[end - 3 : end].lower() == "ing" for end in document.end.tolist())
    gerunds: Bools = np.fromiter(endings, bool, len(document)) & (document.classes[:, VERB] > 0)
    return gerunds & (document.language.code == "en")


def spread_patterns(values: Floats) -> Floats:
    """Replace the row of pattern numbers by a row for each pattern, since their order means nothing."""
    return np.vstack([values[:2], values[2].round() == np.arange(PATTERNS)[:, None]], dtype=np.float32)


class Pal(ABC):
    kind: str
    reads_tags = False

    def knows(self, language: Language) -> bool:
        return True

    @staticmethod
    def propose(reading: Reading) -> Candidates:
        document, options = reading.document, reading.options
        content = (reading.marks == CONTENT) & ~reading.habits.words & (options.proper_nouns | ~document.proper)
        noun = Tags(document.classes, document.proper).noun
        modifier = content & (noun | (document.classes[:, ADJECTIVE] > 0))
        head = content & (noun | _gerunds(document))
        words = document.stem if options.stem else document.word
        longest = min(LONGEST, options.max_words)
        return Candidates(reading, *spans(document, words, head, modifier, modifier, head, longest))

    def sift(self, glanced: Floats, language: str) -> None:
        return None

    @staticmethod
    def describe(candidates: Candidates, *_: object) -> Features:
        document, statistics = candidates.document, candidates.reading.statistics
        df = candidates.corpus_counts.df
        idf = np.log(((statistics.articles if statistics else 0) + 2) / np.maximum(df, 1))
        other = (document.classes.argmax(axis=1) != NOUN) & ~document.proper
        pattern = 2**candidates.length - 2
        for word in range(LONGEST):
            pattern += 2**word * (other.take(candidates.first + word, mode="clip") & (word < candidates.length))
        size, place = document.sizes[candidates.owner], document.position[candidates.first]
        return Features(np.array([candidates.count / size * idf, place / size, pattern], np.float32), PARTS)

    @abstractmethod
    def log_odds(self, values: Floats, language: str) -> Floats: ...


class Bayes(Pal):
    """Normal distributions for the two numbers, and a table for the pattern."""

    kind = "bayes"

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._means, self._variances = (np.array(data[name], float)[:, :, None] for name in ("means", "variances"))
        self._patterns = np.array(data["patterns"], float).reshape(PATTERNS)

    def log_odds(self, values: Floats, language: str) -> Floats:
        wrong, right = -((values[:2] - self._means) ** 2 / self._variances + np.log(self._variances)).sum(axis=1) / 2
        odds: Floats = right - wrong + self._patterns @ spread_patterns(values)[2:]
        return odds


class Tree(Pal):
    kind = "tree"

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._left, self._right, self._feature = np.array([data["left"], data["right"], data["feature"]], np.intp)
        nodes = np.arange(len(self._left))
        self._threshold, self._odds = np.array([data["threshold"], data["odds"]], float).reshape(2, len(nodes))
        # Children come after their parent, so every walk ends.
        children = np.array([self._left, self._right])
        if not ((self._left < 0) | ((children > nodes) & (children < len(nodes))).all(axis=0)).all():
            raise ValueError("not a tree")
        if not (abs(self._feature) < 2 + PATTERNS).all():
            raise ValueError("no such feature")

    def log_odds(self, values: Floats, language: str) -> Floats:
        values, columns = spread_patterns(values), np.arange(values.shape[1])
        node = np.zeros(len(columns), np.intp)
        while (inner := self._left[node] >= 0).any():
            low = values[self._feature[node], columns] <= self._threshold[node]
            node = np.where(inner, np.where(low, self._left[node], self._right[node]), node)
        odds: Floats = self._odds[node]
        return odds


class Neighbours(Pal):
    """The nearest examples of the same pattern vote."""

    kind = "neighbours"

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._voters = int(data["voters"])
        self._scale = np.array(data["scale"], np.float32).reshape(2, 1)
        examples = np.array(data["examples"], np.float32).reshape(4, -1)
        self._by_pattern = [examples[:, examples[2] == pattern] for pattern in range(PATTERNS)]
        if self._voters < 1:
            raise ValueError("no voters")

    def log_odds(self, values: Floats, language: str) -> Floats:
        votes = np.zeros(values.shape[1])
        scaled = values[:2] / self._scale
        for pattern, (tfidf, position, _, label) in enumerate(self._by_pattern):
            at = (values[2].round() == pattern).nonzero()[0]
            if voters := min(self._voters, len(label)) * bool(len(at)):
                for part in np.array_split(at, 1 + len(at) * len(label) // _DISTANCES_AT_ONCE):
                    distance = (scaled[0, part, None] - tfidf) ** 2 + (scaled[1, part, None] - position) ** 2
                    votes[part] = label[distance.argpartition(voters - 1)[:, :voters]].sum(axis=1)
        return np.log((votes + 0.5) / (self._voters - votes + 0.5))


CLASSIFIERS: dict[str, type[Bayes | Tree | Neighbours]] = {"bayes": Bayes, "tree": Tree, "neighbours": Neighbours}
