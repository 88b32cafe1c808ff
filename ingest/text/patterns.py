"""The regular expressions that find words, and what the text between two words means."""

import re
import unicodedata
from functools import cache

# What parts a word from the one before it.
SPACE, PUNCTUATION, SENTENCE, PARAGRAPH = range(4)
KIND = 3
QUOTE, FULL_STOP, LINE_END, AMPERSAND = 4, 8, 16, 32
"""Bits beside the kind: a quotation mark or a colon, a bare full stop, a single line end, and a lone "&"."""

UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
"""Thai, Lao, Tibetan, Burmese, Khmer, kana and Han: scripts that do not part their words."""

HIRAGANA = re.compile("[ぁ-ゟ]")
# Japanese changes script between words: nouns are in kanji or katakana, endings and particles in hiragana.
_KANJI, _KATAKANA = "々〆ヶ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff", "ァ-ヵー\uff66-\uff9f"
_OTHER = rf"[^\Wぁ-ゟ{_KANJI}{_KATAKANA}]"
_JAPANESE = rf"([{_KANJI}]+|[{_KATAKANA}]+(?:[・＝][{_KATAKANA}]+)*|[ぁ-ゟ]+|{_OTHER}+(?:[-.&']{_OTHER}+)*|\w)"

STRAY_APOSTROPHES = "‘´`ʼ′＇"
"""What is typed for an apostrophe. Between two letters, each is one."""
_STRAY_APOSTROPHE = re.compile(rf"[{STRAY_APOSTROPHES}](?<=[\w.].)(?=[^\W\d])")

_ELISIONS = {
    "fr": "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu",
    "it": "[cdlmnstv]|un|all|dall|dell|nell|sull|coll|quest|quell|anch|senz",
    "ca": "[dlmnst]",
    "ga": "[bdm]",
    "lb": "d",
}
_CLITICS = {"en": "s|ll|re|ve|d|m", "tr": r"\w+", "az": r"\w+", "ca": "[lmnst]|ls|ns"} | dict.fromkeys(
    ("nb", "nn", "da", "sv", "de", "nl"), "s"
)
_SENTENCE_END = re.compile("[.!?…。！？؟।۔։]")
_QUOTE = re.compile("[\"'`«»‹›“”„‘’:]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")


@cache
def letter_pattern() -> str:
    # `\w` leaves out combining marks, without which Indic and pointed Arabic words fall apart.
    blocks = (*range(0x300, 0x1E00), *range(0xFE00, 0xFE30))
    marks = "".join(char for char in map(chr, blocks) if unicodedata.category(char)[0] == "M")
    return rf"[\w{marks}\u00ad\u200c\u200d]"


def word_pattern(code: str) -> re.Pattern[str]:
    """Return a pattern for `split`: its one group is a word. Elisions (l') and clitics ('s) are words of their own.

    `words.find_words` relies on no word holding a blank, and on a lone run of letters between two being a word.
    """
    if code == "ja":
        return re.compile(_JAPANESE)
    return _compile(_ELISIONS.get(code, ""), _CLITICS.get(code, ""))


@cache
def _compile(elisions: str, clitics: str) -> re.Pattern[str]:
    apostrophe = rf"['’](?!(?i:{clitics})\b)" if clitics else "['’]"
    joint = (
        rf"[-‐‑&@]|{apostrophe}"
        r"|\.(?=[a-z0-9])|(?<=\d)[,:](?=\d)|(?<=[A-Z]):(?=[a-zä]{1,3}\b)|(?<=l)·"  # vg.no, 1,000, EU:s, col·legi
        r"|(?<=\b[^\W\d])\.(?=[^\W\d]\b)|(?<=\.[A-Z])\.-|://(?:[^\s<>\"]{0,500}/)?"  # U.S, U.S.-led, addresses
    )
    letter = letter_pattern()
    # The look-ahead spares most words the list of joints.
    word = rf"\w{letter}*+(?:(?=[^ ]\S)(?:{joint}){letter}++)*(?:\.(?<=\.[^\W\d]\.))?"
    before = rf"(?i:{elisions})['’](?=\w)|" if elisions else ""
    after = rf"|['’](?<=[\w.].)(?i:{clitics})\b" if clitics else ""
    return re.compile(f"({before}{word}{after})")


def mend_apostrophes(text: str) -> str:
    """Return a text of the same length, in which "isn´t" is "isn't"."""
    if any(mark in text for mark in STRAY_APOSTROPHES):
        return _STRAY_APOSTROPHE.sub("'", text)
    return text


def classify_gap(gap: str) -> int:
    if _BLANK_LINE.search(gap):
        return PARAGRAPH
    if not gap.strip():
        return SPACE | (LINE_END if "\n" in gap else 0)
    if gap.strip() == "&":
        return PUNCTUATION | AMPERSAND
    kind = SENTENCE if _SENTENCE_END.search(gap) else PUNCTUATION
    return kind | (QUOTE if _QUOTE.search(gap) else 0) | (FULL_STOP if gap.rstrip() == "." else 0)
