"""Derive the word-class tables in ingest/text/data/classes from spacy-lookups-data.

Usage: build_word_classes.py [LANGUAGE...] [--tag FILE.jsonl...]

A dictionary says which classes a word can have, not which it mostly has. For English, where nearly every noun
is also a verb, en_core_web_sm tags the articles given with --tag, and its counts overrule the dictionary.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import spacy

from ingest.text.word_classes import CLASSES, FOLDER, WORD_START

LETTERS = {"noun": "N", "adj": "A", "verb": "V", "adv": "O"}
TAGS = {"NN": "N", "JJ": "A", "VB": "V"}
MIN_TAGGED = 3
Entries = Iterator[tuple[str, str]]


def table(name: str) -> Any:
    code, _, kind = name.partition("_")
    return spacy.util.load_language_data(spacy.registry.lookups.get(code)[kind])


def listed(name: str) -> Entries:
    for kind, words in table(name).items():
        if kind in LETTERS:
            yield from ((word, LETTERS[kind]) for word in words)


def english() -> Entries:
    yield from listed("en_lemma_exc")
    for word, letter in listed("en_lemma_index"):
        yield word, letter
        if letter in "NV":
            consonant_y = word.endswith("y") and word[-2:-1] not in "aeiou"
            sibilant = word.endswith(("s", "x", "z", "ch", "sh"))
            yield word[:-1] + "ies" if consonant_y else word + ("es" if sibilant else "s"), letter
        if letter == "V":
            yield from ((word.removesuffix("e") + ending, "V") for ending in ("ed", "ing"))


def french() -> Entries:
    verbs = {word for word, letter in listed("fr_lemma_index") if letter == "V"}
    yield from listed("fr_lemma_exc")
    yield from ((word, "V") for word, lemmas in table("fr_lemma_lookup").items() if verbs.intersection(lemmas))
    for word, letter in listed("fr_lemma_index"):
        # The index lists a participle's infinitive among the adjectives.
        if letter != "A" or word not in verbs:
            yield word, letter
            if letter in "NA":
                yield word + "s", letter


def dutch() -> Entries:
    letters = defaultdict(list)
    for word, letter in listed("nl_lemma_index"):
        letters[word].append(letter)
        yield word, letter
    for word, lemma in table("nl_lemma_lookup").items():
        yield from ((word, letter) for letter in letters.get(lemma, ()))


def by_paradigm(code: str, classify: Callable[[str, set[str]], str]) -> Entries:
    """Where only lemmas are given, the set of a lemma's forms shows its class."""
    forms = defaultdict(set)
    for word, lemma in table(f"{code}_lemma_lookup").items():
        forms[lemma].add(word)
    for lemma, words in forms.items():
        letter = classify(lemma, words)
        yield from ((word, letter) for word in (lemma, *words))
        # The table gives each form one lemma, so a plural that is also a verb's form would lose its noun.
        if classify is romance and letter in "NA":
            yield lemma + ("s" if lemma[-1] in "aeiou" else "es"), letter


def romance(lemma: str, forms: set[str]) -> str:
    if lemma.endswith(("r", "re")) and any(form.endswith("ndo") for form in forms):
        return "V"
    return "O" if lemma.endswith("mente") else "A" if lemma.endswith("o") and lemma[:-1] + "a" in forms else "N"


def scandinavian(lemma: str, forms: set[str]) -> str:
    if lemma + "nde" in forms or lemma + "ende" in forms:
        return "V"
    return "A" if lemma[-1] not in "aeiou" and lemma + "t" in forms else "N"


def german(lemma: str, forms: set[str]) -> str:
    return "N" if lemma[0].isupper() else "V" if lemma.endswith("n") and lemma + "em" not in forms else "A"


SOURCES: dict[str, Callable[[], Entries]] = {
    "en": english,
    "nb": lambda: listed("nb_lemma_exc"),
    "fr": french,
    "nl": dutch,
    "de": lambda: by_paradigm("de", german),
    "es": lambda: by_paradigm("es", romance),
    "it": lambda: by_paradigm("it", romance),
    "pt": lambda: by_paradigm("pt", romance),
    "da": lambda: by_paradigm("da", scandinavian),
    "sv": lambda: by_paradigm("sv", scandinavian),
}


def tagged(paths: list[Path]) -> dict[str, Counter[str]]:
    tagger = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    bodies = (json.loads(line)["body"] for path in paths for line in path.read_bytes().splitlines())
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for text in tagger.pipe(bodies, batch_size=16):
        for token in text:
            if token.is_lower and token.is_alpha:
                counts[token.text][TAGS.get(token.tag_[:2], "O")] += 1
    return {word: uses for word, uses in counts.items() if uses.total() >= MIN_TAGGED}


def quarters(uses: Counter[str]) -> str:
    """Share four letters among the classes, in proportion to their uses."""
    seats = sorted(((uses[letter] / (2 * seat + 1), letter) for letter in CLASSES for seat in range(4)), reverse=True)
    return "".join(sorted(letter for _, letter in seats[:4]))


def endings(words: list[tuple[str, str]], depth: int = 0, inherited: str = "") -> Iterable[tuple[str, str]]:
    """Yield just the endings that give every word its label. `words` are spelt backwards, sorted, and share `depth`."""
    labels = Counter(label for _, label in words)
    label = max(labels, key=lambda label: (labels[label], label == inherited)) if depth else ""
    if label != inherited:
        # An exception holds for its word alone, lest a chance ending spread it to every name that ends alike.
        yield words[0][0][: None if len(words) == 1 else depth][::-1], label
    if len(labels) > 1:
        for _, group in groupby(words, lambda item: item[0][depth]):
            yield from endings(list(group), depth + 1, label)


def build(code: str, texts: list[Path]) -> None:
    possible = defaultdict(set)
    for word, letter in SOURCES[code]():
        if word.isalpha():
            possible[word.lower()].add(letter)
    uses = {word: Counter(letters) for word, letters in possible.items()}
    if code == "en":
        uses |= tagged(texts)
    by_label = defaultdict(list)
    for ending, label in endings(sorted(((WORD_START + word)[::-1], quarters(uses[word])) for word in uses)):
        by_label[label].append(ending)
    lines = "\n".join(" ".join([label, *sorted(by_label[label])]) for label in sorted(by_label))
    (FOLDER / f"{code}.txt.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
    print(code, len(uses), "words,", sum(map(len, by_label.values())), "endings")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("languages", nargs="*", default=list(SOURCES), metavar="LANGUAGE")
    parser.add_argument("--tag", nargs="+", type=Path, default=[], metavar="FILE.jsonl")
    arguments = parser.parse_args()
    for code in arguments.languages:
        build(code, arguments.tag)


if __name__ == "__main__":
    main()
