"""The standard word lists: spaCy's stop words and abbreviations, and the short lists in `data/lists.toml`."""

import gzip
import json
import tomllib
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
SPACY_LISTS = DATA / "spacy_lists.json.gz"
"""spaCy's lists (MIT), as `benchmarks/language_data/build_word_lists.py` copies them: spaCy is slow to import."""
_SPACY_CODES = {"ku": "kmr", "bs": "hr", "fil": "tl"}
# Nynorsk shares most of its function words with Bokmål, and papers mix the two.
KINDRED = {"nn": "nb"}


@cache
def _spacy_lists() -> dict[str, dict[str, str]]:
    lists: dict[str, dict[str, str]] = json.loads(gzip.decompress(SPACY_LISTS.read_bytes()))
    return lists


def spacy_words(code: str, kind: str) -> set[str]:
    """Return spaCy's `stop` words, or its `abbreviations` without their last full stop; empty where it has none."""
    lists = _spacy_lists().get(KINDRED.get(code) or _SPACY_CODES.get(code, code), {})
    return set(lists.get(kind, "").splitlines())


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "lists.toml").read_text(encoding="utf-8"))


def own_words(code: str, kind: str) -> set[str]:
    """Return one of the lists that `data/lists.toml` describes; empty where the language has none."""
    return {word for name in (code, KINDRED.get(code, "")) for word in _lists().get(name, {}).get(kind, "").split()}
