"""How a classifier did on the examples that were set aside."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ingest.labels.model import LABELS_KEPT
from ingest.labels.training.train import Example, Trained

CONFUSIONS = 10


def report(examples: Sequence[Example], trained: Trained) -> dict[str, Any]:
    """Precision and recall are of the chosen labels. A share of nothing is None."""
    wanted, chosen, right = Counter[str](), Counter[str](), Counter[str]()
    confusions = Counter[tuple[str, str]]()
    first_right, overlaps = [], []
    for example, found in trained.set_aside:
        truth, picked = set(example.labels), {label.label for label in found if label.chosen}
        wanted.update(truth)
        chosen.update(picked)
        right.update(truth & picked)
        first_right.append(found[0].label in truth)
        overlaps.append(2 * sum(label.label in truth for label in found) / (LABELS_KEPT + len(truth)))
        mistaken = (picked | {found[0].label}) - truth
        confusions.update((missed, instead) for missed in sorted(truth - picked) for instead in sorted(mistaken))

    sizes = Counter(label for example in examples for label in example.labels)
    several = bool(trained.model.several)
    return {
        "several": several,
        "languages": trained.model.languages.tolist(),
        "examples": len(examples),
        "set_aside": len(trained.set_aside),
        "accuracy": round(fmean(first_right), 4),
        "f1_at_5": round(fmean(overlaps), 4) if several else None,
        "coverage": round(fmean(found[0].chosen for _, found in trained.set_aside), 4),
        "precision": _share(right.total(), chosen.total()),
        "recall": _share(right.total(), wanted.total()),
        "labels": [
            {
                "label": label,
                "examples": size,
                "set_aside": wanted[label],
                "precision": _share(right[label], chosen[label]),
                "recall": _share(right[label], wanted[label]),
            }
            for label, size in sizes.most_common()
        ],
        "confusions": [
            {"label": missed, "taken_for": instead, "articles": count}
            for (missed, instead), count in confusions.most_common(CONFUSIONS)
        ],
    }


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
