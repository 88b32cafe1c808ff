"""Words in the languages that do not part them with spaces, or that glue their particles on. Libraries find them.

Each library is imported when its language is first met: jieba then takes 45 MB, and the others map their dictionaries.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from ingest.text.names.gazetteer import gazetteer
from ingest.text.names.mentions import NAME, ORGANISATION, PERSON, PLACE
from ingest.text.patterns import UNSPACED
from ingest.text.wordlists import DATA

# What a segmenter takes a word for. The numbers below these are the kinds of name.
NOUN, ADJECTIVE, VERB, GRAMMAR, UNTAGGED = range(NAME + 1, NAME + 6)
TRADITIONAL = DATA / "traditional.txt"
"""A line of traditional Chinese characters over a line of their simplified forms."""

Tokens = Iterator[tuple[int, int, int]]
"""The start, the end and the role of each word in a segmenter's own script."""

_HANGUL = re.compile("[가-힣]+")
_KOREAN_PARTICLE = re.compile("(?:에서|에게|으로|[은는이가을를의에와과로도만])[는도의]?$")
_KOREAN_NOUNS = ("NNG", "NNP", "XPN", "XSN", "SH")
_KOREAN_VERB_ENDINGS = ("XSV", "XSA")
_KOREAN_PLURAL_AND_HONORIFIC = ("들", "님", "씨")
_KOREAN_KINDS = {"인명": PERSON, "지명": PLACE}
_KOREAN_NAME_ENDINGS = {
    PLACE: ("시", "군", "구", "도", "읍", "동", "역", "강", "산"),
    ORGANISATION: ("당", "부", "청", "회", "원", "사", "그룹", "전자", "은행", "대학교", "자동차"),
}
_JIEBA_ROLES = {
    **dict.fromkeys(("nr", "nrfg", "nrt"), PERSON),
    **dict.fromkeys(("n", "nz", "vn", "an", "j", "l", "i", "s", "x"), NOUN),
    **dict.fromkeys(("a", "b"), ADJECTIVE),
    "ns": PLACE,
    "nt": ORGANISATION,
    "v": VERB,
}
_CHINESE_PLACE_ENDINGS = tuple("市省县区镇州国岛山江")
_CHUNK = re.compile(r".{1,2000}(?:[\n。]|$)|.{1,2000}", re.DOTALL)
"""What a library gets at a time, since MeCab's lattice and jieba's graph grow with the text."""


class Segmenter(NamedTuple):
    tokens: Callable[[str], Tokens]
    spaces_part_phrases: bool
    """A space is then as good as a comma."""

    def split(self, text: str, pattern: re.Pattern[str]) -> tuple[list[str], list[int]]:
        """Return gaps and words by turns, as `pattern.split` does, and each word's role. `pattern` finds the rest."""
        pieces: list[str] = []
        roles: list[int] = []
        done = 0
        for chunk in _CHUNK.finditer(text):
            for start, end, role in self.tokens(chunk[0]):
                start, end = chunk.start() + start, chunk.start() + end
                between = pattern.split(text[done:start]) if start > done else [""]
                pieces += (*between, text[start:end])
                roles += (*[UNTAGGED] * (len(between) // 2), role)
                done = end
        rest = pattern.split(text[done:])
        return pieces + rest, roles + [UNTAGGED] * (len(rest) // 2)


@cache
def _simplified() -> dict[int, int]:
    return str.maketrans(*TRADITIONAL.read_text(encoding="utf-8").split())


def simplify(text: str) -> str:
    """Return Chinese in simplified characters, which jieba and the word lists know. The length stays."""
    return text.translate(_simplified())


def _chinese(text: str) -> Tokens:
    import rjieba

    start = 0
    for word, part in rjieba.tag(simplify(_encodable(text))):
        end = start + len(word)
        if UNSPACED.search(word):
            yield start, end, _chinese_role(word, part)
        start = end


def _chinese_role(word: str, part: str) -> int:
    role = _JIEBA_ROLES.get(part, GRAMMAR)
    if len(word) == 1:  # Mostly a particle, or a piece of an unknown word.
        return GRAMMAR
    if role in (PERSON, PLACE) and gazetteer().get(word, 0):
        return PLACE
    # jieba takes many a short noun for a place, because some village has that name.
    return NOUN if role == PLACE and len(word) == 2 and not word.endswith(_CHINESE_PLACE_ENDINGS) else role


def _by_dictionary(text: str) -> Tokens:
    """ICU knows the words of Thai, Lao, Khmer and Burmese, but not their classes."""
    from icu4py.breakers import WordBreaker

    start = 0
    for word in WordBreaker(_encodable(text), "th"):
        end = start + len(word)
        if word[0].isalpha() and UNSPACED.match(word):
            yield start, end, UNTAGGED if len(word) > 1 else GRAMMAR
        start = end


@cache
def _mecab() -> Any:
    import mecab_ko

    return mecab_ko.Tagger()


def _morphemes(text: str) -> Iterator[tuple[int, int, str, str]]:
    """Yield the start, the end, the part of speech and the semantic class of each morpheme in Hangul."""
    end = 0
    for line in _mecab().parse(_encodable(text)).split("\n"):
        surface, _, features = line.partition("\t")
        if features and (start := text.find(surface, end)) >= 0:
            end = start + len(surface)
            if _HANGUL.search(surface):
                part, meaning, *_ = features.split(",", 2)
                yield start, end, part, meaning


def _korean(text: str) -> Tokens:
    """The nouns of one written word make one word, and the particles and endings after them another."""
    words: list[tuple[int, int, int]] = []
    for start, end, part, meaning in _morphemes(text):
        noun = part in _KOREAN_NOUNS and text[start:end] not in _KOREAN_PLURAL_AND_HONORIFIC
        role = _KOREAN_KINDS.get(meaning, NAME) if part == "NNP" else NOUN if noun else GRAMMAR
        if words and words[-1][1] == start:
            opening, _, before = words[-1]
            if part.startswith(_KOREAN_VERB_ENDINGS) or before == GRAMMAR:  # 결정했다 is "decided", and no decision.
                start, role = words.pop()[0], GRAMMAR
            elif noun:
                words.pop()
                start, role = opening, before if before == role else NAME
        words.append((start, end, role))
    for start, end, role in _consistent(text, words):
        if role == NAME:
            kinds = (kind for kind, endings in _KOREAN_NAME_ENDINGS.items() if text.endswith(endings, start, end))
            role = next(kinds, NAME)
        yield start, end, role if end - start > 1 else GRAMMAR


def _consistent(text: str, words: list[tuple[int, int, int]]) -> Tokens:
    """MeCab cuts an unknown name now here, now there. Where the text repeats a noun, it is that noun throughout."""
    nouns = Counter((text[start:end], role) for start, end, role in words if role != GRAMMAR and end - start > 1)
    repeated = {noun: role for (noun, role), count in nouns.items() if count > 1}
    done = 0
    for start, end, role in words:
        if start < done:
            continue
        written = _HANGUL.match(text, start)
        particle = written and _KOREAN_PARTICLE.search(written[0])
        if written and particle and (noun := written[0][: particle.start()]) in repeated and written[0] not in repeated:
            done = written.end()
            yield start, start + len(noun), repeated[noun]
            yield start + len(noun), done, GRAMMAR
        else:
            yield start, end, role


def _encodable(text: str) -> str:
    """The libraries are written in C++ and Rust, which take no NUL and no lone surrogate."""
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


SEGMENTERS = {
    "ko": Segmenter(_korean, False),
    **dict.fromkeys(("zh", "yue", "wuu"), Segmenter(_chinese, True)),
    **dict.fromkeys(("th", "lo", "km", "my"), Segmenter(_by_dictionary, True)),
}
