"""The words of `weak_words.toml`, which an editor would strike from a list of tags."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.keyphrases.phrases import hashes_at
from ingest.text.arrays import Hashes
from ingest.text.document import Document
from ingest.text.patterns import PARAGRAPH
from ingest.text.wordlists import KINDRED


class WeakWords(NamedTuple):
    """Both are sorted."""

    generic: Hashes
    """By dictionary forms, since a stem would take "generation" along with "general"."""
    credits: Hashes
    """By stems, as `Candidates.stems`."""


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
