"""Fits the default model to sets of labelled articles.

Annotators differ in taste: one set prefers single words, another long noun phrases. The network is told which set
an example is from, so that it need not guess that from the text, and afterwards is given the mean taste of each
language's sets. A model left to guess carries one corpus's habits over to any text that looks a little like it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ingest.errors import InputError
from ingest.keyphrases.gold import Labelled
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked.descent import descend
from ingest.keyphrases.ranked.examples import NO_MATCH, Example, by_language, varied_examples
from ingest.keyphrases.ranked.network import OTHER_LANGUAGES, Network
from ingest.keyphrases.ranked.reading import FITTED_WEIGHTS
from ingest.text.arrays import Floats

KEPT_SINGLETONS = 0.25
"""The share that is kept of the commonest and least instructive examples: wrong phrases that occur once."""
DECIMALS = 5


class Table(NamedTuple):
    """The examples of one set in one language, a row each."""

    language: str
    values: Floats
    labels: Floats
    weights: Floats
    say: float
    """What the set's taste counts for. A list of fifty keyphrases says little about the best ten."""


def tabulate(sets: Sequence[Sequence[Labelled]], options: KeyphraseOptions, tick: Callable[[], object]) -> list[Table]:
    groups = [group for items in sets for group in by_language(items).items()]
    tables = [_table(code, varied_examples(items, options), tick) for code, items in groups]
    return [table for table in tables if table]


def _table(language: str, examples: Iterable[Example], tick: Callable[[], object]) -> Table | None:
    chance = np.random.default_rng(0)
    values, labels, weights, shares = [], [], [], []
    for example in examples:
        tick()
        reading = example.reading
        if not len(reading.document) or not len(candidates := Network.propose(reading)):
            continue
        right = example.labels(candidates)
        odds = np.where(right | (candidates.count > 1), 1, KEPT_SINGLETONS)
        kept = chance.random(len(odds)) < odds
        values.append(Network.describe(reading, candidates, reading.word_scores(FITTED_WEIGHTS)).values.T[kept])
        labels.append(right[kept])
        # This is what a hit adds to the article's F1 at ten.
        shares.append(1 / (10 + len(example.gold)))
        weights.append(shares[-1] / odds[kept])
    if not any(right.any() for right in labels):
        return None
    # A large set counts for more than a small one, but not in proportion.
    scaled = np.concatenate(weights, dtype=np.float32) / len(shares) ** 0.5
    return Table(
        language, np.concatenate(values), np.concatenate(labels, dtype=np.float32), scaled, np.mean(shares).item()
    )


def fit(tables: Sequence[Table], tick: Callable[[], object] = int) -> dict[str, Any]:
    """Return the data of a `Network`."""
    if not tables:
        raise InputError(NO_MATCH)
    sets = len(tables)
    source = np.eye(sets, dtype=np.float32).repeat([len(table.labels) for table in tables], axis=0)
    inputs = np.hstack([source, np.concatenate([table.values for table in tables])])
    values = inputs[:, sets:]
    centre, spread = values.mean(axis=0, dtype=float), values.std(axis=0) + 0.05
    values -= centre
    values /= spread
    weights = np.concatenate([table.weights for table in tables])
    labels = np.concatenate([table.labels for table in tables])
    matrices, biases = descend(inputs, labels, weights / weights.mean(), sets, tick)

    # The scaling is folded into the first layer, so that ranking need not do it.
    first = matrices[0][sets:] / spread[:, None]
    by_set = matrices[0][:sets] + biases[0] - centre @ first
    tastes = {}
    for code in sorted({table.language for table in tables}):
        tastes[code] = np.average(by_set, axis=0, weights=[table.say * (table.language == code) for table in tables])
    tastes[OTHER_LANGUAGES] = np.mean(list(tastes.values()), axis=0)
    return {
        "kind": Network.kind,
        "weights": [_rounded(matrix.T) for matrix in (first, *matrices[1:])],
        "biases": [_rounded(bias) for bias in biases[1:]],
        "tastes": {code: _rounded(bias) for code, bias in tastes.items()},
    }


def _rounded(values: Floats) -> Any:
    return values.astype(float).round(DECIMALS).tolist()
