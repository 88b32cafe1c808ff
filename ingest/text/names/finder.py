"""Finds an article's names: the model marks their words, and rules then make them whole and link their forms."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools
from ingest.text.names.completion import completed
from ingest.text.names.evidence import CAPITALS
from ingest.text.names.forms import link
from ingest.text.names.gazetteer import REGION
from ingest.text.names.marking import marked_spans
from ingest.text.names.mentions import CONCEPT, PERSON, PLACE, Names, Span, odds_of

if TYPE_CHECKING:
    from ingest.text.document import Document

_SMALL = flag.STANDARD | flag.CLITIC


def find_names(document: "Document") -> Names:
    spans = marked_spans(document)
    caseless = document.flags & (flag.CAPITAL | flag.LOWER | flag.DIGIT | flag.NONWORD) == 0
    if caseless.any():
        cased = [span for span in spans if not caseless[span.first : span.last].any()]
        spans = sorted([*cased, *_caseless_spans(document, caseless)])
    return names_of(document, spans)


def names_of(document: "Document", spans: list[Span]) -> Names:
    """Make names of the spans that the model, a tagger or a segmenter has marked. They must be in order."""
    flags = document.flags.tolist()
    edges = _SMALL | flag.ROLE
    spans = [_trimmed(span, flags) if (flags[span.first] | flags[span.last - 1]) & edges else span for span in spans]
    whole = completed(document, [span for span in spans if span.first < span.last], flags)
    doubtful = _doubtful(document).tobytes()
    return link(document, [span for span in whole if span.last - span.first > 1 or not doubtful[span.first]])


def _caseless_spans(document: "Document", caseless: Bools) -> list[Span]:
    """The model reads capitals. In a script that has none, a segmenter tells the names, and the gazetteer countries."""
    kinds = np.minimum(document.roles, CONCEPT) if len(document.roles) else np.full(len(document), CONCEPT)
    kinds[(document.known & REGION > 0) & ~document.has(_SMALL)] = PLACE
    return [Span(at, at + 1, odds_of(kinds.item(at))) for at in (caseless & (kinds != CONCEPT)).nonzero()[0].tolist()]


def _trimmed(span: Span, flags: list[int]) -> Span:
    """Drop the small words at either end ("the", "of", "'s"), and the titles before a person's name."""
    first, last, odds = span
    while first < last and (
        _is_small(flags[first]) or (_is_title(flags[first]) and first + 1 < last and span.kind == PERSON)
    ):
        first += 1
    while first < last and _is_small(flags[last - 1]):
        last -= 1
    return Span(first, last, odds)


def _is_small(flags: int) -> bool:
    return bool(flags & _SMALL) and not flags & CAPITALS


def _is_title(flags: int) -> bool:
    return bool(flags & flag.ROLE) or flags & (flag.SEED | flag.NAME) == flag.SEED


def _doubtful(document: "Document") -> Bools:
    """Say which words are no name by themselves, whatever the model thinks.

    A stopword is one only in capitals, or if it is a known name in mid-sentence: "WHO", "Per". "The Ministry" is a
    ministry like any other. And an everyday word needs more than a capital, if the article also has it without one.
    """
    telling, types, known = document.telling, document.types, document.known
    stopword = (document.flags & (flag.STANDARD | flag.UPPER) == flag.STANDARD) & ~(telling & (known > 0))
    lower, named = np.zeros((2, len(types)), bool)
    lower[types[document.has(flag.LOWER)]] = True
    named[types[telling & document.has(CAPITALS)]] = True
    lower, named = lower[types], named[types]
    everyday = document.flags & (flag.EVERYDAY | flag.UPPER) == flag.EVERYDAY
    inflected = document.has(flag.EVERYDAY | flag.EVERYDAY_TAIL) & (document.word != document.lemma) & (known == 0)
    word = (document.has(flag.EVERYDAY) & lower & ~named) | (everyday & lower & (known == 0)) | (inflected & ~named)
    doubtful: Bools = stopword | word | document.has(flag.BODY)
    return doubtful
