"""The standard word lists: spaCy's stop words, and the short lists in `data/lists.toml`."""

import runpy
import tomllib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

DATA = Path(__file__).with_name("data")
_SPACY_CODES = {"ku": "kmr", "bs": "hr", "fil": "tl"}
# Nynorsk shares most of its function words with Bokmål, and papers mix the two.
KINDRED = {"nn": "nb"}


def package_folder(name: str) -> Path:
    """Find an installed package without importing it: spaCy takes a second to import."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


def spacy_stop_words(code: str) -> set[str]:
    code = KINDRED.get(code) or _SPACY_CODES.get(code, code)
    path = package_folder("spacy") / "lang" / code / "stop_words.py"
    return set(runpy.run_path(str(path))["STOP_WORDS"]) if code.isalpha() and path.is_file() else set()


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "lists.toml").read_text(encoding="utf-8"))


def own_words(code: str, kind: str) -> set[str]:
    """Return one of the lists that `data/lists.toml` describes; empty where the language has none."""
    return {word for name in (code, KINDRED.get(code, "")) for word in _lists().get(name, {}).get(kind, "").split()}
