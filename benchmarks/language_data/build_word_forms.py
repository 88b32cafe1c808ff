"""Derive the tables of dictionary forms in ingest/text/data: nouns, adjectives and common.

The word banks are spacy-lookups-data, simplemma (Norwegian) and german-nouns. --annotated names the Norwegian
treebank, whose lemmas settle the forms that two words share, and --dutch a spaCy pipeline that knows genders.
"""

import argparse
import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files
from os.path import commonprefix
from pathlib import Path

import spacy
import wordfreq

from benchmarks.language_data.build_word_classes import SOURCES, nynorsk_paradigms
from benchmarks.language_data.tables import annotated_words, endings, lookups, simplemma_lemmas, write
from ingest.text.table import WORD_START, Table, pack
from ingest.text.word_forms import ADJECTIVES, COMMON_GENDER, COMMON_WORDS, NEUTER, NOUNS, PLURAL, UNCHANGED, Change
from ingest.text.wordlists import KINDRED, own_words

Pairs = Iterable[tuple[str, str]]
"""Forms, each with a dictionary form that it may have."""
UNSEEN = 1e-9
EVERYDAY = 1e-6
"""A word is common if its forms together are this frequent."""
EVERYDAY_WORDS = 25_000
OWN_FORM_BONUS = 3
SHORTEST_HEAD = 4
DOER_RATIO = 5
NYNORSK_ENDING = re.compile("m?(?:[aeo]|[aeo]?(?:r|ne|n|t))?")
SCANDINAVIAN = ("nb", "nn", "da", "sv")
# A plural's ending, and what the singular has instead, the likeliest first.
ROMANCE_PLURALS = {
    "fr": "s: aux:al aux:ail x:",
    "es": "s: ces:z ones:ón enes:én anes:án ines:ín eses:és unes:ún es:",
    "pt": "ões:ão ães:ão ns:m ais:al éis:el eis:el eis:il óis:ol uis:ul eses:ês s: is:il es:",
    "it": "chi:co ghi:go che:ca ghe:ga ce:cia ge:gia e:a i:o i:e i:io i:a",
}
IRREGULAR_PLURALS = {"fr": "ux", "es": "es", "pt": "es", "it": "i"}
"""The ending of plurals that change within, such as "jóvenes" and "uomini"."""
# The same for an adjective's agreeing forms. The doubled consonants of "grønne" and "snelle" are undone besides.
AGREEING_ENDINGS = "e: a: ede:et ade:ad le:el ne:en re:er la:el na:en ra:er kre:kker mle:mmel mle:mmal mla:mmal"
PLAIN_IN_ST = ("fast", "trist", "robust", "bevisst", "ubevisst", "låst", "løst")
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


def english(bank: WordBank) -> dict[str, str]:
    """WordNet lists "years" and "news" alike, so a plural is its own word only if it is far the commoner."""
    nouns = {word for word in lookups("en_lemma_index")["noun"] if word.isalpha()}
    lemmas = {noun: noun for noun in nouns}
    regular = []
    for noun in nouns:
        if noun.endswith(("s", "x", "z", "ch", "sh", "o")) and len(noun) > 2:
            regular.append((noun + "es", noun))
        if noun.endswith("y") and noun[-2:-1] not in "aeiou":
            regular.append((noun[:-1] + "ies", noun))
        elif noun.endswith("man"):
            regular.append((noun[:-2] + "en", noun))
        if not noun.endswith("s") and len(noun) > 2:
            regular.append((noun + "s", noun))
    for word, lemma in sorted([*regular, *exceptions("en", "noun")], key=lambda pair: (bank.frequency(pair[1]), pair)):
        own = word in nouns and (bank.frequency(word) > OWN_FORM_BONUS * bank.frequency(lemma) or word.endswith("ics"))
        if word.isalpha() and lemma.isalpha() and not own:
            lemmas[word] = lemma
    return lemmas | {"leaves": "leaf", "halves": "half", "shelves": "shelf", "teeth": "tooth"}


def romance(bank: WordBank) -> dict[str, str]:
    """Return the singular of each noun and adjective, in the same gender."""
    code = bank.code
    rules = [rule.split(":") for rule in ROMANCE_PLURALS[code].split()]
    words = bank.classes["N"] | bank.classes["A"]
    if code == "it":
        given = {**lookups("it_lemma_lookup_adj"), **lookups("it_lemma_lookup_noun")}
        words |= {word for word in given if word.isalpha() and word.islower()}
    elif code == "fr":
        given = dict([*exceptions("fr", "adj"), *exceptions("fr", "noun")])
    else:
        given = dict(looked_up(code))
    heads = set(given.values())
    lemmas = {}
    for word in words:
        singulars = [word.removesuffix(plural) + singular for plural, singular in rules if word.endswith(plural)]
        if code == "it":
            # Singulars end in -e and -i too, so only the word bank can say that this is a plural.
            related = [one for one in singulars if given.get(one, one) == given.get(word, word) != word]
            singulars = related or [one for one in singulars if one in heads and word not in heads]
        known = [
            one
            for one in singulars
            if len(one) > 2
            and (
                one in words
                or (word not in heads and bank.frequency(one) * OWN_FORM_BONUS > bank.frequency(word) > UNSEEN)
            )
        ]
        if not known and word in given and word.endswith(IRREGULAR_PLURALS[code]):
            known = [given[word]]
        best = max(known, key=lambda one: (given.get(word) == one, bank.frequency(one)), default=word)
        own = word in heads and bank.frequency(word) > OWN_FORM_BONUS * bank.frequency(best)
        lemmas[word] = word if own else best
    return lemmas


def bokmal_nouns(bank: WordBank) -> Iterator[tuple[str, str]]:
    """spaCy's copy of the word bank keeps one lemma of each form, so simplemma and the Latin endings add others."""
    pairs = list(exceptions("nb", "noun"))
    nouns = {lemma for _, lemma in pairs}
    yield from pairs
    yield from (
        (word, lemma) for word, lemma in simplemma_lemmas("nb").items() if lemma in nouns and word in bank.classes["N"]
    )
    # "Bussen" is the bus, though a "busse" would have that form too.
    yield from (
        (word, lemma[:-1])
        for word, lemma in pairs
        if lemma.endswith("e") and lemma[:-1] in nouns and word != lemma and word[-1] != "r"
    )
    for noun in nouns:
        if noun.endswith(("eum", "ium")):
            yield from ((noun[:-2] + ending, noun) for ending in ("et", "er", "ene"))


def is_inflection(word: str, lemma: str) -> bool:
    """simplemma also gives old and dialect spellings their modern word. An inflection adds no more than an ending."""
    if word.startswith(lemma):
        return bool(NYNORSK_ENDING.fullmatch(word.removeprefix(lemma)))
    consonants, root = (re.sub("[aeiouyæøå]", "", spelling) for spelling in (word, lemma))
    return consonants in (root + "r", root + "n", root + "t") or (consonants == root and word[:-1] == lemma[:-1])


def nynorsk_nouns(bank: WordBank, bokmal: list[tuple[str, str]], attested: list[tuple[str, str]]) -> dict[str, str]:
    own = [(word, lemma) for lemma, words, letter in nynorsk_paradigms() if letter == "N" for word in words]
    own = [(word, lemma) for word, lemma in own if is_inflection(word, lemma)]
    # Nynorsk spells most nouns as Bokmål does, and inflects them in its own way.
    forms = set(bokmal)
    for word, lemma in bokmal:
        root = lemma.removesuffix("e")
        masculine = word == root + "en" and (root + "a", lemma) not in forms and not lemma.endswith("er")
        if masculine or lemma.endswith("ing"):
            own += [(root + "ar", lemma), (root + "ane", lemma)]
    lemmas = bank.likeliest([*bokmal, *own, *attested])

    # "Lærar" is one teacher, and "prisar" are prizes: Bokmål has "læreren" often, but hardly "priseren".
    doers = {lemma[:-2] + "ar" for word, lemma in bokmal if lemma.endswith("er") and word == lemma + "e"}
    doers |= {lemma for _, lemma in (*own, *attested) if lemma.endswith("ar") and len(lemma) > SHORTEST_HEAD}
    for doer in doers:
        root = doer[:-2]
        lemmas |= {doer + ending: doer for ending in ("en", "ar", "ane")}
        rival = (
            bank.frequency(root + "en") > DOER_RATIO * bank.frequency(root + "eren") or root + "ane" in bank.attested
        )
        if doer not in lemmas or not (rival or doer in bank.attested):
            lemmas[doer] = doer
    return lemmas


def norwegian(bank: WordBank) -> dict[str, str]:
    attested = [(word, lemma) for word, lemmas in bank.attested.items() for lemma in lemmas]
    bokmal = list(bokmal_nouns(bank))
    return bank.likeliest([*bokmal, *attested]) if bank.code == "nb" else nynorsk_nouns(bank, bokmal, attested)


def german_nouns() -> Iterator[tuple[str, str, str]]:
    """Yield forms with their lemma and its gender. Nouns that are inflected as adjectives take the form in -e."""
    with files("german_nouns").joinpath("nouns.csv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            if row["pos"] in (
                "Substantiv",
                "Substantiv,adjektivische Deklination",
                "adjektivische Deklination,Substantiv",
            ):
                forms = {
                    form
                    for column, form in row.items()
                    if form and column.startswith(("nom", "gen", "dat", "akk")) and not column.startswith("genus")
                }
                lemma = row["lemma"]
                if "adjektivische" in row["pos"]:
                    lemma = lemma.removesuffix("r").removesuffix("s")
                yield from ((form.lower(), lemma.lower(), row["genus"] or row["genus 1"] or PLURAL) for form in forms)


def nouns_of(bank: WordBank) -> dict[str, str]:
    code = bank.code
    if code == "en":
        return english(bank)
    if code in ROMANCE_PLURALS:
        return romance(bank)
    if code in ("nb", "nn"):
        return norwegian(bank)
    if code == "de":
        return bank.likeliest((word, lemma) for word, lemma, _ in german_nouns())
    pairs = [(word, lemma) for word, lemma in looked_up(code) if lemma in bank.classes["N"]]
    if code in SCANDINAVIAN:
        forms = {word for word, _ in pairs}
        pairs += [
            (word, lemma)
            for word, lemma in simplemma_lemmas(code).items()
            if word in forms and lemma in bank.classes["N"]
        ]
    else:
        nouns = set(lookups("nl_lemma_index")["noun"])
        pairs += [
            *exceptions("nl", "noun"),
            *((noun + ending, noun) for noun in nouns for ending in ("s", "en") if noun + ending in bank.classes["N"]),
        ]
        pairs = [(word, lemma) for word, lemma in pairs if word.endswith(("s", "n", "a", "i"))]
    return bank.likeliest(pairs)


def genders_of(bank: WordBank, lemmas: dict[str, str], dutch: str | None) -> dict[str, str]:
    if bank.code == "de":
        return {lemma: gender for _, lemma, gender in reversed(list(german_nouns()))}
    nouns = sorted(set(lemmas.values()))
    if bank.code == "nl":
        if dutch is None:
            raise SystemExit("Dutch needs --dutch")
        nouns = [noun for noun in nouns if bank.frequency(noun) > EVERYDAY / 3]
        tagged = spacy.load(dutch, enable=["tok2vec", "morphologizer"]).pipe(f"een {noun}" for noun in nouns)
        return {text[-1].text: NEUTER if text[-1].morph.get("Gender") == ["Neut"] else COMMON_GENDER for text in tagged}
    if bank.code not in SCANDINAVIAN:
        return {}
    neuter, common = Counter[str](), Counter[str]()
    for word, lemma in lemmas.items():
        if word != lemma:
            neuter[lemma] += word.endswith("et") * bank.frequency(word)
            common[lemma] += word.endswith("an" if lemma.endswith("a") else "en") * bank.frequency(word)
    # The Swedish "husen" is a neuter's plural, so there any form in -et decides.
    return {
        noun: NEUTER if neuter[noun] > common[noun] / (100 if bank.code == "sv" else 1) else COMMON_GENDER
        for noun in nouns
    }


def adjectives_of(bank: WordBank) -> dict[str, str]:
    """Return the plain form of each adjective that agrees with a noun. "Større" and "best" are words of their own."""
    code = bank.code
    if code == "de":
        plain = {lemma for _, lemma in looked_up("de") if lemma.islower() and lemma in bank.classes["A"]}
        inflected = {
            root + ending: root for root in plain if root[-1] != "e" for ending in ("e", "en", "em", "er", "es")
        }
        return inflected | {root: root for root in plain if root not in inflected}
    if code in ("nb", "nn"):
        pairs = list(exceptions("nb", "adj"))
        if code == "nn":
            own = {word: lemma for lemma, words, letter in nynorsk_paradigms() if letter == "A" for word in words}
            own |= bank.attested_adjectives
            pairs = [*own.items(), *(pair for pair in pairs if pair[0] not in own)]
    elif code in ("da", "sv", "nl"):
        pairs = [(word, lemma) for word, lemma in looked_up(code) if lemma in bank.classes["A"]]
    else:
        return {}
    given = defaultdict(set)
    for word, lemma in pairs:
        if word.isalpha() and word.islower():
            given[word].add(lemma)
    plain = {lemma for lemmas in given.values() for lemma in lemmas}
    words = plain | set(given)
    return {word: plain_adjective(word, given.get(word, set()), plain, words, bank) for word in words}


def plain_adjective(word: str, given: set[str], plain: set[str], words: set[str], bank: WordBank) -> str:
    """The word banks give a participle its verb, and a comparative its positive. Neither is wanted here."""
    if bank.code == "nl":
        return next((lemma for lemma in sorted(given) if word.endswith("e") and len(word) - len(lemma) <= 2), word)
    rules = (rule.split(":") for rule in AGREEING_ENDINGS.split())
    roots = [word.removesuffix(ending) + instead for ending, instead in rules if word.endswith(ending)]
    roots += [root[:-1] for root in roots if root[-1:] == root[-2:-1]]
    if word.endswith("tt") and word[-3:-2] in ("y", "i", "å"):
        roots.append(word[:-2])
    elif word.endswith("t"):
        roots += [root for root in (word[:-1], word[:-1] + word[-2:-1]) if root in given]
    superlative = word.endswith(("ste", "sta")) and word[:-1] not in PLAIN_IN_ST
    if superlative or (word.endswith("re") and not given.intersection(roots) and not word.endswith("kre")):
        return word
    known = [root for root in roots if root in words and bank.frequency(root) * UNATTESTED > bank.frequency(word)]
    return max(known, key=lambda root: (root in given, root in plain, bank.frequency(root)), default=word)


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
    nouns |= {word: word for word in plurals}
    nouns |= {
        word: word.removesuffix("ne") + "r"
        for word in (plural[:-1] + "ne" for plural in plurals)
        if word in nouns and code in ("nb", "nn")
    }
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
