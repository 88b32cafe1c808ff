"""A model as a classifier of candidates: its confusion matrix and ROC curve."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingest.errors import MissingExtraError, UsageError
from ingest.text.arrays import Bools, Floats

PLOT_FORMATS = (".png", ".svg", ".pdf")


class Confusion(NamedTuple):
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def accuracy(self) -> float:
        return 100 * (self.true_positives + self.true_negatives) / sum(self)

    @property
    def recall(self) -> float:
        return 100 * self.true_positives / (self.true_positives + self.false_negatives)


class Curve(NamedTuple):
    false_rate: Floats
    true_rate: Floats

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.true_rate, self.false_rate))


def confusion(scores: Floats, labels: Bools, threshold: float) -> Confusion:
    return Confusion(*np.bincount(2 * (scores < threshold) + ~labels, minlength=4).tolist())


def roc(scores: Floats, labels: Bools) -> Curve:
    """There must be both right and wrong candidates. Equal scores make one point, so their order does not count."""
    steps = np.unique(-scores, return_inverse=True)[1] + 1
    false, true = (np.bincount(steps, kind).cumsum() / kind.sum() for kind in (~labels, labels))
    return Curve(false, true)


def check_plot(path: Path) -> None:
    """Raise now what `plot` would raise after the work."""
    if path.suffix.lower() not in PLOT_FORMATS:
        raise UsageError(f"{path}: a plot's name must end in {', '.join(PLOT_FORMATS)}")
    if not path.parent.is_dir():
        raise UsageError(f"{path}: there is no such folder")
    if not find_spec("matplotlib"):
        raise MissingExtraError("ml")


def plot(curves: Mapping[str, Curve], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    lines = [axes.plot(*curve)[0] for curve in curves.values()]
    # A dollar sign in a file's name would start a formula.
    labels = [f"{name} (AUC {curve.area:.3f})".replace("$", r"\$") for name, curve in curves.items()]
    axes.legend(lines, labels, loc="lower right")
    axes.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(0, 1), ylim=(0, 1), title="ROC")
    figure.savefig(path, dpi=150)
