"""What the name model sees of a word: its own properties and its neighbours', and how the article uses it elsewhere."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, Hashes, Ints
from ingest.text.frequencies import LEVELS_A_DECADE
from ingest.text.names.spans import SMALL, precedes
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

WORD, SHAPE, CASE, KNOWN, CLASSES, SHORT_ENDING, LONG_ENDING, ELSEWHERE, FAMILY = range(9)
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
    FAMILY: (0,),
}
PROPERTIES = np.array([column for column, offsets in _WINDOWS.items() for _ in offsets])
OFFSETS = np.array([offset for offsets in _WINDOWS.values() for offset in offsets])
_STEPS = np.arange(OFFSETS.min(), OFFSETS.max() + 1)
_SALTS = (np.arange(len(PROPERTIES))[:, None] + 1) * np.int64(0x2545F4914F6CDD1D)
_MIX = np.int64(0x9E3779B1)
_SCRAMBLE = np.int64(0x5851F42D4C957F2D)

CAPITALS = flag.CAPITAL | flag.INNER_CAPITAL
_CASE_FLAGS = CAPITALS | flag.LOWER | flag.STANDARD | flag.NONWORD
ANY_EVERYDAY = flag.EVERYDAY | flag.EVERYDAY_TAIL
FAMILIES = {"en": 1, "nb": 2, "nn": 2, "da": 2, "sv": 2, "de": 3, "lb": 3, "nl": 4} | dict.fromkeys(flag.HEAD_FIRST, 4)
"""Languages that write names alike. Any other is family 0."""
WELL_TAUGHT = ("en", "nb", "nn", "da", "sv")
"""The model has learnt these, or their close kin, from names that people marked. Elsewhere it is trusted less."""


def caseless(flags: Ints) -> Bools:
    """Say which words are of a script that has no capitals."""
    found: Bools = flags & (flag.CAPITAL | flag.LOWER | flag.DIGIT | flag.NONWORD | flag.CLITIC) == 0
    return found


def possible_words(document: Document) -> Ints:
    """Return the words that could be in a name: those with a capital, and some that follow one closely."""
    capital, small = document.has(CAPITALS), document.has(SMALL)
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
    first &= ~small | before_capital[:-1] | (before_capital[1:] & precedes(document.gap == SPACE))
    second = document.follows(first) & before_capital[:-1]
    second[2:] |= before_adjective[:-3] & first[1:-1] & joined[1:]
    return (capital | first | second).nonzero()[0]


def features(document: Document, at: Ints, word_bank: bool) -> Hashes:
    """Return a row of 32-bit hashes for each of `PROPERTIES`, with a column for each word of `at`.

    Without `word_bank` the document is seen as in a language that has none.
    """
    width = len(document) + 1  # The last column stays empty, and stands for what lies beyond an article's ends.
    grid = np.zeros((len(_WINDOWS), width), "<i8")
    values = grid[:, :-1]
    # Only a rule reads `OWNER`.
    flags = document.flags & ~np.uint32(flag.OWNER if word_bank else flag.OWNER | ANY_EVERYDAY)
    # Some properties are made of several, which are filled in as the bytes of one number.
    parts = grid.view(np.uint8).reshape(len(_WINDOWS), width, 8)[:, :-1]
    capital = document.has(CAPITALS)

    values[WORD] = document.word + capital
    values[SHAPE] = flags
    values[CASE] = flags & _CASE_FLAGS
    parts[CASE, :, 4], parts[CASE, :, 5], parts[CASE, :, 6] = document.gap, document.quoted, document.telling
    values[KNOWN] = values[FAMILY] = flags & (ANY_EVERYDAY | CAPITALS)
    parts[KNOWN, :, 4] = document.known
    if word_bank:
        parts[FAMILY, :, 4] = FAMILIES.get(document.language.code, 0)
        parts[CLASSES, :, :4] = document.classes
    parts[CLASSES, :, 4], parts[CLASSES, :, 5] = document.commonness // (LEVELS_A_DECADE // 2), capital
    values[SHORT_ENDING : LONG_ENDING + 1] = document.endings.T
    parts[ELSEWHERE, :, 0], parts[ELSEWHERE, :, 1] = document.case_uses
    parts[ELSEWHERE, :, 2], parts[ELSEWHERE, :, 3] = capital, document.telling

    near, owner = at + _STEPS[:, None], document.owner[at]
    near[(near < document.bounds[owner]) | (near >= document.bounds[owner + 1])] = len(document)
    hashes: Hashes = grid.take(near[OFFSETS - _STEPS[0]] + (PROPERTIES * width)[:, None])
    hashes += (hashes >> 32) * _MIX + _SALTS  # Or the upper bytes would not reach the lower bits of the result.
    hashes *= _SCRAMBLE
    hashes >>= 32
    return hashes
