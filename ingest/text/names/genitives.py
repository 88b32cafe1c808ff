"""Whether the s that ends a name is a genitive's, in the languages that write it with no apostrophe."""

from collections import defaultdict
from typing import TYPE_CHECKING

from ingest.text import language as flag
from ingest.text.arrays import Bools, Ints
from ingest.text.names.gazetteer import GIVEN_NAME, LISTS, REGION, gazetteer
from ingest.text.patterns import PARAGRAPH, SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

_LANGUAGES = ("nb", "nn", "da", "sv", "de", "nl", "lb")
_SHORTEST_GENITIVE = 3


def take_off(document: Document, spelt: list[str], mentions: range, ends: Ints, concept: Bools) -> list[int]:
    """Respell each "norges" of an article as "norge", whether or not it has that. Return the mentions that changed."""
    if document.language.code not in _LANGUAGES:
        return []
    with_s: dict[str, list[int]] = defaultdict(list)
    for mention in mentions:
        if spelt[mention][-1:] == "s" and not concept.item(mention):
            with_s[spelt[mention]].append(mention)
    seen = set(" ".join(spelt[mentions.start : mentions.stop]).split()) if with_s else set()
    changed = []
    for name, alike in with_s.items():
        word = name.rpartition(" ")[2]
        bare = word[:-1].removesuffix(":")
        if len(word) >= _SHORTEST_GENITIVE and _is_genitive(
            document, word, bare, [*map(ends.item, alike)], bare in seen
        ):
            changed += alike
    for mention in changed:
        spelt[mention] = spelt[mention][:-1].removesuffix(":")
    return changed


def _is_genitive(document: Document, word: str, bare: str, ends: list[int], has_bare: bool) -> bool:
    """Say whether the s of a name's last word is a genitive's. `ends` are the ends of its mentions."""
    written = document.written(ends[0] - 1, ends[0])
    if written[-1] != "s":
        return False
    if written[:-1].isupper() or ":" in word or not bare[-1].isalpha():  # NRKs, EU:s
        return True
    listed, bare_listed = gazetteer().get(word, 0) & LISTS, gazetteer().get(bare, 0) & LISTS
    if has_bare:
        return not listed & bare_listed & GIVEN_NAME or all(_owns(document, end) for end in ends)  # Andreas, Andrea
    definite = document.has_at(ends[0] - 1, flag.GENITIVE) and word.endswith(("ens", "ets", "enes", "rnes", "anes"))
    if (bare_listed & REGION or definite) and not listed:
        return True
    level = document.language.frequencies.level
    if not all(_owns(document, end) for end in ends) or (listed and level(word) >= level(bare)):
        return False
    if listed & GIVEN_NAME:
        return False
    return level(bare) > level(word) or bool(bare_listed) or word.endswith(("ens", "ets", "sons", "bergs", "stads"))


def _owns(document: Document, end: int) -> bool:
    """Whether a noun, an adjective or a name comes next, as after a genitive."""
    if end == len(document) or document.gap.item(end) == PARAGRAPH:
        return False
    if document.gap.item(end) != SPACE:
        return bool(document.quoted.item(end)) and document.text[document.end.item(end - 1)] == " "
    noun, adjective, verb, other = document.classes[end].tolist()
    if document.has_at(end, flag.CAPITAL | flag.DIGIT):
        return True
    return not document.has_at(end, flag.NOMINAL | flag.VERBAL | flag.TIE) and noun + adjective >= max(verb, other)
