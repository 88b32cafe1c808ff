"""Finds a document's names: the model marks their words, and rules then make them whole and link their forms."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Floats, Ints
from ingest.text.names import doubts
from ingest.text.names.abbreviations import link_abbreviations
from ingest.text.names.completion import complete
from ingest.text.names.evidence import WELL_TAUGHT, caseless
from ingest.text.names.forms import Forms
from ingest.text.names.gazetteer import REGION
from ingest.text.names.marking import marked_spans
from ingest.text.names.mentions import CONCEPT, KINDS, ODDS_BY_KIND, PLACE, Names, Span
from ingest.text.names.short_forms import link_short_forms
from ingest.text.names.spans import Spans
from ingest.text.names.trimming import trim

if TYPE_CHECKING:
    from ingest.text.document import Document

MAX_NAME_WORDS = 12
"""A longer row of capitals is a list or a headline, and no name."""


def find_names(document: Document) -> Names:
    found = Spans(document, *marked_spans(document))
    _add_caseless(found)
    first, last, odds = _whole(found)
    trusted = document.language.code in WELL_TAUGHT or len(document.roles)
    doubted = doubts.doubtful(document, first)
    if not trusted:
        doubted |= doubts.unvouched(document, first, last, odds.argmax(axis=1))
    kept = (last - first > 1) | ~doubted
    names = _linked(document, first[kept], last[kept], odds[kept])
    if not trusted:
        doubts.check_kinds(document, names)
    return names


def names_of(document: Document, spans: list[Span]) -> Names:
    """Make names of the spans that a tagger has marked. They must not overlap."""
    first, last = np.array([span[:2] for span in spans], np.intp).reshape(-1, 2).T
    odds = np.array([span.odds for span in spans]).reshape(-1, len(KINDS))
    return _linked(document, *_whole(Spans(document, first, last, odds)))


def _add_caseless(found: Spans) -> None:
    """The model reads capitals. In a script that has none, a segmenter tells the names, and the gazetteer countries."""
    document = found.document
    at = caseless(document.flags).nonzero()[0]
    kinds = np.minimum(document.roles[at], CONCEPT) if len(document.roles) else np.full(len(at), CONCEPT)
    kinds[(document.known[at] & REGION > 0) & (document.flags[at] & flag.STANDARD == 0)] = PLACE
    named = kinds != CONCEPT
    found.put_words(at[named], ODDS_BY_KIND[kinds[named]])


def _whole(found: Spans) -> tuple[Ints, Ints, Floats]:
    trim(found)
    complete(found)
    first, last = found.bounds()
    kept = last - first <= MAX_NAME_WORDS
    return first[kept], last[kept], found.odds.take(first[kept], axis=0)


def _linked(document: Document, first: Ints, last: Ints, odds: Floats) -> Names:
    forms = Forms(document, first, last, odds)
    link_short_forms(forms)
    link_abbreviations(forms)
    return forms.names()
