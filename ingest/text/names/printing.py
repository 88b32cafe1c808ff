"""A name as it is printed: without its case ending, and not in a headline's capitals."""

import re
from collections.abc import Sequence
from typing import Any

from ingest.text.agreement import german_nominative
from ingest.text.arrays import Bools
from ingest.text.language import Language
from ingest.text.names.gazetteer import LISTS, REGION, TOWN, gazetteer
from ingest.text.names.spelling import spelling, tidied
from ingest.text.word_forms import LISTED

_INITIALS = re.compile(r"(?:\w\. ?)+\w")
_LONGEST_ACRONYM = 4
_LONGEST_CASE_ENDING = 2
_SHORTEST_ROOT = 3


class Printed(Sequence[str]):
    """Few of an article's names are ever shown, so each is printed when it is first asked for."""

    def __init__(self, language: Language, written: list[str], genitive: Bools, telling: Bools) -> None:
        self._language, self._written, self._genitive, self._telling = language, written, genitive, telling
        self._printed: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self._written)

    def __getitem__(self, name: Any) -> Any:
        if name not in self._printed:
            written = self._written[name]
            self._printed[name] = _printed(self._language, written, self._genitive.item(name), self._telling.item(name))
        return self._printed[name]


def _printed(language: Language, written: str, genitive: bool, telling: bool) -> str:
    if written.isalpha() and not (genitive or written.isupper() or language.nominatives or language.capitalises_nouns):
        return written
    name = tidied(written.replace("\u00ad", ""))
    if genitive:
        name = name[:-1].removesuffix(":")
    if _INITIALS.fullmatch(name):
        return name + "."
    if name.isupper() and (not telling or (" " in name and _is_place(language, name.rpartition(" ")[2]))):
        name = " ".join(_unshouted(language, word, " " in name) for word in name.split())
    if language.capitalises_nouns:
        if name.endswith("en") and gazetteer().get(name[:-1].lower(), 0) & ~gazetteer().get(name.lower(), 0) & REGION:
            return name[:-1]  # "in den Niederlanden"
        return german_nominative(language.forms, name)
    return _nominative(language, name) if language.nominatives else name


def _is_place(language: Language, word: str) -> bool:
    return bool(gazetteer().get(language.fold(word), 0) & (TOWN | REGION))


def _unshouted(language: Language, word: str, among_others: bool) -> str:
    """A dateline's "LONDON" is London, but "NATO" and "UNICEF" have their own capitals."""
    folded = language.fold(word)
    known = gazetteer().get(folded, 0) & LISTS or language.forms.listing(folded) == LISTED
    long = len(word) > _LONGEST_ACRONYM
    if among_others and folded in language.standard and len(word) > 2:
        return language.lower(word)
    if (known and long) or (among_others and (known or long or language.classes.quarters(folded)[1] > 2)):
        return "-".join(part[:1] + language.lower(part[1:]) for part in word.split("-"))
    return word


def _nominative(language: Language, name: str) -> str:
    """Return "Россия" for "России", if the gazetteer has that place and not this one."""
    if " " in name or name.isupper() or gazetteer().get(language.fold(name), 0) & LISTS:
        return name
    for cut in range(1, min(_LONGEST_CASE_ENDING, len(name) - _SHORTEST_ROOT) + 1):
        for ending in language.nominatives:
            place = name[:-cut] + ending
            if _is_place(language, place) and spelling(language, place) == spelling(language, name):
                return place
    return name
