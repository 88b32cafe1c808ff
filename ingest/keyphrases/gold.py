"""Articles with gold keyphrases, and the rule by which a phrase matches one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ingest.article.model import Article
from ingest.text.language import Language

_WORDS = re.compile(r"[^\s!-/:-@\[-^`{-~«»\u2010-\u2027]+")


class Labelled(NamedTuple):
    article: Article
    keyphrases: tuple[str, ...]


def match_key(phrase: str, language: Language) -> str:
    """Two phrases match when their stems do. Punctuation only parts words."""
    return " ".join(map(language.stem, _WORDS.findall(language.fold(phrase))))


def match_keys(phrases: Iterable[str], language: Language) -> list[str]:
    """Return the distinct keys, in order."""
    return list(filter(None, dict.fromkeys(match_key(phrase, language) for phrase in phrases)))
