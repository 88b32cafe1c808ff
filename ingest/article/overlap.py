"""How much two texts have in common, in any language."""

import re
from collections.abc import Collection

from ingest.text.patterns import UNSPACED

MAX_CHARACTERS = 30_000
RUN_WORDS = 5
MIN_LETTERS = 3
STEM_LETTERS = 5
"""Words count as the same if they begin alike, which passes over most inflections."""
MIN_STEMS = 2

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~\x80-\xbf\u2000-\u206f\u3000-\u303f\uff00-\uff0f\uff1a-\uff20،؛؟।]+")
_EACH_UNSPACED = re.compile(f"({UNSPACED.pattern})")
# One Chinese character, or two of kana or Hangul, say about as much as a stem does.
_HAN = re.compile("[\u3400-\u9fff]")
_FIRST_DENSE_CHARACTER, _DENSE_STEM = "\u3040", 2


def words_of(text: str) -> list[str]:
    """A script without spaces counts each character as a word."""
    return _EACH_UNSPACED.sub(r" \1 ", _plain(text)).split()


def stems_of(text: str, stopwords: Collection[str] = ()) -> set[str]:
    """Return the pieces by which the text's telling words are recognised in another."""
    stems: set[str] = set()
    for word in _plain(text).split():
        is_dense = max(word) >= _FIRST_DENSE_CHARACTER
        length = _DENSE_STEM if is_dense else STEM_LETTERS
        if characters := _HAN.findall(word):
            stems.update(characters)
        elif UNSPACED.search(word):
            stems.update(word[at : at + length] for at in range(len(word) - length + 1))
        elif len(word) >= min(length, MIN_LETTERS) and word not in stopwords and not word.isdecimal():
            stems.add(word[:length])
    return stems


def stems_in(stems: Collection[str], text: str) -> set[str]:
    folded = text[:MAX_CHARACTERS].casefold()
    return {stem for stem in stems if stem in folded}


def share_of_stems(stems: Collection[str], text: str) -> float | None:
    """Return the share of the stems that stand in the text; None if they are too few to tell."""
    return len(stems_in(stems, text)) / len(stems) if len(stems) >= MIN_STEMS else None


def runs_of(words: list[str], length: int) -> list[tuple[str, ...]]:
    """Return the run of words that starts at each word."""
    return list(zip(*(words[offset:] for offset in range(length)), strict=False))


def share_of_runs(one: str, other: str) -> float:
    """Return how much of the shorter text stands in the longer one, word for word."""
    if one == other:
        return 1.0
    fewer, more = sorted((set(runs_of(words_of(text), RUN_WORDS)) for text in (one, other)), key=len)
    return len(fewer & more) / len(fewer) if fewer else 0.0


def _plain(text: str) -> str:
    return _PUNCTUATION.sub(" ", text[:MAX_CHARACTERS].casefold())
