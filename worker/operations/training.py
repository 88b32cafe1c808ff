"""Fitting a ranking model to gold keyphrases."""

from collections.abc import Sequence
from pathlib import Path

from ingest.keyphrases.gold import Labelled
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked import model, training
from ingest.keyphrases.ranked.examples import VIEWS
from ingest.keyphrases.ranked.pal_training import fit_pal
from worker.terminal import progress


def train(sets: Sequence[Sequence[Labelled]], options: KeyphraseOptions, kind: str, smote: bool, output: Path) -> None:
    """Write a model of this kind. `smote` is for Pal et al.'s classifiers."""
    articles = sum(map(len, sets))
    if kind == "network":
        with progress("readings", VIEWS * articles) as bar:
            tables = training.tabulate(sets, options, bar.update)
        with progress("steps") as bar:
            data = training.fit(tables, bar.update)
    else:
        with progress("articles", articles) as bar:
            data = fit_pal(sets, options, kind, smote, bar.update)
    model.save(data, output)
