"""Counting what each label's examples have in common."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ingest.labels.bag import Bag
from ingest.labels.evidence import Profiles
from ingest.labels.names import Names
from ingest.labels.training.ridge import BLOCK
from ingest.labels.training.space import Space
from ingest.text.arrays import Floats, Ints

PRIOR_EXAMPLES = 2
"""A label's figures start from usual values, which weigh as much as this many examples."""
USUAL_NAMED_SHARE = 0.3
USUAL_NAMING_SHARE = 0.5
USUAL_WEIGHT = 2.0
LEAST_LIKENESS = 0.05


class Profiler:
    """Reads each example once, and then profiles the labels by any part of the examples."""

    def __init__(
        self, space: Space, names: Names, bags: Sequence[Bag], languages: Ints, targets: sparse.csr_array, several: bool
    ) -> None:
        self._targets, self._languages = targets, languages
        blocks = [slice(start, start + BLOCK) for start in range(0, len(bags), BLOCK)]
        self._directions = np.concatenate([space.directions(bags[block]) for block in blocks])
        self._named = self._weights = sparse.csr_array(targets.shape, dtype=np.float32)
        if several:
            found = [_mentions(names, bags[block], languages[block]) for block in blocks]
            self._named, self._weights = (sparse.vstack(parts, "csr") for parts in zip(*found, strict=True))

    def profiles(self, known: Ints) -> Profiles:
        targets, named, weights = self._targets[known], self._named[known], self._weights[known]
        examples, both = targets.sum(axis=0), (targets * named).sum(axis=0)
        languages = self._languages[known]
        centres = [self._centres(known[languages == language]) for language in range(self._languages.max() + 1)]
        return Profiles(
            centres=np.array(centres, np.float32),
            examples=examples,
            share=examples / len(known),
            named_share=_mean(both, named.sum(axis=0), USUAL_NAMED_SHARE),
            naming_share=_mean(both, examples, USUAL_NAMING_SHARE),
            usual_weight=_mean((targets * weights).sum(axis=0), examples, USUAL_WEIGHT),
            background_weight=weights.sum(axis=0) / len(known),
        )

    def _centres(self, known: Ints) -> Floats:
        targets, directions = self._targets[known], self._directions[known]
        examples, sums = targets.sum(axis=0), targets.T @ directions
        # The mean product of two of a label's examples: a broad label is measured by a broader standard.
        products = np.square(sums).sum(axis=1) - targets.T @ np.square(directions).sum(axis=1)
        likeness = products / np.maximum(examples * (examples - 1), 1)
        others = np.maximum(examples - 1, 0)
        likeness = _mean(likeness * others, others, likeness[examples > 1].sum() / max((examples > 1).sum(), 1))
        centres: Floats = sums / (np.maximum(examples, 1) * np.maximum(likeness, LEAST_LIKENESS))[:, None]
        return centres


def _mentions(names: Names, bags: Sequence[Bag], languages: Ints) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return by example and label whether the whole name stands there, and the mean weight of its words."""
    named, weights = np.empty((2, len(bags), names.words.shape[-1]), np.float32)
    for at, (bag, language) in enumerate(zip(bags, languages.tolist(), strict=True)):
        found = names.mentions(bag, language).weights
        named[at], weights[at] = found.all(axis=0), found.mean(axis=0)
    return sparse.csr_array(named), sparse.csr_array(weights)


def _mean(total: Floats, count: Floats, usual: float) -> Floats:
    return ((total + PRIOR_EXAMPLES * usual) / (count + PRIOR_EXAMPLES)).astype(np.float32)
