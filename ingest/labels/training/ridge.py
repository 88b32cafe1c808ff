"""Ridge regression for all labels at once, solved over articles and not over stems, a block at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from ingest.labels.bag import Bag
from ingest.labels.training.space import Rows, Space
from ingest.text.arrays import Floats, Ints

BLOCK = 3_000
"""Up to this many examples are solved exactly."""
PENALTY = 0.5
TOPIC_WEIGHT = 0.1
COMMON_SHARE = 1 / 25
"""Stems in more of the articles than this are multiplied as dense columns, which is quicker for them."""


class Linear(NamedTuple):
    """A column for each label."""

    of_stems: Floats
    of_topics: Floats

    @classmethod
    def combining(cls, rows: Rows, coefficients: Floats, topic_weight: float) -> Linear:
        return cls(rows.stems.T @ coefficients, topic_weight * (rows.topics.T @ coefficients))


def similarities(rows: Rows, topic_weight: float) -> Floats:
    """Return the product of each article with each other."""
    articles, stems = rows.stems.shape
    common = np.bincount(rows.stems.indices, minlength=stems) > COMMON_SHARE * articles
    dense = np.hstack((rows.stems[:, common].toarray(), topic_weight**0.5 * rows.topics))
    rare = rows.stems[:, ~common]
    products: Floats = dense @ dense.T
    products += (rare @ rare.T).toarray()
    return products


def solve(products: Floats, targets: Floats, penalty: float) -> Floats:
    """Return each article's coefficient for each label. This overwrites `products`."""
    products[np.diag_indices(len(products))] += penalty
    factor = linalg.cho_factor(products.T, overwrite_a=True, check_finite=False)
    coefficients: Floats = linalg.cho_solve(factor, targets, check_finite=False)
    return np.ascontiguousarray(coefficients)


class BlockRidge:
    """Each block of examples corrects what the older blocks taught, so time grows only in step with their number."""

    def __init__(self, space: Space, bags: Sequence[Bag], targets: sparse.csr_array) -> None:
        self._space, self._bags, self._targets = space, bags, targets
        self._blocks = 0
        self._settled: Linear | None = None

    def fit(self, known: Ints) -> Linear:
        """Learn from these examples. Whole blocks are remembered, so any that an earlier call had must come first."""
        while len(known) > (self._blocks + 1) * BLOCK:
            self._settled = self._corrected(known[self._blocks * BLOCK :][:BLOCK])
            self._blocks += 1
        return self._corrected(known[self._blocks * BLOCK :])

    def _corrected(self, block: Ints) -> Linear:
        rows = self._space.rows([self._bags[at] for at in block])
        errors = self._targets[block].toarray()
        if settled := self._settled:
            errors -= rows.stems @ settled.of_stems + rows.topics @ settled.of_topics
        # The more is known, the less may one block change it.
        penalty = PENALTY * (1 + self._blocks) ** 0.5
        linear = Linear.combining(rows, solve(similarities(rows, TOPIC_WEIGHT), errors, penalty), TOPIC_WEIGHT)
        for correction, before in zip(linear, settled or (), strict=False):
            correction += before
        return linear
