"""Dictionary forms by look-up, from the tables that `benchmarks/language_data/build_word_forms.py` derives.

As with word classes the longest ending decides, so a compound follows its last part. A Romance word keeps its
gender, and only loses its plural: an adjective then still agrees with its noun.
"""

from typing import NamedTuple

from ingest.text.table import Table

NOUNS, ADJECTIVES, COMMON_WORDS = "nouns", "adjectives", "common"
"""The tables' folders."""
COMMON_GENDER, MASCULINE, FEMININE, NEUTER, PLURAL = "", "m", "f", "n", "p"
"""What an adjective must agree with. `PLURAL` is for nouns with no singular, or another meaning in it."""
UNLISTED, COMPOUND, LISTED = range(3)
_SHORTEST_NOUN, _SHORTEST_HEAD = 3, 4
_NOUN_SUFFIXES = ("ing", "else", "het", "heit", "hed", "sjon", "tion", "ist")
_SINGULAR_TOO = {"nb": ("er",), "nn": ("er", "ar"), "da": ("er",)}


class Change(NamedTuple):
    """How a word becomes its dictionary form."""

    ending: str = ""
    replacement: str = ""
    gender: str = COMMON_GENDER

    def label(self) -> str:
        return "/".join(self)

    @classmethod
    def parse(cls, label: str) -> Change:
        return cls(*label.split("/"))

    def apply(self, word: str) -> str:
        kept = len(word) - len(self.ending)
        return (
            word[:kept] + self.replacement if word.endswith(self.ending) and kept + len(self.replacement) > 1 else word
        )


UNCHANGED = Change()


class WordForms:
    """Takes and gives folded words."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._nouns = Table.shipped(NOUNS, code, Change.parse)
        self._adjectives = Table.shipped(ADJECTIVES, code, Change.parse) or self._nouns
        self._last_letters = {change.ending[-1:] for change in self._nouns.values}
        self._singular_too = _SINGULAR_TOO.get(code, ())
        self._common = Table.shipped(COMMON_WORDS, code, bool)

    def __bool__(self) -> bool:
        return bool(self._nouns)

    def noun(self, word: str) -> str:
        if word[-1:] not in self._last_letters:
            return word
        change = self._nouns.by_ending(word.rpartition("-")[2], UNCHANGED)
        if change.ending == change.replacement:
            return word
        lemma = change.apply(word)
        # "Biler" are cars but a "snekker" is one man, so only a known word is trusted to be a plural.
        doubtful = word.endswith(self._singular_too) and not lemma.endswith(_NOUN_SUFFIXES)
        if doubtful and self._common.ending_size(lemma) < min(len(lemma), _SHORTEST_NOUN):
            return word
        return lemma

    def gender(self, noun: str) -> str:
        return self._nouns.by_ending(noun.rpartition("-")[2], UNCHANGED).gender

    def adjective(self, word: str) -> str:
        return self._adjectives.by_ending(word.rpartition("-")[2], UNCHANGED).apply(word)

    def listing(self, lemma: str) -> int:
        """Say whether this is an everyday word of the dictionary, or ends in one, as a name seldom does."""
        size = self._common.ending_size(lemma)
        if size == len(lemma.encode("utf-8", "replace")):
            return LISTED
        return COMPOUND if size >= _SHORTEST_HEAD else UNLISTED
