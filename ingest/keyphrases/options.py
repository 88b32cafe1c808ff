"""The settings that decide an article's keyphrases."""

from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Literal

from ingest.errors import UsageError

METHODS = ("ranked", "rake", "textrank")
WORD_SCORES = ("frequency", "degree", "ratio")
MAX_TOP = 10_000
MAX_WORDS = 12
MAX_WEIGHT = 1_000_000


@dataclass(frozen=True, slots=True)
class KeyphraseOptions:
    method: str = "ranked"
    top: int | Literal["third"] = 20
    """How many keyphrases to keep: a number, or the best third of the candidates."""
    word_score: str = "degree"
    weights: tuple[float, float, float] = (9.0, 6.0, 1.0)
    """What an occurrence counts for in the title, the lead and the body."""
    max_words: int = 4
    stoplist: Path | None = None
    """A file of stopwords to use instead of the standard and the learnt ones."""
    stem: bool = True
    trigrams: bool = True
    nouns_only: bool = False
    cluster: bool = False
    proper_nouns: bool = True
    """True keeps them."""
    tagger: str | None = None
    """A spaCy pipeline that gives word classes instead of the word bank."""
    model: Path | None = None
    """A ranking model to use instead of the shipped one."""

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("word_score", WORD_SCORES)):
            if (value := getattr(self, name)) not in choices:
                raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        if self.top != "third" and not _is_count(self.top, MAX_TOP):
            raise UsageError(f"top must be 'third' or a whole number from 1 to {MAX_TOP}, not {self.top!r}")
        if not _is_count(self.max_words, MAX_WORDS):
            raise UsageError(f"max_words must be a whole number from 1 to {MAX_WORDS}, not {self.max_words!r}")
        if len(self.weights) != 3 or not all(map(_is_weight, self.weights)) or not any(self.weights):
            raise UsageError(
                f"weights must be three numbers from 0 to {MAX_WEIGHT}, for title, lead and body, "
                f"and not all zero, as in 9,6,1; not {','.join(map(str, self.weights))}"
            )

    def keep(self, candidates: int) -> int:
        """Return how many keyphrases to keep out of so many candidates."""
        return min(candidates, max(1, candidates // 3) if self.top == "third" else self.top)


def _is_count(value: object, limit: int) -> bool:
    return type(value) is int and 1 <= value <= limit


def _is_weight(value: object) -> bool:
    return isinstance(value, int | float) and isfinite(value) and 0 <= value <= MAX_WEIGHT
