"""Derive the tables of dictionary forms in ingest/text/data: nouns, adjectives and common.

The word banks are spacy-lookups-data, simplemma (Norwegian) and german-nouns. --annotated names the Norwegian
treebank, whose lemmas settle the forms that two words share, and --dutch a spaCy pipeline that knows genders.
"""

import argparse
from collections import Counter
from os.path import commonprefix
from pathlib import Path

import wordfreq

from benchmarks.language_data.adjectives import adjectives_of
from benchmarks.language_data.build_word_classes import SOURCES, nynorsk_paradigms
from benchmarks.language_data.nouns import (
    genders_of,
    nouns_of,
)
from benchmarks.language_data.tables import endings, lookups, write
from benchmarks.language_data.word_bank import (
    EVERYDAY,
    SHORTEST_HEAD,
    UNATTESTED,
    WordBank,
)
from ingest.text.table import WORD_START, Table, pack
from ingest.text.word_forms import ADJECTIVES, COMMON_WORDS, NOUNS, PLURAL, UNCHANGED, Change
from ingest.text.wordlists import KINDRED, own_words

EVERYDAY_WORDS = 25_000


def changes(lemmas: dict[str, str], genders: dict[str, str]) -> dict[str, str]:
    """Return the endings' table. Only a dictionary form is given its gender, since only that is asked for one."""
    labels = {}
    for word, lemma in lemmas.items():
        shared = len(commonprefix((word, lemma)))  # noqa: RUF071 (letters are meant, not folders)
        labels[word] = Change(word[shared:], lemma[shared:], genders.get(word, "") if word == lemma else "").label()
    return endings(labels, SHORTEST_HEAD)


def misread(bank: WordBank, table: dict[str, str], nouns: dict[str, str]) -> dict[str, str]:
    """Return the everyday words outside the word bank that the endings would turn into no word: "virus", "Boris"."""
    lookup = Table(pack(table), Change.parse)
    found = {}
    for word in wordfreq.top_n_list(KINDRED.get(bank.code, bank.code), EVERYDAY_WORDS):
        if word.isalpha() and word not in nouns and word not in bank.classes["V"] and word not in bank.classes["A"]:
            lemma = lookup.by_ending(word, UNCHANGED).apply(word)
            compound = any(word[start:] in nouns for start in range(3, len(word) - SHORTEST_HEAD))
            if bank.frequency(lemma) * UNATTESTED / 10 < bank.frequency(word) and not compound:
                found[WORD_START + word] = UNCHANGED.label()
    return found


def build(code: str, treebank: list[Path], dutch: str | None) -> None:
    bank = WordBank(code, treebank)
    nouns, adjectives = nouns_of(bank), adjectives_of(bank)
    plurals = {word for word in own_words(code, "plurals") if word.isalpha()}
    nouns |= {word: word for word in plurals | own_words(code, "singulars")}
    nouns |= {
        word: word.removesuffix("ne") + "r"
        for word in (plural[:-1] + "ne" for plural in plurals)
        if word in nouns and code in ("nb", "nn")
    }
    nouns |= {plural + "n": plural for plural in plurals if code == "de" and plural.endswith("e")}
    genders = genders_of(bank, nouns, dutch) | dict.fromkeys(plurals, PLURAL)

    native = {lemma for lemma, _, _ in nynorsk_paradigms() if lemma.endswith("ar")} if code == "nn" else set()
    uses = Counter[str]()
    for word, lemma in (adjectives | nouns).items():
        # Nynorsk's own spellings are rare in Bokmål's list, so they count as common.
        uses[lemma] += bank.frequency(word) + EVERYDAY * (word in bank.attested or word in native)
    # Rare words would double the tables, and mostly follow the endings of the others.
    kept = {
        word: lemma
        for word, lemma in nouns.items()
        if uses[lemma] > EVERYDAY / 20 and (code != "nl" or lemma in genders)
    }
    table = changes(kept, genders)
    write(NOUNS, code, table | misread(bank, table, nouns))
    if adjectives:
        write(
            ADJECTIVES,
            code,
            changes({word: lemma for word, lemma in adjectives.items() if uses[lemma] > EVERYDAY / 20}, {}),
        )
    common = {lemma for lemma, frequency in uses.items() if frequency > EVERYDAY}
    if code == "en":
        # WordNet has names too, and spaCy's copy of it has lost their capitals.
        likelihood = lookups("en_lexeme_prob")
        common = {word for word in common if likelihood.get(word, -99) > likelihood.get(word.title(), -99) - 1.3}
    write(COMMON_WORDS, code, dict.fromkeys(common, "1"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("languages", nargs="*", default=list(SOURCES), metavar="LANGUAGE")
    parser.add_argument("--annotated", nargs="+", type=Path, default=[], metavar="FILE.jsonl.gz")
    parser.add_argument("--dutch", metavar="PIPELINE", help="nl_core_news_md, or its folder")
    arguments = parser.parse_args()
    for code in arguments.languages:
        build(code, arguments.annotated, arguments.dutch)


if __name__ == "__main__":
    main()
