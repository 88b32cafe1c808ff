"""Fits Pal et al.'s classifiers with scikit-learn, and keeps only their numbers."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from ingest.errors import InputError, MissingExtraError
from ingest.keyphrases.gold import Labelled
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked.examples import NO_MATCH, by_language, plain_examples
from ingest.keyphrases.ranked.pal import PATTERNS, Pal, spread_patterns
from ingest.text.arrays import Bools, Floats

SMOTE_NEIGHBOURS = 5
MIN_LEAF = 100
VOTERS = 50
MAX_EXAMPLES = 200_000
"""The most examples that a nearest-neighbour model keeps."""


def fit_pal(
    sets: Sequence[Sequence[Labelled]], options: KeyphraseOptions, kind: str, smote: bool, tick: Callable[[int], object]
) -> dict[str, Any]:
    """Return the data of one of `pal.CLASSIFIERS`."""
    if not (find_spec("sklearn") and find_spec("imblearn")):
        raise MissingExtraError("ml")
    values: list[Floats] = [np.zeros((3, 0), np.float32)]
    labels = [np.zeros(0, bool)]
    for group in [part for items in sets for part in by_language(items).values()]:
        for example in plain_examples(group, options):
            tick(len(example.gold))
            if len(candidates := Pal.propose(example.reading)):
                values.append(Pal.describe(candidates).values)
                labels.append(example.labels(candidates))
    rows, right = np.hstack(values).T.astype(float), np.concatenate(labels)
    if not right.any():
        raise InputError(NO_MATCH)
    if (fewer := min(right.sum(), (~right).sum())) <= SMOTE_NEIGHBOURS:
        raise InputError(f"too few examples: {SMOTE_NEIGHBOURS + 1} right and wrong candidates are needed, not {fewer}")
    scale = np.append(rows[:, :2].std(axis=0) + 1e-6, 1)
    if smote:
        from imblearn.over_sampling import SMOTENC

        rows, right = SMOTENC([2], k_neighbors=SMOTE_NEIGHBOURS, random_state=0).fit_resample(rows / scale, right)
        rows *= scale
    if kind == "neighbours":
        return _neighbours(rows, right, scale)
    return _bayes(rows, right) if kind == "bayes" else _tree(rows, right)


def _bayes(rows: Floats, right: Bools) -> dict[str, Any]:
    from sklearn.naive_bayes import CategoricalNB, GaussianNB

    numbers = GaussianNB().fit(rows[:, :2], right)
    patterns = CategoricalNB(min_categories=PATTERNS).fit(rows[:, 2:].astype(int), right)
    wrong, keyphrase = patterns.feature_log_prob_[0] + patterns.class_log_prior_[:, None]
    return {
        "kind": "bayes",
        "means": numbers.theta_.tolist(),
        "variances": np.maximum(numbers.var_, 1e-12).tolist(),
        "patterns": (keyphrase - wrong).tolist(),
    }


def _tree(rows: Floats, right: Bools) -> dict[str, Any]:
    from sklearn.tree import DecisionTreeClassifier

    leaf = max(2, min(MIN_LEAF, len(rows) // 50))
    classifier = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=leaf, random_state=0)
    tree = classifier.fit(spread_patterns(rows.T).T, right).tree_
    wrong, keyphrase = tree.value[:, 0].T * tree.n_node_samples + 0.5
    return {
        "kind": "tree",
        "left": tree.children_left.tolist(),
        "right": tree.children_right.tolist(),
        "feature": tree.feature.tolist(),
        "threshold": tree.threshold.tolist(),
        "odds": np.log(keyphrase / wrong).tolist(),
    }


def _neighbours(rows: Floats, right: Bools, scale: Floats) -> dict[str, Any]:
    kept = np.random.default_rng(0).permutation(len(rows))[:MAX_EXAMPLES]
    examples = np.vstack([(rows / scale)[kept].T, right[kept]]).round(4)
    voters = max(1, min(VOTERS, len(kept) // 20))
    return {"kind": "neighbours", "voters": voters, "scale": scale[:2].tolist(), "examples": examples.tolist()}
