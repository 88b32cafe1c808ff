"""The standard word lists: spaCy's stop words, and the short lists in `data/lists.toml`."""

import gzip
import json
import tomllib
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
STOP_WORDS = DATA / "stop_words.json.gz"
"""spaCy's lists (MIT), as `benchmarks/build_word_lists.py` copies them: spaCy takes a second to import."""
_SPACY_CODES = {"ku": "kmr", "bs": "hr", "fil": "tl"}
# Nynorsk shares most of its function words with Bokmål, and papers mix the two.
KINDRED = {"nn": "nb"}


def spacy_stop_words(code: str) -> set[str]:
    """Return spaCy's list for a language; empty where it has none."""
    lists = json.loads(gzip.decompress(STOP_WORDS.read_bytes()))
    return set(lists.get(KINDRED.get(code) or _SPACY_CODES.get(code, code), ()))


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "lists.toml").read_text(encoding="utf-8"))


def own_words(code: str, kind: str) -> set[str]:
    """Return one of the lists that `data/lists.toml` describes; empty where the language has none."""
    return {word for name in (code, KINDRED.get(code, "")) for word in _lists().get(name, {}).get(kind, "").split()}
