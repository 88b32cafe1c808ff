"""Fits the default model to sets of labelled articles.

Annotators differ in taste: one set prefers single words, another long noun phrases. The network is told which set
an example is from, so that it need not guess that from the text, and afterwards is given the mean taste of each
language's sets. It also practises on that mean, which is otherwise a taste that no example has.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ingest.errors import InputError
from ingest.keyphrases.gold import Labelled
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked.candidates import NO_NAME, Candidates
from ingest.keyphrases.ranked.descent import Shape, descend
from ingest.keyphrases.ranked.examples import NO_MATCH, Example, by_language, varied_examples
from ingest.keyphrases.ranked.features import OPENING_WORDS, Features, glance
from ingest.keyphrases.ranked.network import OTHER_LANGUAGES, Layers, Network
from ingest.keyphrases.ranked.ranker import listable, probability
from ingest.keyphrases.ranked.reading import FITTED_WEIGHTS
from ingest.text.arrays import Bools, Floats

KEPT_SINGLETONS, KEPT_PAIRS = 0.1, 0.4
"""The shares that are kept of the commonest and least instructive examples: wrong phrases that occur once or twice."""
SCORER, SIEVE = Shape((64, 16), epochs=6), Shape((12,), epochs=1)
HEAD_START = 800
"""Readings that every set is credited with, so that a set of fifty articles still has a say."""
TOLD = (0.5, 0.4, 0.1)
"""How often the network is told an example's set, only its language's mean taste, and only the mean of all."""
TRIED_OFFSETS = np.linspace(-5, 5, 101)
SAMPLED_ROWS = 20_000
DECIMALS = 5


class Table(NamedTuple):
    """The examples of one set in one language, a row each."""

    language: str
    glances: Floats
    values: Floats
    labels: Floats
    weights: Floats
    tagged: Bools
    """Whether other articles' tags were known."""
    readings: int
    say: float
    """What the set's taste counts for. A list of fifty keyphrases says little about the best ten."""


def tabulate(
    sets: Sequence[Sequence[Labelled]], options: KeyphraseOptions, tick: Callable[[int], object]
) -> list[Table]:
    groups = [group for items in sets for group in by_language(items).items()]
    tables = [_table(code, varied_examples(items, options), tick) for code, items in groups]
    return [table for table in tables if table]


def _table(language: str, examples: Iterable[Example], tick: Callable[[int], object]) -> Table | None:
    chance = np.random.default_rng(0)
    glances, values, labels, weights, tagged, shares = [], [], [], [], [], []
    for example in examples:
        tick(len(example.gold))
        reading = example.reading
        if not len(candidates := Network.propose(reading)):
            continue
        right = example.labels(candidates)
        odds = _odds_of_keeping(candidates, right)
        kept = (chance.random(len(odds)) < odds) & listable(candidates)
        if not kept.any():
            continue
        scores = reading.word_scores(FITTED_WEIGHTS)
        glanced, parts = glance(candidates, scores)
        glanced = glanced[:, kept]
        features = Network.describe(candidates.only(kept), scores, Features(glanced, parts))
        glances.append(glanced.T.astype(np.float16))
        values.append(features.values.T.astype(np.float16))
        labels.append(right[kept])
        owner = candidates.owner[kept]
        tagged.append(reading.tags.teaches(reading.origins.part[owner]) if reading.tags else np.zeros(len(owner), bool))
        # This is what a hit adds to the article's F1 at ten.
        share = 1 / (10 + np.array([len(gold) for gold in example.gold]))
        shares += share[np.unique(owner)].tolist()
        weights.append(share[owner] / odds[kept])
    if not any(right.any() for right in labels):
        return None
    return Table(
        language,
        np.vstack(glances),
        np.vstack(values),
        np.concatenate(labels, dtype=np.float32),
        np.concatenate(weights, dtype=np.float32),
        np.concatenate(tagged),
        readings=len(shares),
        say=np.mean(shares).item(),
    )


def _odds_of_keeping(candidates: Candidates, right: Bools) -> Floats:
    odds: Floats = np.array([KEPT_SINGLETONS, KEPT_PAIRS, 1])[np.minimum(candidates.count, 3) - 1]
    odds[(candidates.subject != NO_NAME) | (candidates.document.position[candidates.opening] < OPENING_WORDS)] *= 3
    odds[right | (candidates.tag_uses.held > 0)] = 1
    return np.minimum(odds, 1)


def fit(tables: Sequence[Table], tick: Callable[[], object] = int) -> dict[str, Any]:
    """Return the data of a `Network`."""
    if not tables:
        raise InputError(NO_MATCH)
    sieve = _fit_layers(tables, [table.glances for table in tables], SIEVE, tick)
    layers = _fit_layers(tables, [table.values for table in tables], SCORER, tick)
    return {"kind": Network.kind, **layers, "offsets": _offsets(tables, Layers(layers)), "sieve": sieve}


def _offsets(tables: Sequence[Table], layers: Layers) -> dict[str, float]:
    """Return what to add to each taste's log-odds, so that a score means the same in every language.

    Some annotators give five keyphrases and some fifty. Each taste is made as sparing as that of the largest set.
    """
    largest = max(tables, key=lambda table: len(table.labels))
    step = 1 + len(largest.labels) // SAMPLED_ROWS
    values, weights = largest.values[::step].T.astype(np.float32), largest.weights[::step]
    wanted = probability(layers.log_odds(values, largest.language)) @ weights
    offsets = {}
    for code in _tastes(tables):
        odds = layers.log_odds(values, code)
        totals = [probability(odds + offset) @ weights for offset in TRIED_OFFSETS]
        offsets[code] = round(float(np.interp(wanted, totals, TRIED_OFFSETS)), 2)
    return offsets


def _fit_layers(
    tables: Sequence[Table], values: list[Floats], shape: Shape, tick: Callable[[], object]
) -> dict[str, Any]:
    sets = len(tables)
    sample = np.vstack([rows[:: 1 + len(rows) // SAMPLED_ROWS] for rows in values]).astype(float)
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + 0.05
    # Half precision halves the memory, which is most of what fitting needs.
    inputs = np.zeros((sum(map(len, values)), sets + len(centre)), np.float16)
    tastes, chance, end = _tastes(tables), np.random.default_rng(0), 0
    for number, rows in enumerate(values):
        told = np.array([np.eye(sets)[number], tastes[tables[number].language], tastes[OTHER_LANGUAGES]])
        for block in np.array_split(rows, 1 + len(rows) // SAMPLED_ROWS):
            start, end = end, end + len(block)
            inputs[start:end, :sets] = told[chance.choice(len(told), len(block), p=TOLD)]
            inputs[start:end, sets:] = (block.astype(np.float32) - centre) / spread
    weights = np.concatenate([_weights(table) for table in tables])
    labels = np.concatenate([table.labels for table in tables])
    matrices, biases = descend(inputs, labels, weights / weights.mean(), shape, sets, tick)

    # The scaling is folded into the first layer, so that ranking need not do it.
    first = matrices[0][sets:] / spread[:, None]
    by_set = matrices[0][:sets] + biases[0] - centre @ first
    return {
        "weights": [_rounded(matrix.T) for matrix in (first, *matrices[1:])],
        "biases": [_rounded(bias) for bias in biases[1:]],
        "tastes": {code: _rounded(shares @ by_set) for code, shares in tastes.items()},
    }


def _weights(table: Table) -> Floats:
    """A large set counts for more than a small one, but not in proportion. Small ones say little of what tags teach."""
    credited = table.readings + HEAD_START * ~table.tagged
    weights: Floats = (table.weights * credited**0.5 / table.readings).astype(np.float32)
    return weights


def _tastes(tables: Sequence[Table]) -> dict[str, Floats]:
    """Return for each language, and for all others, the share of each table in its taste."""
    tastes = {}
    for code in sorted({table.language for table in tables}):
        says = np.array([table.say * (table.language == code) for table in tables])
        tastes[code] = says / says.sum()
    return tastes | {OTHER_LANGUAGES: np.mean(list(tastes.values()), axis=0)}


def _rounded(values: Floats) -> Any:
    return values.astype(float).round(DECIMALS).tolist()
