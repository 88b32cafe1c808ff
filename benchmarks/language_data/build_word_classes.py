"""Derive the word-class tables in ingest/text/data/classes from spacy-lookups-data and simplemma.

A dictionary says which classes a word can have, not which it mostly has, so counts overrule it where there are any.
For English, where nearly every noun is also a verb, en_core_web_sm tags the articles given with --tag. For Bokmål
and Nynorsk, --annotated names the treebank. The lists have terms of their own: see docs/third-party.md.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import spacy

from benchmarks.language_data.tables import annotated_words, endings, lookups, rows_of, simplemma_lemmas, write
from ingest.text.word_classes import FOLDER

LETTERS = {"noun": "N", "adj": "A", "adjective": "A", "verb": "V", "adv": "O"}
TAGS = {"NN": "N", "JJ": "A", "VB": "V"}
MIN_TAGGED = 3
TREEBANK_WEIGHT = 2
"""What a use in the treebank counts for, beside a class in the dictionary."""
Entries = Iterator[tuple[str, str]]


def listed(name: str) -> Entries:
    for kind, words in lookups(name).items():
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
    # The index has only the verbs in -er. An imperfect shows the others.
    imperfects = (lemmas for word, lemmas in lookups("fr_lemma_lookup").items() if word.endswith("aient"))
    others = {lemma for lemmas in imperfects for lemma in lemmas if lemma.endswith(("ir", "re"))}
    yield from ((lemma, "V") for lemma in others)
    yield from listed("fr_lemma_exc")
    yield from ((word, "V") for word, lemmas in lookups("fr_lemma_lookup").items() if verbs.intersection(lemmas))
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
    for word, lemma in lookups("nl_lemma_lookup").items():
        yield from ((word, letter) for letter in letters.get(lemma, ()))


def by_paradigm(code: str, classify: Callable[[str, set[str]], str]) -> Entries:
    """Where only lemmas are given, the set of a lemma's forms shows its class."""
    forms = defaultdict(set)
    for word, lemma in lookups(f"{code}_lemma_lookup").items():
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


def nynorsk_paradigms() -> Iterator[tuple[str, set[str], str]]:
    """Yield each of simplemma's lemmas with its forms and a class that they show. Noun and verb may share a lemma."""
    forms = defaultdict(set)
    for word, lemma in simplemma_lemmas("nn").items():
        forms[lemma].add(word)
    for lemma, words in forms.items():
        root = lemma.removesuffix("e")
        verbal = {lemma[:-1] + ending for ending in ("ande", "ast", "te", "de", "at")} if lemma[-1] in "ae" else set()
        if words & verbal:
            yield lemma, {word for word in words if not word.endswith(("en", "ane", "ene", "et"))}, "V"
        if words & {root + "are", root + "aste"} or lemma.endswith(("isk", "leg", "ig")):
            yield lemma, words, "A"
        elif words & {root + ending for ending in ("en", "ane", "ene", "et")} or (
            root + "a" in words - {lemma} and not words & verbal
        ):
            yield lemma, words - verbal, "N"


def nynorsk() -> Entries:
    """Bokmål's word bank knows the nouns and adjectives that the two share better, but its verbs end otherwise."""
    own = [(word, letter) for lemma, words, letter in nynorsk_paradigms() for word in (lemma, *words)]
    bokmal = list(listed("nb_lemma_exc"))
    known, shared = {word for word, _ in own}, {word for word, letter in bokmal if letter != "V"}
    yield from ((word, letter) for word, letter in own if letter == "V" or word not in shared)
    yield from ((word, letter) for word, letter in bokmal if letter != "V" or word not in known)


SOURCES: dict[str, Callable[[], Entries]] = {
    "en": english,
    "nb": lambda: listed("nb_lemma_exc"),
    "nn": nynorsk,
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
    bodies = (row["body"] for row in rows_of(paths))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for text in tagger.pipe(bodies, batch_size=16):
        for token in text:
            if token.is_lower and token.is_alpha:
                counts[token.text][TAGS.get(token.tag_[:2], "O")] += 1
    return {word: uses for word, uses in counts.items() if uses.total() >= MIN_TAGGED}


def quarters(uses: Counter[str]) -> str:
    """Share four letters among the classes, in proportion to their uses."""
    seats = sorted(
        ((count / (2 * seat + 1), letter) for letter, count in uses.items() for seat in range(4)), reverse=True
    )
    return "".join(sorted(letter for _, letter in seats[:4]))


def build(code: str, texts: list[Path], treebank: list[Path]) -> None:
    possible = defaultdict(set)
    for word, letter in SOURCES[code]():
        if word.isalpha():
            possible[word.lower()].add(letter)
    uses = defaultdict(Counter, {word: Counter(letters) for word, letters in possible.items()})
    if code == "en":
        uses |= tagged(texts)
    for word, kind, _, _ in annotated_words(treebank, code):
        uses[word][LETTERS.get(kind, "O")] += TREEBANK_WEIGHT
    write(FOLDER, code, endings({word: quarters(counts) for word, counts in uses.items()}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("languages", nargs="*", default=list(SOURCES), metavar="LANGUAGE")
    parser.add_argument("--tag", nargs="+", type=Path, default=[], metavar="FILE.jsonl")
    parser.add_argument("--annotated", nargs="+", type=Path, default=[], metavar="FILE.jsonl.gz")
    arguments = parser.parse_args()
    for code in arguments.languages:
        build(code, arguments.tag, arguments.annotated)


if __name__ == "__main__":
    main()
