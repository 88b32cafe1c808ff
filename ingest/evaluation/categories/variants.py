"""The methods and options that the test compares."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ingest.keyphrases.options import WORD_SCORES, KeyphraseOptions

SWITCHES_OFF = {"trigrams": False, "nouns_only": False, "proper_nouns": True, "stem": False, "cluster": False}
UNWEIGHTED = (1.0, 1.0, 1.0)


class Variant(NamedTuple):
    name: str
    options: KeyphraseOptions


def variants(options: KeyphraseOptions, grid: bool) -> list[Variant]:
    """Return the rows of the thesis's Table 7.1, the options as they are set, and with `grid` every combination."""
    weighted = _with(replace(options, method="rake"), SWITCHES_OFF)
    rows = [
        Variant("TextRank", replace(weighted, method="textrank")),
        Variant("RAKE, degree", replace(weighted, word_score="degree", weights=UNWEIGHTED)),
        Variant("RAKE, ratio", replace(weighted, word_score="ratio", weights=UNWEIGHTED)),
        Variant("Weighted, thesis's default", replace(weighted, word_score="ratio", cluster=True)),
        Variant("Weighted, thesis's best", replace(weighted, word_score="degree", trigrams=True, stem=True)),
        Variant(f"As set: {_name(options) if options.method == 'rake' else options.method}", options),
    ]
    if grid:
        settings = product(*((off, not off) for off in SWITCHES_OFF.values()))
        for word_score, values in product(WORD_SCORES, settings):
            combination = _with(replace(weighted, word_score=word_score), dict(zip(SWITCHES_OFF, values, strict=True)))
            rows.append(Variant(f"Weighted: {_name(combination)}", combination))
    return rows


def _with(options: KeyphraseOptions, switches: dict[str, bool]) -> KeyphraseOptions:
    return replace(options, **switches)  # type: ignore[arg-type]


def _name(options: KeyphraseOptions) -> str:
    changed = [("no-" if off else "") + name for name, off in SWITCHES_OFF.items() if getattr(options, name) != off]
    return ", ".join((options.word_score, *changed)).replace("_", "-")
