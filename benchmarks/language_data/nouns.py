"""The dictionary form and the gender of each noun in a word bank."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files

import spacy

from benchmarks.language_data.build_word_classes import nynorsk_paradigms
from benchmarks.language_data.tables import lookups, simplemma_lemmas
from benchmarks.language_data.word_bank import (
    EVERYDAY,
    OWN_FORM_BONUS,
    SHORTEST_HEAD,
    UNSEEN,
    WordBank,
    exceptions,
    looked_up,
)
from ingest.text.word_forms import COMMON_GENDER, NEUTER, PLURAL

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
