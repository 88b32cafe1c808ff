"""Two spans that are one name: "Universitetet i Oslo", "Horn of Africa", "Supreme People's Court".

The model sees only a few words at a time, and so ends a long name too soon.
"""

import re
from itertools import pairwise

from ingest.text import language as flag
from ingest.text.names.gazetteer import GIVEN_NAME, LISTS, REGION, TOWN
from ingest.text.names.mentions import ORGANISATION, PERSON, PLACE, Span, odds_of
from ingest.text.names.spans import SMALL, Spans, positions, precedes
from ingest.text.patterns import PUNCTUATION, SPACE

_MOST_SMALL_WORDS = 2
_AND = ("and", "og", "och", "und", "en", "et", "y", "e")
_LINKING = flag.LINK | flag.TIE
_FIELDS = re.compile(r"(?:,(?: [A-Z][a-z]+){1,2}){1,4},? and(?: [A-Z][a-z]+){1,3}")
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
    linked = document.flags.take(at + 1, mode="clip") & (_LINKING | flag.CLITIC) > 0
    near &= linked | (at + 1 == first) | (found.pairs[at] > 1)
    for word, start in zip(at[near].tolist(), first[near].tolist(), strict=True):
        left, right = found.ending(word + 1), found.starting(start)
        if right and found.free(word + bool(left), start) and _are_one(found, left, word, right):
            found.put(Span(left.first if left else word, right.last, _odds(found, left, word, right)))
    _join_fields(found)


def _are_one(found: Spans, left: Span | None, at: int, right: Span) -> bool:
    """`at` is the word with a capital before `right`, and `left` the span that ends in it, if any does."""
    document = found.document
    if document.gap.item(at + 1) != SPACE and not document.has_at(right.first, flag.BODY):
        return False
    between = document.folded(at + 1, right.first)
    body = document.has_at(right.first, flag.BODY) and right.last == right.first + 1
    if (between and between[0] in _POSSESSIVE) or (not between and found.after(at) in ("' ", "’ ")):
        if left is None or _is_place(found, at):
            return False
        return (body and left.kind != PERSON) or _inseparable(found, at, right.first)  # "Grey's Anatomy"
    if any(document.gap[at + 1 : right.first + 1].tolist()):
        return False
    if left and left.kind == PERSON and not document.has_at(at, flag.BODY):
        return False
    if not between:
        suffixes = document.language.suffixes.issuperset(document.folded(right.first, right.last))
        return left is not None and (suffixes or body or _inseparable(found, at, right.first))
    if between[0] in _AND:
        # "Ministry of Health and Wellness"
        if left is None or len(between) > 1 or not (document.flags[left.first : left.last] & flag.LINK).any():
            return False
        if _is_topic(found, right):
            return document.has_at(at, flag.EVERYDAY) or _is_department(found, left)
        return _is_department(found, left) and _is_unknown_word(found, right)
    if not document.has_at(at + 1, _LINKING):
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
    named = span.kind == PLACE or found.document.known.item(span.first) & GIVEN_NAME
    return not named and _is_plain(found, span.first, span.last)


def _is_plain(found: Spans, first: int, last: int) -> bool:
    """Whether it is made of everyday words, and is no body of its own."""
    flags = found.document.flags[first:last].tolist()
    return all(word & flag.TIE or word & (flag.EVERYDAY | flag.BODY) == flag.EVERYDAY for word in flags)


def _is_department(found: Spans, span: Span) -> bool:
    """Whether it is a kind of body, a link and a field: "Ministry of Hajj", but not "Bank of England"."""
    flags = found.document.flags[span.first : span.last].tolist()
    linked = any(body & flag.BODY and link & _LINKING for body, link in pairwise(flags))
    return linked and not _is_place(found, span.last - 1)


def _is_unknown_word(found: Spans, span: Span) -> bool:
    document, at = found.document, span.first
    plain = not document.has_at(at, flag.UPPER | flag.BODY) and not document.known.item(at) & LISTS
    return span.last == at + 1 and plain and not found.goes_on.item(at)


def _join_fields(found: Spans) -> None:
    """ "Chamber of Commerce, Industries and Agriculture": a comma is within the name if "and" closes the list."""
    document = found.document
    field = document.has(flag.EVERYDAY) & document.has(flag.CAPITAL)
    for at in positions(found.closes & field & precedes(field & (document.gap == PUNCTUATION))):
        name = found.ending(at + 1)
        if name and name.last - name.first > 2 and _is_department(found, name):
            listed = _FIELDS.match(document.text, document.end.item(at))
            end = int(document.end.searchsorted(listed.end(), side="right")) if listed else 0
            if end and _is_plain(found, at + 1, end):
                found.put(name._replace(last=end))


def _odds(found: Spans, left: Span | None, at: int, right: Span) -> list[float]:
    if left and not found.document.has_at(right.first, flag.BODY):
        return left.odds
    return odds_of(ORGANISATION) if left or found.document.has_at(at, flag.BODY) else right.odds
