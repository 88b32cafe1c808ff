"""An article as a vector of TF-IDF weights and of topics, and the linear map from that to the labels' scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.labels.bag import Bag, Keys
from ingest.text.arrays import Floats, Ints

TINY = np.float32(1e-9)
_LARGEST_CODE = 127


class Matrix(NamedTuple):
    """A row for each stem of the vocabulary, at one byte a number."""

    codes: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, values: Floats) -> Matrix:
        scales = np.maximum(values.max(axis=1), -values.min(axis=1)) / _LARGEST_CODE + TINY
        codes = np.empty(values.shape, np.int8)
        np.rint(values / scales[:, None], out=codes, casting="unsafe")
        return cls(codes, scales.astype(np.float32))

    def rows(self, at: Ints) -> Floats:
        rows: Floats = self.codes[at] * self.scales[at, None]
        return rows

    def weighted_sum(self, at: Ints, weights: Floats) -> Floats:
        total: Floats = (weights * self.scales[at]) @ self.codes.take(at, axis=0).astype(np.float32)
        return total


class Words(NamedTuple):
    """The stems of an article that the vocabulary has."""

    rows: Ints
    weights: Floats


class Vocabulary(NamedTuple):
    keys: Keys
    """In order."""
    rarity: Floats
    """Each stem's inverse document frequency, and last that of an unknown stem."""

    def words(self, bag: Bag) -> Words:
        keys = bag.stems["key"]
        rows = self.keys.searchsorted(keys)
        known = self.keys.take(rows, mode="clip") == keys
        weights = bag.stems["weight"] * self.rarity[np.where(known, rows, -1)]
        # Unknown stems count towards the length, so that a text unlike the corpus scores low.
        length = np.sqrt(weights @ weights) + TINY
        return Words(rows[known], weights[known] / length)


class Topics(NamedTuple):
    """The main directions in which the corpus's articles differ (latent semantic analysis)."""

    of_stems: Matrix
    strengths: Floats
    shortest: Floats
    """A vector under this length is not stretched to one: its direction is mostly chance."""

    def project(self, words: Words) -> Floats:
        return self.of_stems.weighted_sum(words.rows, words.weights)

    def stretch(self, projection: Floats) -> Floats:
        """Return the factors that make topic features of a projection. Strong topics count for more."""
        length = np.sqrt(np.square(projection * self.strengths).sum(axis=-1, keepdims=True))
        factors: Floats = self.strengths / (length + TINY)
        return factors

    def direction(self, projection: Floats) -> Floats:
        """Return what is compared with a label's examples. All topics count alike."""
        length = np.sqrt(np.square(projection).sum(axis=-1, keepdims=True))
        direction: Floats = projection / np.maximum(length, self.shortest)
        return direction


class Weights(NamedTuple):
    """A column for each label."""

    of_stems: Matrix
    of_topics: Floats
