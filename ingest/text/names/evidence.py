"""What the name model sees of a word: its own properties and its neighbours', and how the article uses it elsewhere."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, Hashes, Ints
from ingest.text.frequencies import LEVELS_A_DECADE
from ingest.text.names.gazetteer import GIVEN_NAME
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

WORD, SHAPE, CASE, KNOWN, CLASSES, SHORT_ENDING, LONG_ENDING, ELSEWHERE, BOND, COMPANY, FAMILY = range(11)
# Each property, and the neighbours whose value of it counts.
_WINDOWS = {
    WORD: (-2, -1, 0, 1, 2),
    SHAPE: (-1, 0, 1),
    CASE: (-2, -1, 0, 1, 2, 3),
    KNOWN: (-1, 0, 1),
    CLASSES: (-1, 0, 1),
    SHORT_ENDING: (-1, 0),
    LONG_ENDING: (0,),
    ELSEWHERE: (-1, 0, 1),
    BOND: (0, 1),
    COMPANY: (-1, 0),
    FAMILY: (0,),
}
_MARGIN = 3
_BITS = 1 << np.arange(8, dtype=np.uint8)
PROPERTIES = np.array([column for column, offsets in _WINDOWS.items() for _ in offsets])
OFFSETS = np.array([offset for offsets in _WINDOWS.values() for offset in offsets])
_SALTS = (np.arange(len(PROPERTIES))[:, None] + 1) * np.int64(0x2545F4914F6CDD1D)
_SCRAMBLE = np.int64(0x5851F42D4C957F2D)

CAPITALS = flag.CAPITAL | flag.INNER_CAPITAL
_CASE_FLAGS = CAPITALS | flag.LOWER | flag.STANDARD | flag.NONWORD
_WORD_BANK_FLAGS = flag.EVERYDAY | flag.EVERYDAY_TAIL
FAMILIES = {"en": 1, "nb": 2, "nn": 2, "da": 2, "sv": 2, "de": 3, "lb": 3, "nl": 4} | dict.fromkeys(flag.HEAD_FIRST, 4)
"""Languages that write names alike. Any other is family 0."""
WELL_TAUGHT = ("en", "nb", "nn", "da", "sv")
"""The model has learnt these, or their close kin, from names that people marked. Elsewhere it is trusted less."""


def possible_words(document: "Document") -> Ints:
    """Return the words that could be in a name: those with a capital, and some that follow one closely."""
    capital, small = document.has(CAPITALS), document.has(flag.STANDARD | flag.CLITIC)
    joined = document.gap[1:] == SPACE
    before_capital, before_adjective = np.zeros((2, len(document) + 1), bool)
    before_capital[:-2] = capital[1:] & joined
    if document.language.plain_genitive:  # "Den norske kirke"
        before_adjective[:-2] = (document.classes[1:, 1] > 1) & ~small[1:] & joined
    # A sentence's first "The" or "It" is left out, unless it could open a name.
    opening = document.has(flag.UPPER) | (document.known > 0) | before_capital[:-1] | before_adjective[:-1]
    capital &= ~small | document.telling | opening
    first = document.follows(capital) & ~capital
    # "Oslo kommune", "Bank of England", "Lord of the Rings"
    first &= ~small | before_capital[:-1] | before_capital[1:]
    second = document.follows(first) & before_capital[:-1]
    second[2:] |= before_adjective[:-3] & first[1:-1] & joined[1:]
    return (capital | first | second).nonzero()[0]


def features(document: "Document", at: Ints, word_bank: bool) -> Hashes:
    """Return a row of 32-bit hashes for each of `PROPERTIES`, with a column for each word of `at`.

    Without `word_bank` the document is seen as in a language that has none.
    """
    width = len(document) + 2 * _MARGIN
    grid = np.zeros((len(_WINDOWS), width), np.int64)
    values = grid[:, _MARGIN:-_MARGIN]
    flags = document.flags if word_bank else document.flags & ~np.uint32(_WORD_BANK_FLAGS)
    capital = document.has(CAPITALS)
    setting = document.gap + 4 * document.quoted.view(np.uint8) + 8 * document.telling.view(np.uint8)
    commonness = document.commonness // (LEVELS_A_DECADE // 2)

    values[SHAPE] = flags
    values[CASE] = _joined(flags & _CASE_FLAGS, setting)
    values[KNOWN] = _joined(flags & (_WORD_BANK_FLAGS | CAPITALS), document.known)
    values[CLASSES] = _joined(document.classes.view("<u4")[:, 0] * word_bank, 2 * commonness + capital)
    values[ELSEWHERE], values[COMPANY] = _elsewhere(document, capital)
    values[BOND] = _bonds(document, capital)
    values[WORD] = document.word + capital
    values[SHORT_ENDING], values[LONG_ENDING] = document.endings.T
    values[FAMILY] = _joined(flags & (_WORD_BANK_FLAGS | CAPITALS), FAMILIES.get(document.language.code, 0) * word_bank)

    seen = grid.take((PROPERTIES * width + _MARGIN + OFFSETS)[:, None] + at)
    hashes: Hashes = (seen + _SALTS) * _SCRAMBLE >> 32
    return hashes


def _joined(bits: Ints, byte: Ints | int) -> Hashes:
    joined: Hashes = bits.astype(np.int64) << 8 | byte
    return joined


def _elsewhere(document: "Document", capital: Bools) -> tuple[Ints, Ints]:
    """Return two codes for each word: how the article writes it, and beside what."""
    sure = capital & document.telling
    joined = document.gap == SPACE
    # The uses: with a capital in mid-sentence, in lower case, and then what stands beside it.
    uses = np.zeros((6, len(document)), bool)
    uses[0], uses[1] = sure, document.has(flag.LOWER)
    uses[2, :-1] = uses[3, 1:] = capital[:-1] & (sure & joined)[1:]
    uses[4, 1:] = uses[3, 1:] & (document.known[:-1] & GIVEN_NAME > 0)
    uses[5, 1:] = document.has(flag.NOMINAL)[:-1] & joined[1:]
    types = document.types
    anywhere = np.zeros(len(document), np.uint8)
    np.bitwise_or.at(anywhere, types, _packed(uses))
    anywhere = anywhere[types]
    count = np.minimum(np.bincount(types), 3).astype(np.uint8)[types]
    own = _packed((capital, document.telling)) * 16
    return (anywhere & 3) + 4 * count + own, (anywhere >> 2) + (own & 16)


def _bonds(document: "Document", capital: Bools) -> Ints:
    """Return a code for how firmly each word is bound to the one before it."""
    pairs, together, count = document.pairs, document.pair_counts, document.form_counts
    named = np.zeros(len(pairs), bool)
    named[pairs[capital[:-1] & (capital & document.telling)[1:]]] = True
    bits = (together > 1, together == count[:-1], together == count[1:], named[pairs])
    bonds = np.zeros(len(document), np.uint8)
    bonds[1:] = (document.gap[1:] == SPACE) * (1 + _packed(bits) * 2) + _packed((capital[1:], capital[:-1])) * 32
    return bonds


def _packed(bits: Bools | tuple[Bools, ...]) -> Ints:
    packed: Ints = _BITS[: len(bits)] @ np.asarray(bits).view(np.uint8)
    return packed
