"""Two spans that are one name: "Universitetet i Oslo", "Horn of Africa", "Supreme People's Court".

The model sees only a few words at a time, and so ends a long name too soon.
"""

from ingest.text import language as flag
from ingest.text.names.gazetteer import GIVEN_NAME, REGION, TOWN
from ingest.text.names.mentions import ORGANISATION, PERSON, PLACE, Span, odds_of
from ingest.text.names.spans import SMALL, Spans
from ingest.text.patterns import SPACE

_MOST_SMALL_WORDS = 2
_AND = ("and", "og", "och", "und", "en", "et", "y", "e")
_POSSESSIVE = ("'s", "s")


def join_neighbours(found: Spans) -> None:
    """Try each span with the word before it that has a capital, if at most two small words stand between."""
    document = found.document
    first, _ = found.bounds()
    body = document.flags[first] & flag.BODY > 0
    # Only a kind of body may follow an apostrophe: "Workers' Party".
    first = first[(found.joined[first] & (found.kinds(first) != PERSON)) | body]
    small = document.has(SMALL) & ~document.has(flag.CAPITAL)
    at = (first - 1).clip(0)
    for _ in range(_MOST_SMALL_WORDS):
        at -= small[at] & (at > 0)
    near = (document.flags[at] & (flag.CAPITAL | SMALL | flag.ROLE) == flag.CAPITAL) & (at < first)
    near &= document.owner[at] == document.owner[first]
    # Small words that link nothing are in a name only if the article repeats it.
    linked = document.flags.take(at + 1, mode="clip") & (flag.LINK | flag.TIE | flag.CLITIC) > 0
    near &= linked | (at + 1 == first) | (found.pairs[at] > 1)
    for word, start in zip(at[near].tolist(), first[near].tolist(), strict=True):
        left, right = found.ending(word + 1), found.starting(start)
        if right and found.free(word + bool(left), start) and _are_one(found, left, word, right):
            found.put(Span(left.first if left else word, right.last, _odds(found, left, word, right)))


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
    count: int = found.count.item(at)
    return 1 < count == found.count.item(first) and min(found.pairs[at:first].tolist()) >= count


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
