"""Where the words of a text stand. Only a language's pattern says what a word is, but most need not be shown to it."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ingest.text.arrays import Bools, Ints, within
from ingest.text.patterns import letter_pattern

CodePoints = NDArray[np.uint32]

_ENCODING = ("utf-32-le", "surrogatepass")
_BLANK, _SIGN, _LETTER, _SPECIAL = range(4)
_FIRST_UNSPACED = 0x2E00
"""From here on are the scripts of East Asia, which the pattern must always read."""


def code_points(text: str) -> CodePoints:
    """A line end is added, so that something follows every word."""
    return np.frombuffer(f"{text}\n".encode(*_ENCODING), "<u4")


def lines(points: CodePoints, start: Ints, end: Ints) -> str:
    """Return these stretches of a text, each with a line end after it."""
    chosen = points.take(within(start, end + 1))
    chosen[(end + 1 - start).cumsum() - 1] = ord("\n")
    return str(chosen.data, *_ENCODING)


def spans_of(pieces: list[str]) -> tuple[Ints, Ints]:
    """Return the words' starts and ends, given gaps and words by turns."""
    ends = np.fromiter(map(len, pieces), np.intp, len(pieces)).cumsum()
    return ends[:-1:2], ends[1::2]


def find_words(points: CodePoints, pattern: re.Pattern[str]) -> tuple[Ints, Ints]:
    """Return the starts and ends of what `pattern` finds. Between two blanks is mostly one plain run of letters."""
    kinds = _kinds().take(points, mode="clip")
    chunk_start, chunk_end = _stretches(kinds != _BLANK)
    start, end = _stretches(kinds == _LETTER)
    chunk = chunk_end.searchsorted(start)

    tangled = np.bincount(chunk, minlength=len(chunk_start)) > 1
    tangled[chunk[points[start - 1] == ord(".")]] = True
    tangled[chunk_end.searchsorted((kinds == _SPECIAL).nonzero()[0])] = True
    chunk_start, chunk_end, plain = chunk_start[tangled], chunk_end[tangled], ~tangled[chunk]

    places = within(chunk_start, chunk_end + 1)
    found_start, found_end = spans_of(pattern.split(lines(points, chunk_start, chunk_end)))
    start, end = np.concatenate((start[plain], places[found_start])), np.concatenate((end[plain], places[found_end]))
    return np.sort(start), np.sort(end)


def _stretches(chosen: Bools) -> tuple[Ints, Ints]:
    """The last position must not be chosen."""
    changes = chosen.copy()
    changes[1:] ^= chosen[:-1]
    edges = changes.nonzero()[0]
    return edges[::2], edges[1::2]


@cache
def _kinds() -> NDArray[np.uint8]:
    """Return the kind of each code point. The last entry serves all later ones."""
    everything = "".join(map(chr, range(_FIRST_UNSPACED)))
    kinds = np.full(_FIRST_UNSPACED + 1, _SIGN, np.uint8)
    for characters, kind in ((r"\s", _BLANK), ("['’]", _SPECIAL), (letter_pattern(), _SPECIAL), (r"\w", _LETTER)):
        for found in re.finditer(f"{characters}+", everything):
            kinds[found.start() : found.end()] = kind
    kinds[-1] = _SPECIAL
    return kinds
