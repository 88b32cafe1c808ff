"""Finds an article's names: the model marks their words, and rules then make them whole and link their forms."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools
from ingest.text.names import doubts
from ingest.text.names.completion import completed
from ingest.text.names.evidence import CAPITALS, WELL_TAUGHT
from ingest.text.names.forms import link
from ingest.text.names.gazetteer import GIVEN_NAME, REGION, SURNAME
from ingest.text.names.marking import marked_spans
from ingest.text.names.mentions import CONCEPT, PERSON, PLACE, Names, Span, odds_of

if TYPE_CHECKING:
    from ingest.text.document import Document

MAX_NAME_WORDS = 12
"""A longer row of capitals is a list or a headline, and no name."""
_SMALL = flag.STANDARD | flag.CLITIC
_LONGEST_FIRST_NAME = 9


def find_names(document: "Document") -> Names:
    spans = marked_spans(document)
    caseless = document.flags & (flag.CAPITAL | flag.LOWER | flag.DIGIT | flag.NONWORD) == 0
    if caseless.any():
        cased = [span for span in spans if not caseless[span.first : span.last].any()]
        spans = sorted([*cased, *_caseless_spans(document, caseless)])
    whole = _whole(document, spans)
    doubtful = doubts.doubtful(document)
    if document.language.code in WELL_TAUGHT or len(document.roles):
        return link(document, _without(whole, doubtful))
    names = link(document, _without(whole, doubtful | doubts.unvouched(document, whole)))
    doubts.check_kinds(document, names)
    return names


def names_of(document: "Document", spans: list[Span]) -> Names:
    """Make names of the spans that a tagger has marked. They must be in order."""
    return link(document, _whole(document, spans))


def _whole(document: "Document", spans: list[Span]) -> list[Span]:
    flags = document.flags.tolist()
    trimmed = (
        _trimmed(document, span, flags) if span.last - span.first > 1 or flags[span.first] & _SMALL else span
        for span in spans
    )
    whole = completed(document, [span for span in trimmed if span.first < span.last], flags)
    return [span for span in whole if span.last - span.first <= MAX_NAME_WORDS]


def _without(spans: list[Span], doubtful: Bools) -> list[Span]:
    return [span for span in spans if span.last - span.first > 1 or not doubtful.item(span.first)]


def _caseless_spans(document: "Document", caseless: Bools) -> list[Span]:
    """The model reads capitals. In a script that has none, a segmenter tells the names, and the gazetteer countries."""
    kinds = np.minimum(document.roles, CONCEPT) if len(document.roles) else np.full(len(document), CONCEPT)
    kinds[(document.known & REGION > 0) & ~document.has(_SMALL)] = PLACE
    return [Span(at, at + 1, odds_of(kinds.item(at))) for at in (caseless & (kinds != CONCEPT)).nonzero()[0].tolist()]


def _trimmed(document: "Document", span: Span, flags: list[int]) -> Span:
    """Drop the small words at either end ("the", "of", "'s"), and what stands before a person's name."""
    first, last, odds = span
    if span.kind == PERSON:
        first = _after_titles(document, span, flags)
    while first < last and _is_small(flags[first]):
        first += 1
    while first < last and _is_small(flags[last - 1]):
        last -= 1
    return span if last - first == span.last - span.first else Span(first, last, odds)


def _after_titles(document: "Document", span: Span, flags: list[int]) -> int:
    """Return where the name starts in "Special Envoy Hammer" or "Goalkeeper Nell Varga"."""
    first = span.first
    for at in range(span.first, span.last - 1):
        known = document.known.item(at)
        if _is_title(flags[at]):
            first = at + 1
        elif known & (GIVEN_NAME | SURNAME) or not flags[at] & (flag.EVERYDAY | flag.EVERYDAY_TAIL):
            break
        elif (
            at + 2 < span.last and document.known.item(at + 1) & GIVEN_NAME and (flags[at] & flag.EVERYDAY or not known)
        ) or (document.end.item(at) - document.start.item(at) > _LONGEST_FIRST_NAME and not known):
            first = at + 1
    return first


def _is_small(flags: int) -> bool:
    return bool(flags & _SMALL) and not flags & CAPITALS


def _is_title(flags: int) -> bool:
    return bool(flags & flag.ROLE) or flags & (flag.SEED | flag.NAME) == flag.SEED
