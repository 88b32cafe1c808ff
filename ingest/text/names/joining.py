"""Two spans that are one name: "Universitetet i Oslo", "Horn of Africa", "Supreme People's Court".

The model sees only a few words at a time, and so ends a long name too soon.
"""

from ingest.text import language as flag
from ingest.text.names.gazetteer import GIVEN_NAME, REGION, TOWN
from ingest.text.names.mentions import ORGANISATION, PERSON, PLACE, Span, odds_of
from ingest.text.names.spans import Spans
from ingest.text.patterns import SPACE

_SMALL = flag.STANDARD | flag.CLITIC
_MOST_SMALL_WORDS = 2
_AND = ("and", "og", "och", "und", "en", "et", "y", "e")
_POSSESSIVE = ("'s", "s")


def join_neighbours(found: Spans, flags: list[int]) -> None:
    spans = map(found.starting.__getitem__, sorted(found.starting))
    for right in [span for span in spans if flags[span.first - 1] & (_SMALL | flag.CAPITAL)]:
        at = right.first - 1
        while at > 0 and flags[at] & _SMALL and not flags[at] & flag.CAPITAL and right.first - at <= _MOST_SMALL_WORDS:
            at -= 1
        if at < 0 or not flags[at] & flag.CAPITAL or flags[at] & (_SMALL | flag.ROLE):
            continue
        if right.kind == PERSON and not flags[right.first] & flag.BODY:
            continue
        left = found.ending.get(at + 1)
        if (left or found.free(at, at + 1)) and found.free(at + 1, right.first) and _are_one(found, left, at, right):
            found.drop(right)
            found.put(Span(left.first if left else at, right.last, _odds(found, left, at, right)), left)


def _are_one(found: Spans, left: Span | None, at: int, right: Span) -> bool:
    """`at` is the word with a capital before `right`, and `left` the span that ends in it, if any does."""
    document = found.document
    if document.gap.item(at + 1) != SPACE and not document.has_at(right.first, flag.BODY):
        return False
    between = document.folded(at + 1, right.first)
    body = document.has_at(right.first, flag.BODY) and right.last == right.first + 1
    if (between and between[0] in _POSSESSIVE) or (not between and found.after(at) in ("' ", "’ ")):
        return body and left is not None and not document.known.item(at) & (TOWN | REGION) and left.kind != PERSON
    if any(document.gap[at + 1 : right.first + 1].tolist()):
        return False
    if left and left.kind == PERSON and not document.has_at(at, flag.BODY):
        return False
    if not between:
        suffixes = document.language.suffixes.issuperset(document.folded(right.first, right.last))
        return left is not None and (suffixes or body or _inseparable(found, at, right.first))
    if between[0] in _AND:
        # "Ministry of Health and Wellness"
        linked = left is not None and (document.flags[left.first : left.last] & flag.LINK).any()
        return bool(linked) and len(between) == 1 and _is_topic(found, right) and document.has_at(at, flag.EVERYDAY)
    if not document.has_at(at + 1, flag.LINK | flag.TIE):
        return left is not None and _inseparable(found, at, right.first) and not _is_place(found, at)
    if document.has_at(at, flag.BODY):
        # A whole name may stand beside a place that is no part of it: "Norsk Folkemuseum i Oslo".
        return left is None or left.first == at or not document.language.plain_genitive
    if document.language.code == "en" and between[0] == "of":
        return document.has_at(at, flag.EVERYDAY) and (left is not None or bool(document.telling.item(at)))
    return left is not None and _inseparable(found, at, right.first) and not _is_place(found, right.first)


def _inseparable(found: Spans, at: int, first: int) -> bool:
    """Whether the article repeats the words from `at` to `first`, and has neither end without the rest."""
    count = found.word(at)
    return 1 < count == found.word(first) and min(map(found.pair, range(at, first))) >= count


def _is_place(found: Spans, at: int) -> bool:
    return bool(found.document.known.item(at) & (TOWN | REGION))


def _is_topic(found: Spans, span: Span) -> bool:
    """Whether it is made of everyday words, and is no body of its own."""
    document = found.document
    words = range(span.first, span.last)
    plain = all(document.has_at(at, flag.EVERYDAY) and not document.has_at(at, flag.BODY) for at in words)
    return plain and span.kind != PLACE and not document.known.item(span.first) & GIVEN_NAME


def _odds(found: Spans, left: Span | None, at: int, right: Span) -> list[float]:
    if left and not found.document.has_at(right.first, flag.BODY):
        return left.odds
    return odds_of(ORGANISATION) if left or found.document.has_at(at, flag.BODY) else right.odds
