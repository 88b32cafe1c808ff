"""What the word banks, the frequency lists and the treebank say of one language's words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import wordfreq

from benchmarks.language_data.build_word_classes import SOURCES
from benchmarks.language_data.tables import annotated_words, lookups
from ingest.text.wordlists import KINDRED

Pairs = Iterable[tuple[str, str]]
"""Forms, each with a dictionary form that it may have."""
UNSEEN = 1e-9
EVERYDAY = 1e-6
"""A word is common if its forms together are this frequent."""
OWN_FORM_BONUS = 3
SHORTEST_HEAD = 4
UNATTESTED = 300
"""No word is a form of one that is so many times rarer."""


class WordBank:
    def __init__(self, code: str, treebank: list[Path]) -> None:
        self.code = code
        self._frequencies = wordfreq.get_frequency_dict(KINDRED.get(code, code))
        self.classes: dict[str, set[str]] = defaultdict(set)
        for word, letter in SOURCES[code]():
            if word.isalpha():
                self.classes[letter].add(word.lower())
        self.attested: dict[str, Counter[str]] = defaultdict(Counter)
        self.attested_adjectives: dict[str, str] = {}
        for word, kind, lemma, form in annotated_words(treebank, code):
            if kind == "adjective":
                self.attested_adjectives[word] = lemma
            if kind == "noun" and "genitive" not in form and lemma.isalpha():
                self.attested[word][lemma.lower()] += 1

    def frequency(self, word: str) -> float:
        return self._frequencies.get(word.casefold(), UNSEEN)

    def likeliest(self, pairs: Pairs) -> dict[str, str]:
        """Give each form the lemma that is commonest, itself and in its other forms: "bøker" is "bok", not "bøk"."""
        lemmas: dict[str, set[str]] = defaultdict(set)
        for word, lemma in pairs:
            if word.isalpha() and lemma.isalpha() and word.islower() and lemma.islower():
                lemmas[word].add(lemma)
                lemmas[lemma].add(lemma)
        forms = defaultdict(list)
        for word, choices in lemmas.items():
            for lemma in choices - {word}:
                forms[lemma].append(word)

        def merit(word: str, lemma: str) -> tuple[int, float, str]:
            others = sum(self.frequency(form) for form in forms[lemma] if form != word) + UNSEEN
            weight = min(self.frequency(lemma), 100 * others) * others * (OWN_FORM_BONUS if lemma == word else 1)
            return self.attested[word][lemma] if word in self.attested else 0, weight, lemma

        return {
            word: max(choices, key=lambda lemma: merit(word, lemma)) if len(choices) > 1 else next(iter(choices))
            for word, choices in lemmas.items()
        }


def looked_up(code: str) -> Iterator[tuple[str, str]]:
    return iter(lookups(f"{code}_lemma_lookup").items())


def exceptions(code: str, kind: str) -> Iterator[tuple[str, str]]:
    return ((word, lemma) for word, lemmas in lookups(f"{code}_lemma_exc")[kind].items() for lemma in lemmas)
