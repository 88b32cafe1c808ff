"""What an editor would strike from a list of tags, the words of `weak_words.toml` above all."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.keyphrases.phrases import hashes_at
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.text.arrays import Floats, Hashes, contains
from ingest.text.document import Document
from ingest.text.language import ROLE
from ingest.text.names.mentions import CONCEPT
from ingest.text.patterns import PARAGRAPH
from ingest.text.wordlists import KINDRED


class WeakWords(NamedTuple):
    """Both are sorted."""

    generic: Hashes
    """By dictionary forms, since a stem would take "generation" along with "general"."""
    credits: Hashes
    """By stems, as `Candidates.stems`."""


def weakness(candidates: Candidates) -> Floats:
    """Return 1 for a generic word, more for a credit, and less for what is only likely to be struck."""
    document, lists = candidates.document, weak_words(candidates.document.language.code)
    concept = candidates.kind == CONCEPT
    head = candidates.first if document.language.head_first else candidates.first + candidates.length - 1
    lemmas = np.concatenate((candidates.hashes, document.lemma[head]))
    generic, generic_head = contains(lists.generic, lemmas).reshape(2, -1)
    office = document.flags[head] & ROLE > 0
    credit = contains(lists.credits, candidates.stems) & (document.section[candidates.opening] > 0)
    # "Critical situation" is as empty as its noun, unless the text makes a term of it by repeating it.
    empty = generic_head & (candidates.count == 1)
    value: Floats = concept * np.maximum(generic, 0.5 * (empty | office)) + 2 * credit
    return value


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=64)
def weak_words(code: str) -> WeakWords:
    generic = " ".join(_lists()["generic"].get(name, "") for name in (code, KINDRED.get(code)))
    return WeakWords(_hashes(generic, code, stem=False), _hashes(_lists()["credits"], code, stem=True))


def _hashes(listed: str, code: str, stem: bool) -> Hashes:
    document = Document(Article("", "", "\n\n".join(listed.split()).replace("_", " "), code))
    first = (document.gap == PARAGRAPH).nonzero()[0]
    length = np.diff(first, append=len(document))
    return np.sort(hashes_at(document.stem if stem else document.lemma, first, length))
