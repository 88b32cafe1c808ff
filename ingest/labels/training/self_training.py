"""Learning from few examples: the unlabelled articles are given their likeliest labels, and then teach too."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from ingest.labels.bag import Bag
from ingest.labels.calibration import sigmoid, softmax
from ingest.labels.training.ridge import PENALTY, Linear, similarities, solve
from ingest.labels.training.space import Space
from ingest.labels.vectors import TINY
from ingest.text.arrays import Floats, Ints

POOL = 4_000
"""Examples and unlabelled articles together."""
ROUNDS = 4
TOPIC_WEIGHT = 0.15
EXAMPLES_SAY = 0.25
"""The part of each guess that comes from the examples alone, which keeps the guesses from drifting."""
SHARPNESS = 20
RIVAL_SHARE = 0.6
"""Where an article may have several labels, those that score this share of its best are guessed too."""
BALANCE = 0.2


def balance(targets: Floats | sparse.csr_array) -> Floats:
    """Return a factor for each label. Least squares scores a rare label too low to beat a common one."""
    sizes = targets.sum(axis=0) + 1
    factors: Floats = (sizes / sizes.mean()) ** -BALANCE
    return factors


class SelfTraining:
    def __init__(self, space: Space, bags: Sequence[Bag], targets: sparse.csr_array, several: bool) -> None:
        """`bags` has the examples, in the order of `targets`, and then the unlabelled articles."""
        self._rows, self._targets, self._several = space.rows(bags[:POOL]), targets, several
        self._products = similarities(self._rows, TOPIC_WEIGHT)
        penalised = self._products.copy()
        penalised[np.diag_indices(len(penalised))] += PENALTY
        self._inverse = linalg.inv(penalised.T, overwrite_a=True, check_finite=False)

    def fit(self, known: Ints) -> Linear:
        """Learn from these examples. The others count as unlabelled."""
        truth = self._targets[known].toarray()
        coefficients = solve(self._products[np.ix_(known, known)], truth, PENALTY)
        scores = first_scores = self._scaled(self._products[known].T @ coefficients, truth)
        for _ in range(ROUNDS):
            guesses = self._guess(scores)
            guesses[known] = truth
            # What each article would score had it been left out, so that no guess confirms itself.
            by_others = guesses - self._inverse @ guesses / self._inverse.diagonal()[:, None]
            scores = EXAMPLES_SAY * first_scores + (1 - EXAMPLES_SAY) * self._scaled(by_others, guesses)
        # Fitted to the guesses themselves, the model would be surer of these articles than of those to come.
        by_others[known] = truth
        if not self._several:
            by_others *= balance(guesses)
        return Linear.combining(self._rows, self._inverse @ by_others, TOPIC_WEIGHT)

    def _scaled(self, scores: Floats, targets: Floats) -> Floats:
        scores = scores * balance(targets)
        scaled: Floats = scores / max(scores.max(axis=1).mean(), TINY)
        return scaled

    def _guess(self, scores: Floats) -> Floats:
        if self._several:
            return sigmoid(SHARPNESS * (scores - RIVAL_SHARE * scores.max(axis=1, keepdims=True)))
        return softmax(SHARPNESS * scores)
