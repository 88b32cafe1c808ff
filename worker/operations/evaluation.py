"""Measuring the keyphrases: against gold ones, and by how well they tell categories apart."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from ingest.evaluation.keyphrases import Outcome, evaluate
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.gold import Labelled
from ingest.keyphrases.options import KeyphraseOptions
from worker.files.pool import spread, usable_cores
from worker.terminal import progress

if TYPE_CHECKING:  # The experiment needs an optional extra.
    from ingest.evaluation.categories.experiment import Accuracy, Experiment
    from ingest.evaluation.categories.variants import Variant


def compare_with_gold(
    extractor: Extractor, sets: Mapping[str, Sequence[Labelled]], with_corpus: bool
) -> dict[str, Outcome]:
    with progress("articles", sum(map(len, sets.values()))) as bar:
        return {name: evaluate(extractor, items, with_corpus, bar.update) for name, items in sets.items()}


def classify(
    experiment: Experiment, variants: Sequence[Variant], workers: int | None
) -> Iterator[tuple[Variant, list[Accuracy]]]:
    """Yield each variant's accuracies as soon as they are known. Variants with equal options are run once."""
    with progress("stoplists", len(experiment.tests)) as bar:
        for _ in experiment.learn_stoplists():
            bar.update()
    distinct = list(dict.fromkeys(variant.options for variant in variants))
    results: dict[KeyphraseOptions, list[Accuracy]] = {}
    running = spread(experiment.run, distinct, workers or usable_cores(), alone_seconds=0)
    with progress("methods", len(distinct)) as bar, closing(running):
        for variant in variants:
            if variant.options not in results:
                results[variant.options] = next(running)
                bar.update()
            yield variant, results[variant.options]
