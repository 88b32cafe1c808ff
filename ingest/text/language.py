"""What is known of a language: its stopwords, stemmer and casing, and through them each word's properties."""

import re
import struct
import unicodedata
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
import Stemmer

from ingest.text.arrays import digest
from ingest.text.frequencies import RARE, Frequencies
from ingest.text.memo import Allowance, Memo
from ingest.text.names.gazetteer import LISTS, gazetteer
from ingest.text.particles import Particles
from ingest.text.patterns import HIRAGANA, STRAY_APOSTROPHES, UNSPACED, word_pattern
from ingest.text.segmenters import SEGMENTERS, simplify
from ingest.text.table import path_of
from ingest.text.word_classes import UNKNOWN, WordClasses
from ingest.text.word_forms import COMPOUND, LISTED, NOUNS, WordForms
from ingest.text.wordlists import own_words, spacy_words

MAX_WORD_LENGTH = 48
MAX_KANJI = 8
_LONGEST_PLAIN = 4
"""So short a word is never taken for a genitive by its spelling."""
CACHED_STEMS = Allowance(40_000)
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
SHORTENED = 1 << 19  # An abbreviation if a full stop follows: "mill.", "f.eks."
NUMBER = 1 << 20  # A small whole number, or an ordinal such as "21st".
INNER_CAPITAL = 1 << 21  # iPhone, al-Assad, 5G
MONTH = 1 << 25
OWNER = 1 << 26
# These are set only for a word with a capital.
LOWER_TAIL = 1 << 22  # Oslo-based
EVERYDAY = 1 << 23  # In lower case, a common noun or adjective.
EVERYDAY_TAIL = 1 << 24  # It ends in one.

RECORD = np.dtype(
    [
        ("word", "<i8"),
        ("stem", "<i8"),
        ("lemma", "<i8"),
        ("flags", "<u4"),
        ("classes", "u1", 4),
        ("commonness", "u1"),
        # What helps to tell a name: the gazetteer's entry, and checksums of the last three and five letters.
        ("known", "u1"),
        ("endings", "<u2", 2),
    ]
)

_pack = struct.Struct("<8s8s8sI4sBBHH").pack
_LISTINGS = {LISTED: EVERYDAY, COMPOUND: EVERYDAY_TAIL}
_NUMBER = re.compile(r"\d{1,4}(?:st|nd|rd|th|e|er|ère|ème|º|ª|:[ae])?")
_DOTTED = re.compile(r"[^\W\d](?:\.[^\W\d]{1,4})+\.?|(?:[^\W\d]{1,4}\.){2,}")
_PLAIN = dict.fromkeys("’" + STRAY_APOSTROPHES, "'") | {"‐": "-", "‑": "-", "\u00ad": "", "\u200d": "", "İ": "i"}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")  # Many times quicker than `translate`.
_STEMMERS = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}
_LISTS = {
    "seed": SEED | STANDARD,
    "months": MONTH | SEED | STANDARD,
    "titles": ABBREVIATION,
    "roles": ROLE,
    "bodies": BODY,
    "names": NAME,
    "owners": OWNER,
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
        self.plain_genitive = code in ("nb", "nn", "da", "sv")
        self._dotless_i = code in ("tr", "az")
        self.pattern = word_pattern(code)
        self._has_forms = code.isalpha() and path_of(NOUNS, code).is_file()
        self._has_particles = bool(own_words(code, "before") | own_words(code, "after"))
        self.segmenter = SEGMENTERS.get(code)
        own = (own_words(code, kind) for kind in ("stop", "links", "ties", "nominal", "verbal"))
        self.standard = frozenset(map(self.fold, spacy_words(code, "stop").union(*own)))
        self.seed = frozenset(own_words(code, "seed") | own_words(code, "months"))
        self.suffixes = frozenset(own_words(code, "suffixes") | own_words("en", "suffixes"))
        self.plurals = frozenset(phrase.replace("_", " ") for phrase in own_words(code, "plurals"))
        self.nominatives = sorted(ending.strip("-") for ending in own_words(code, "nominatives"))
        self._listed = dict.fromkeys(self.standard, STANDARD)
        for kind, flag in _LISTS.items():
            for word in own_words(code, kind):
                self._listed[word] = self._listed.get(word, 0) | flag
        for word in spacy_words(code, "abbreviations"):
            if word.islower():
                self._listed[word] = self._listed.get(word, 0) | SHORTENED
        try:
            self._stemmer = Stemmer.Stemmer(_STEMMERS.get(code, code), 0)
        except KeyError, UnicodeError:
            self._stemmer = None
        self.stems = Memo(lambda written: self.stem(self.fold(written)), CACHED_STEMS)
        """From a word as written to its stem."""
        self.records = Memo(self._record, CACHED_WORDS)
        """From a word as written to its `RECORD`."""

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return language, (self.code,)

    @cached_property
    def classes(self) -> WordClasses:
        return WordClasses(self.code)

    @cached_property
    def forms(self) -> WordForms:
        return WordForms(self.code)

    @cached_property
    def frequencies(self) -> Frequencies:
        return Frequencies(self.code)

    @cached_property
    def particles(self) -> Particles:
        return Particles(self.code, self.frequencies)

    def fold(self, word: str) -> str:
        """Return the form that lists and counts use: lower case, composed, with plain apostrophes and hyphens."""
        if not word.isascii():
            word = _NOT_PLAIN.sub(_plain, unicodedata.normalize("NFC", word))
            if self.code == "zh":
                word = simplify(word)
        return self.lower(word) if self._dotless_i else word.lower()

    def lower(self, word: str) -> str:
        return (word.replace("I", "ı").replace("İ", "i") if self._dotless_i else word).lower()

    def stem(self, folded: str) -> str:
        return (self._stemmer.stemWord(folded) or folded) if self._stemmer else folded

    def _record(self, written: str) -> bytes:
        if written.isascii() and written.isalpha() and written.islower() and len(written) <= MAX_WORD_LENGTH:
            word, flags = written, self._listed.get(written, 0) | LOWER  # Most words, and there is nothing to fold.
        else:
            word = self.fold(written[: MAX_WORD_LENGTH + 1])
            flags = self._flags(written, word)
        level = self.frequencies.level(word)
        if self.plain_genitive and word.endswith("s") and self._is_genitive(word, flags, level):
            flags |= GENITIVE | self._listed.get(word[:-1], 0) & BODY
        hashed = stem_hash = lemma_hash = digest(word)
        if flags & NONWORD:
            return _pack(hashed, hashed, hashed, flags, UNKNOWN, level, 0, 0, 0)
        quarters = self.classes.quarters(word) if self._has_forms else UNKNOWN
        if self.capitalises_nouns and flags & LOWER and quarters[0]:
            quarters = _without_noun(quarters)
        stem = self.stem(word)
        if stem != word:
            stem_hash = digest(stem)
        lemma = word if self._has_forms else stem
        if self._has_forms and (quarters[0] or quarters[1] or not flags & LOWER):
            lemma = self.lemma(word, flags, quarters[0], quarters[1])
        if self._has_particles and not flags & STANDARD and (bare := self.particles.bare(word)) != word:
            lemma = self.stem(bare)
            flags |= CLITIC if self._listed.get(bare, 0) & STANDARD else 0
        if lemma != word:
            lemma_hash = stem_hash if lemma == stem else digest(lemma)
        if flags & (LOWER | INNER_CAPITAL) == LOWER:
            return _pack(hashed, stem_hash, lemma_hash, flags, quarters, level, 0, 0, 0)
        more, *clues = self._name_clues(written, word, lemma, flags)
        return _pack(hashed, stem_hash, lemma_hash, flags | more, quarters, level, *clues)

    def _flags(self, written: str, word: str) -> int:
        flags = self._listed.get(word, 0)
        if not word.isalpha() or len(written) > MAX_WORD_LENGTH:
            flags |= self._shape(word) | (NONWORD if len(written) > MAX_WORD_LENGTH else 0)
        if not word.isascii() and not self.segmenter and UNSPACED.search(word):
            flags |= _japanese_shape(word) if self.code == "ja" else NONWORD | UNSEGMENTED
        if written[0].isupper():
            # "Ap." and "U.S." are names; only "F.eks." is a sentence's capital.
            if "." not in word or not written[1:].islower():
                flags &= ~SHORTENED
            return flags | CAPITAL | (ABBREVIATION if len(written) == 1 else UPPER if written.isupper() else 0)
        if written[0].islower():
            flags |= LOWER
        if not written.islower() and written.lower() != written and not flags & (SHORTENED | CLITIC):
            flags |= INNER_CAPITAL
        return flags

    def lemma(self, word: str, flags: int, noun: int, adjective: int) -> str:
        """Return the dictionary form of a noun or an adjective, whichever the word mostly is."""
        if flags & GENITIVE:
            return self.forms.noun(word[:-1])
        if self.capitalises_nouns:
            return self.forms.adjective(word) if flags & LOWER else self.forms.noun(word)
        if adjective > noun:
            return self.forms.adjective(word)
        return word if flags & STANDARD else self.forms.noun(word)

    def _name_clues(self, written: str, word: str, lemma: str, flags: int) -> tuple[int, int, int, int]:
        """Return more flags, and the last fields of a `RECORD`."""
        more = _LISTINGS.get(self.forms.listing(lemma), 0) if self._has_forms else 0
        if flags & HYPHEN and written.rpartition("-")[2].islower():
            more |= LOWER_TAIL
        known = gazetteer().get(word, 0)
        if word.endswith("s") and (flags & GENITIVE or (not known and not more & EVERYDAY)):
            word = word[:-1]
            known = gazetteer().get(word, 0)
            more |= GENITIVE if known & LISTS and self.capitalises_nouns else 0
        return more, known, _checksum(word[-3:]), _checksum(word[-5:])

    def _is_genitive(self, word: str, flags: int, level: int) -> bool:
        """Genitives such as "landets" and "Norges" are commoner without their s; "tendens" and "Thomas" are not."""
        bare = word[:-1]
        if len(word) <= _LONGEST_PLAIN:
            return False
        commoner_bare = self.frequencies.level(bare) > level
        if flags & CAPITAL and (commoner_bare or not word.endswith(("ens", "ets"))):
            return commoner_bare
        lemma = self.forms.noun(bare)
        if self.forms.listing(word) >= self.forms.listing(lemma):
            return False
        return commoner_bare or (level == RARE and lemma != bare)

    def _shape(self, word: str) -> int:
        letters = sum(map(str.isalpha, word))
        flags = (DIGIT if any(map(str.isdigit, word)) else 0) | (HYPHEN if "-" in word else 0)
        if not letters or "@" in word or "://" in word or word.startswith("www."):
            flags |= NONWORD
        if flags & DIGIT and _NUMBER.fullmatch(word):
            flags |= NUMBER
        elif "." in word and _DOTTED.fullmatch(word):
            flags |= SHORTENED
        if word[0] == "'" or word[-1] == "'" or (self.code == "en" and word.endswith("n't")):
            flags |= CLITIC
        return flags


def _without_noun(quarters: bytes) -> bytes:
    """Share out the noun's quarters: in German, no word in lower case is one."""
    _, adjective, verb, other = quarters
    return bytes((0, 4 - verb - other, verb, other) if adjective or not verb else (0, 0, 4 - other, other))


def _checksum(letters: str) -> int:
    return crc32(letters.encode("utf-8", "replace")) & 0xFFFF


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
