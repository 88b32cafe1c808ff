"""How likely a text is in each language, by naive Bayes over its runs of two to six bytes.

The model is py3langid's, which takes 74 MB in each process and half a second to load. Here it is a mapped table of
10 MB, which `benchmarks/language_data/build_language_model.py` derives, and it gives the same scores.
"""

import mmap
from functools import cache
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ingest.text.arrays import Floats
from ingest.text.wordlists import DATA

PATH = DATA / "language_model.table"
WINDOW_BYTES = 8
WEIGHT_UNIT = 2**-9
"""Weights are stored as so many of these above their label's floor."""


class Model(NamedTuple):
    """A window is the eight bytes up to a place in the text, as a number whose highest byte is the last.

    The windows that end alike are thus a range of numbers. Each counts as the longest known run that it ends in.
    """

    labels: NDArray[np.bytes_]
    """A language that has two scripts stands twice."""
    priors: Floats
    floors: Floats
    """Each label's weight for a run that it has never shown."""
    range_starts: NDArray[np.uint64]
    run_of_range: NDArray[np.int32]
    """Or -1."""
    common_weights: NDArray[np.uint16]
    """The runs that many languages have are numbered first, and have a weight for each label."""
    run_starts: NDArray[np.int32]
    """The others have only entries. This is where each run's start, and where the last one's end."""
    entry_labels: NDArray[np.uint8]
    entry_weights: NDArray[np.uint16]


# The file holds the arrays' lengths and then the arrays, each padded to whole windows.
_TYPES = ("S4", "<f4", "<f4", "<u8", "<i4", "<u2", "<i4", "u1", "<u2")


def pack(model: Model) -> bytes:
    arrays = [np.asarray(array, kind).tobytes() for array, kind in zip(model, _TYPES, strict=True)]
    lengths = np.array([len(array) for array in model], "<u8").tobytes()
    return b"".join(part + bytes(-len(part) % WINDOW_BYTES) for part in (lengths, *arrays))


@cache
def _model() -> Model:
    with PATH.open("rb") as file:
        packed = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    lengths = np.frombuffer(packed, "<u8", len(_TYPES))
    arrays: list[Any] = []
    at = lengths.nbytes
    for kind, length in zip(_TYPES, lengths.tolist(), strict=True):
        arrays.append(array := np.frombuffer(packed, kind, length, at))
        at += array.nbytes + -array.nbytes % WINDOW_BYTES
    return Model(*arrays)


@cache
def _labels() -> list[str]:
    return [label.decode() for label in _model().labels]


def log_likelihoods(text: str) -> dict[str, float]:
    """Return each label's, the likeliest first. They are all equal if no part of the text is known."""
    labels, scores = _labels(), _scores(_model(), text)
    order = np.argsort(-scores, kind="stable")
    ranked: dict[str, float] = {}
    for at, score in zip(order.tolist(), scores[order].tolist(), strict=True):
        ranked.setdefault(labels[at], score)
    return ranked


def _scores(model: Model, text: str) -> Floats:
    runs, counts = np.unique(_runs_in(model, text), return_counts=True)
    if not len(runs):
        return np.zeros(len(model.labels))
    strengths = np.log1p(counts)
    rows = model.common_weights.reshape(-1, len(model.labels))
    common = runs.searchsorted(len(rows))
    above_floors = strengths[:common] @ rows[runs[:common]] + _sum_of_entries(model, runs[common:], strengths[common:])
    scores: Floats = model.priors + strengths.sum() * model.floors + WEIGHT_UNIT * above_floors
    return scores


def _sum_of_entries(model: Model, runs: NDArray[np.int32], strengths: Floats) -> NDArray[Any]:
    ends = model.run_starts[runs + 1]
    sizes = ends - model.run_starts[runs]
    entries = (ends - sizes.cumsum()).repeat(sizes)
    entries += np.arange(len(entries))
    weights = strengths.repeat(sizes) * model.entry_weights[entries]
    return np.bincount(model.entry_labels[entries], weights, len(model.labels))


def _runs_in(model: Model, text: str) -> NDArray[np.int32]:
    data = normalize("NFC", text.lower() if text.isupper() else text).encode(errors="surrogatepass")
    windows = np.ndarray(len(data), "<u8", bytes(WINDOW_BYTES) + data, offset=1, strides=1)
    runs: NDArray[np.int32] = model.run_of_range[model.range_starts.searchsorted(np.sort(windows), "right") - 1]
    return runs[runs >= 0]
