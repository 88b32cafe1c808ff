"""A fitted model, and its form in storage: named arrays of numbers and text, which can hold no code."""

import io
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_type_hints

import numpy as np
import zstandard
from numpy.typing import NDArray

from ingest.errors import InputError
from ingest.labels.bag import Bag
from ingest.labels.calibration import Calibration
from ingest.labels.evidence import Evidence, Scorer

FORMAT = 1
LABELS_KEPT = 5
CHOSEN_FROM = 0.5


class Label(NamedTuple):
    label: str
    score: float
    chosen: bool


class Model(NamedTuple):
    labels: NDArray[np.str_]
    languages: NDArray[np.str_]
    """Those of the examples, the commonest first."""
    several: NDArray[np.bool_]
    """Whether an article may have more than one label."""
    scorer: Scorer
    calibration: Calibration

    def label(self, bag: Bag) -> tuple[Label, ...]:
        """Return the likeliest labels. With no words, or in a language that had no examples, they all score zero."""
        languages = self.languages.tolist()
        if bag.language in languages and len(bag.stems):
            return self.judge(self.scorer.evidence(bag, languages.index(bag.language), bool(self.several)))
        guesses = self.judge(self.scorer.evidence(bag, 0, bool(self.several)))
        return tuple(Label(guess.label, 0.0, False) for guess in guesses)

    def judge(self, evidence: Evidence) -> tuple[Label, ...]:
        probabilities = self.calibration.probabilities(evidence)
        best = np.lexsort((-evidence.scores, -probabilities))[:LABELS_KEPT]
        found = zip(self.labels[evidence.labels[best]].tolist(), probabilities[best].tolist(), strict=True)
        fits = self.calibration.fits(evidence)
        return tuple(Label(label, round(score, 4), fits and score > CHOSEN_FROM) for label, score in found)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        arrays: dict[str, Any] = dict(_flatten(self, ""))
        np.savez(file, format=FORMAT, **arrays)
        return zstandard.compress(file.getbuffer())

    @classmethod
    def from_bytes(cls, data: bytes) -> Model:
        with np.load(io.BytesIO(zstandard.decompress(data)), allow_pickle=False) as arrays:
            if arrays["format"] != FORMAT:
                raise InputError("a classifier was trained by a newer newsrake; upgrade this one")
            model: Model = _assemble(cls, arrays, "")
        return model


def _flatten(part: Any, prefix: str) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, field in part._asdict().items():
        if isinstance(field, tuple):
            yield from _flatten(field, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def _assemble(kind: Any, arrays: Mapping[str, NDArray[Any]], prefix: str) -> Any:
    return kind._make(
        _assemble(field, arrays, f"{prefix}{name}.") if hasattr(field, "_fields") else arrays[prefix + name]
        for name, field in get_type_hints(kind).items()
    )
