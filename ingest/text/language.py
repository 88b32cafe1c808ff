"""What is known of a language: its stopwords, stemmer and casing, and through them each word's properties."""

import re
import struct
import unicodedata
from functools import cached_property, lru_cache

import numpy as np
import Stemmer

from ingest.text.arrays import digest
from ingest.text.frequencies import Frequencies
from ingest.text.memo import Allowance, Memo
from ingest.text.patterns import HIRAGANA, UNSPACED, word_pattern
from ingest.text.word_classes import UNKNOWN, WordClasses
from ingest.text.wordlists import own_words, spacy_stop_words

MAX_WORD_LENGTH = 48
MAX_KANJI = 8
CACHED_WORDS = Allowance(200_000)
"""For all languages together: about 40 MB."""
HEAD_FIRST = ("fr", "es", "pt", "it", "ca", "ro", "gl")
"""The Romance languages, in which a noun comes before its modifiers: "zone euro"."""

# A word's flags.
NONWORD = 1 << 0  # A number, an address, an overlong string or a stretch of unspaced script.
UNSEGMENTED = 1 << 1
CAPITAL = 1 << 2
UPPER = 1 << 3  # Two letters or more, all capitals.
LOWER = 1 << 4
DIGIT = 1 << 5
HYPHEN = 1 << 6
CLITIC = 1 << 7  # l', 's, isn't
ABBREVIATION = 1 << 8  # An initial or a title, whose full stop ends no sentence.
STANDARD = 1 << 9  # In the standard or the seed list.
# These follow the lists of data/lists.toml.
SEED, LINK, TIE, NOMINAL, VERBAL, ROLE, BODY, NAME = (1 << bit for bit in range(10, 18))
GENITIVE = 1 << 18  # In languages that write it with no apostrophe.

RECORD = np.dtype(
    [("word", "<i8"), ("stem", "<i8"), ("flags", "<u4"), ("classes", "u1", 4), ("length", "<u4"), ("commonness", "u1")]
)

_pack = struct.Struct("<8s8sI4sIB").pack
_PLAIN = {"’": "'", "‘": "'", "‐": "-", "‑": "-", "\u00ad": "", "\u200d": "", "İ": "i"}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")  # Many times quicker than `translate`.
_STEMMERS = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}
_LISTS = {
    "seed": SEED | STANDARD,
    "titles": ABBREVIATION,
    "roles": ROLE,
    "bodies": BODY,
    "names": NAME,
    "links": LINK,
    "ties": TIE,
    "nominal": NOMINAL,
    "verbal": VERBAL,
}


class Language:
    """Get one from `language(code)`, which shares it and its caches."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.capitalises_nouns = code in ("de", "lb")
        self.head_first = code in HEAD_FIRST
        self._plain_genitive = code in ("nb", "nn", "da", "sv")
        self._dotless_i = code in ("tr", "az")
        self.pattern = word_pattern(code)
        own = (own_words(code, kind) for kind in ("stop", "links", "ties", "nominal", "verbal"))
        self.standard = frozenset(map(self.fold, spacy_stop_words(code).union(*own)))
        self.seed = frozenset(own_words(code, "seed"))
        self._listed = dict.fromkeys(self.standard, STANDARD)
        for kind, flag in _LISTS.items():
            for word in own_words(code, kind):
                self._listed[word] = self._listed.get(word, 0) | flag
        try:
            self._stemmer = Stemmer.Stemmer(_STEMMERS.get(code, code), 0)
        except (KeyError, UnicodeError):
            self._stemmer = None
        self.records = Memo(self._record, CACHED_WORDS)
        """From a word as written to its `RECORD`."""

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return language, (self.code,)

    @cached_property
    def classes(self) -> WordClasses:
        return WordClasses(self.code)

    @cached_property
    def frequencies(self) -> Frequencies:
        return Frequencies(self.code)

    def fold(self, word: str) -> str:
        """Return the form that lists and counts use: lower case, composed, with plain apostrophes and hyphens."""
        if not word.isascii():
            word = _NOT_PLAIN.sub(_plain, unicodedata.normalize("NFC", word))
        return (word.replace("I", "ı") if self._dotless_i else word).lower()

    def stem(self, folded: str) -> str:
        return (self._stemmer.stemWord(folded) or folded) if self._stemmer else folded

    def _record(self, written: str) -> bytes:
        word = self.fold(written[: MAX_WORD_LENGTH + 1])
        flags = self._listed.get(word, 0)
        if not word.isalpha() or len(written) > MAX_WORD_LENGTH:
            flags |= self._shape(word) | (NONWORD if len(written) > MAX_WORD_LENGTH else 0)
        if not word.isascii() and UNSPACED.search(word):
            flags |= _japanese_shape(word) if self.code == "ja" else NONWORD | UNSEGMENTED
        if written[0].islower():
            flags |= LOWER
        elif written[0].isupper():
            flags |= CAPITAL | (ABBREVIATION if len(written) == 1 else UPPER if written.isupper() else 0)
        hashed = digest(word)
        stem = word if flags & NONWORD else self.stem(word)
        level = self.frequencies.level(word)
        if self._plain_genitive and word.endswith("s") and self._is_genitive(word, flags, level):
            flags |= GENITIVE
        stem_hash = hashed if stem == word else digest(stem)
        return _pack(hashed, stem_hash, flags, self._quarters(word, flags), len(written), level)

    def _is_genitive(self, word: str, flags: int, level: int) -> bool:
        """Genitives such as "landets" and "Norges" are commoner without their s; "tendens" and "Thomas" are not."""
        shaped = word.endswith(("ens", "ets", "enes", "rnes", "rnas")) or flags & CAPITAL > 0
        return shaped and len(word) > 5 and self.frequencies.level(word[:-1]) > level

    def _quarters(self, word: str, flags: int) -> bytes:
        if flags & NONWORD:
            return UNKNOWN
        found = self.classes.quarters(word)
        if self.capitalises_nouns and flags & LOWER and found[0]:
            _, adjective, verb, other = found
            return bytes((0, 4 - verb - other, verb, other) if adjective or not verb else (0, 0, 4 - other, other))
        return found

    def _shape(self, word: str) -> int:
        letters = sum(map(str.isalpha, word))
        flags = (DIGIT if any(map(str.isdigit, word)) else 0) | (HYPHEN if "-" in word else 0)
        if not letters or "@" in word or "://" in word or word.startswith("www."):
            flags |= NONWORD
        if word[0] == "'" or word[-1] == "'" or (self.code == "en" and word.endswith("n't")):
            flags |= CLITIC
        return flags


def _plain(found: re.Match[str]) -> str:
    return _PLAIN[found[0]]


def _japanese_shape(word: str) -> int:
    """Hiragana is grammar. A lone kanji is mostly a verb's stem or a counter, and a long run of them is no one word."""
    if HIRAGANA.match(word):
        return CLITIC
    return NONWORD if len(word) == 1 or (len(word) > MAX_KANJI and word[0] > "ヿ") else 0


@lru_cache(maxsize=64)
def language(code: str) -> Language:
    """Return the language of an ISO 639 code. An unknown one has no stopwords and no stemmer."""
    return Language("nb" if code == "no" else code)
