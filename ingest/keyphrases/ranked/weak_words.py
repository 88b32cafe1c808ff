"""What an editor would strike from a list of tags, the words of `weak_words.toml` above all."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.keyphrases.phrases import hashes_at
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.text.arrays import Bools, Floats, Hashes, contains
from ingest.text.document import Document
from ingest.text.language import CAPITAL, CLITIC, GENITIVE, LINK, LOWER, ROLE, language
from ingest.text.names.mentions import CONCEPT, NAME, PERSON
from ingest.text.patterns import PARAGRAPH, PUNCTUATION, SENTENCE
from ingest.text.wordlists import KINDRED

LIKELY, PADDED, IN_PASSING, CREDIT = 0.5, 0.5, 0.6, 2.0
TERM_USES = 3
"""A phrase that the article uses so often is a term, whatever its words: "big data"."""


class WeakWords(NamedTuple):
    """All are sorted."""

    generic: Hashes
    """By dictionary forms, since a stem would take "generation" along with "general"."""
    modifiers: Hashes
    credits: Hashes
    """By stems, as `Candidates.stems`."""


def weakness(candidates: Candidates) -> Floats:
    """Return 1 for a generic word or a lone letter, more for a credit, and less for what may be struck."""
    document, lists = candidates.document, weak_words(candidates.document.language.code)
    first, last = candidates.first, candidates.first + candidates.length - 1
    head = first if document.language.head_first else last
    lemmas = np.concatenate((candidates.hashes, document.lemma[head]))
    generic, generic_head = contains(lists.generic, lemmas).reshape(2, -1)
    generic |= (document.end[last] - document.start[first] == 1) & (document.flags[first] & (CAPITAL | LOWER) > 0)
    office = document.flags[head] & ROLE > 0
    # "Critical situation" is as empty as its noun, unless the text makes a term of it by repeating it.
    empty = generic_head & (candidates.count == 1)
    modified = contains(lists.modifiers, document.lemma[first]) | (document.flags[first] & GENITIVE > 0)
    if document.language.head_first:
        modified |= contains(lists.modifiers, document.lemma[last])
    padded = modified & (candidates.length > 1) & (candidates.count < TERM_USES)
    of_concept = np.maximum(generic, LIKELY * (empty | office) + PADDED * padded)
    credit = contains(lists.credits, candidates.stems) & (document.section[candidates.opening] > 0)
    mere_word = generic_head & (candidates.length == 1) & (candidates.kind == NAME)
    # Only where there is a word bank: in Russian it costs some of the editors' tags.
    in_passing = _in_passing(candidates) & bool(document.language.forms)
    of_name = np.maximum(mere_word, IN_PASSING * in_passing)
    of_kind = np.where(candidates.kind == CONCEPT, of_concept, of_name)
    value: Floats = of_kind + CREDIT * credit
    return value


def _in_passing(candidates: Candidates) -> Bools:
    """Say which stand only once, close by another name: in an address, a list, or a longer name that was missed.

    A person's name is whole wherever it stands.
    """
    document, names = candidates.document, candidates.document.names
    before, after = names.last[:-1], names.first[1:]
    parted = document.gap[before] == PUNCTUATION
    tiny_word = (after - before == 1) & (document.end[before] - document.start[before] <= len("'s"))
    linked = tiny_word & (parted | (document.flags[before] & (LINK | CLITIC) > 0))
    in_sentence = (document.gap[before] < SENTENCE) & (document.gap[after] < SENTENCE)
    close = in_sentence & (linked | (parted & (before == after)))
    crowded = np.zeros(len(document), bool)
    crowded[names.first[:-1][close]] = crowded[after[close]] = True
    once = (candidates.count == 1) & (document.section[candidates.opening] > 0)
    found: Bools = crowded[candidates.opening] & once & (candidates.kind != PERSON)
    return found


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=64)
def weak_words(code: str) -> WeakWords:
    def listed(*kinds: str) -> str:
        return " ".join(_lists()[kind].get(name, "") for kind in kinds for name in (code, KINDRED.get(code)))

    generic, modifiers = listed("generic", "ordinals"), listed("modifiers")
    # Only its capital tells a German noun from an adjective.
    nouns = generic.title() if language(code).capitalises_nouns else generic
    credits = _hashes(_lists()["credits"], code, stem=True)
    return WeakWords(_hashes(nouns, code, stem=False), _hashes(modifiers, code, stem=False), credits)


def _hashes(listed: str, code: str, stem: bool) -> Hashes:
    document = Document(Article("", "", "\n\n".join(listed.split()).replace("_", " "), code))
    first = (document.gap == PARAGRAPH).nonzero()[0]
    length = np.diff(first, append=len(document))
    return np.sort(hashes_at(document.stem if stem else document.lemma, first, length))
