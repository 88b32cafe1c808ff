"""The plain form of each adjective in a word bank."""

from collections import defaultdict

from benchmarks.language_data.build_word_classes import nynorsk_paradigms
from benchmarks.language_data.word_bank import UNATTESTED, WordBank, exceptions, looked_up

# The same for an adjective's agreeing forms. The doubled consonants of "grønne" and "snelle" are undone besides.
AGREEING_ENDINGS = "e: a: ede:et ade:ad le:el ne:en re:er la:el na:en ra:er kre:kker mle:mmel mle:mmal mla:mmal"
PLAIN_IN_ST = ("fast", "trist", "robust", "bevisst", "ubevisst", "låst", "løst")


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
