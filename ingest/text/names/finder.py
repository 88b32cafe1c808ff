"""Finds an article's names: the model marks their words, and rules then make them whole and link their forms."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.names import evidence, model
from ingest.text.names.completion import completed
from ingest.text.names.forms import link
from ingest.text.names.gazetteer import GIVEN_NAME, REGION, gazetteer
from ingest.text.names.mentions import CONCEPT, KINDS, PERSON, PLACE, Names, Span, odds_of
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

_NEVER = -50.0
# The log-odds above which a word is in a name: one with a capital, one without, and a stopword without.
_CAPITAL_ODDS, _LOWER_ODDS, _SMALL_WORD_ODDS = -0.5, 1.0, -0.5
_NO_PART = flag.STANDARD | flag.ROLE | flag.LOWER_TAIL | flag.NONWORD
_TELLING_ODDS = 0.5
"""A capital in mid-sentence is nearly always a name's, though the annotated sets do not mark them all."""
_SHARED_VERDICT, _TELLING_VOTES = 0.6, 4
"""How far a word's odds move towards those of its other uses, of which one in mid-sentence has so many votes."""
_AGREEMENT, _EVEN_AGREEMENT = 1.0, 0.4


def find_names(document: "Document") -> Names:
    spans = _marked_spans(document)
    caseless = ~document.has(flag.CAPITAL | flag.LOWER | flag.DIGIT | flag.NONWORD)
    if caseless.any():
        cased = [span for span in spans if not caseless[span.first : span.last].any()]
        spans = sorted([*cased, *_caseless_spans(document, caseless)])
    return names_of(document, spans)


def names_of(document: "Document", spans: list[Span]) -> Names:
    """Make names of the spans that the model, a tagger or a segmenter has marked. They must be in order."""
    small = document.has(flag.STANDARD | flag.CLITIC) & ~document.has(evidence.CAPITALS)
    titles = document.has(flag.ROLE) | (document.has(flag.SEED) & ~document.has(flag.NAME))
    whole = completed(document, _trimmed(spans, small.tolist(), titles.tolist()))
    # A stopword alone is a name only in capitals, or in mid-sentence: "WHO", "Per".
    doubtful = (
        document.has(flag.STANDARD) & ~document.has(flag.UPPER) & ~(document.telling & (document.known > 0))
    ).tolist()
    return link(document, [span for span in whole if span.last - span.first > 1 or not doubtful[span.first]])


def _marked_spans(document: "Document") -> list[Span]:
    at, size = evidence.possible_words(document), len(document)
    if not len(at):
        return []
    scores = model.shipped().scores(evidence.features(document, at, bool(document.language.forms)))
    capital = document.has(evidence.CAPITALS)
    inside, joints = np.zeros(size, bool), np.zeros(size + 1, bool)
    inside[at] = _inside(document, at, scores, capital[at])
    inside[:-1] &= ~(document.has(flag.NUMBER)[:-1] & document.has(flag.MONTH)[1:])
    joints[at] = _continuing(scores)
    odds = np.zeros((size + 1, len(KINDS)), np.float32)
    odds[at + 1, :CONCEPT] = scores[:, model.PLACES :]
    _join_capitals(document, inside, joints, odds[1:].argmax(axis=1) == PERSON)
    for middle in _bridged_places(document):
        inside[middle - 1 : middle + 2] = joints[middle : middle + 2] = True
        odds[middle + 1] = odds_of(PLACE)

    # A name opens with a capital, so a word without one only goes on with a name.
    joints[:-1] = (joints[:-1] | ~capital) & inside & document.follows(inside)
    first, last = (inside & ~joints[:-1]).nonzero()[0], (inside & ~joints[1:]).nonzero()[0] + 1
    opened = capital[first]
    first, last = first[opened], last[opened]
    totals = odds.cumsum(axis=0)
    means = (totals[last] - totals[first]) / np.sqrt(last - first)[:, None]
    means[:, CONCEPT] = _NEVER
    return list(map(Span, first.tolist(), last.tolist(), map(tuple, means.tolist())))


def _caseless_spans(document: "Document", caseless: Bools) -> list[Span]:
    """The model reads capitals. In a script that has none, a segmenter tells the names, and the gazetteer countries."""
    kinds = np.minimum(document.roles, CONCEPT) if len(document.roles) else np.full(len(document), CONCEPT)
    kinds[(document.known & REGION > 0) & ~document.has(flag.STANDARD | flag.CLITIC)] = PLACE
    return [Span(at, at + 1, odds_of(kinds.item(at))) for at in (caseless & (kinds != CONCEPT)).nonzero()[0].tolist()]


def _inside(document: "Document", at: Ints, scores: Floats, capital: Bools) -> Bools:
    """A word with a capital is mostly one thing throughout an article. One without needs stronger evidence."""
    outside, opens, continues = scores[:, : model.PLACES].T
    odds = np.logaddexp(opens, continues) - outside
    content = ~document.has(flag.STANDARD | flag.CLITIC)[at]
    shared, forms, telling = capital & content, document.forms[at], document.telling[at]
    if not document.language.capitalises_nouns:
        odds += _TELLING_ODDS * (capital & telling & ~document.has(_NO_PART)[at])
    votes = shared * np.where(telling, _TELLING_VOTES, 1)
    mean = np.bincount(forms, odds * votes)[forms] / np.maximum(np.bincount(forms, votes)[forms], 1)
    odds += shared * np.where(telling, _SHARED_VERDICT / 2, _SHARED_VERDICT) * (mean - odds)
    inside: Bools = odds > np.where(capital, _CAPITAL_ODDS, np.where(content, _LOWER_ODDS, _SMALL_WORD_ODDS))
    return inside


def _continuing(scores: Floats) -> Bools:
    """A word less likely goes on with a name if the two seem of different kinds: "Vålerengas | Freddy"."""
    kinds = np.exp(scores[:, model.PLACES :])
    kinds /= kinds.sum(axis=1, keepdims=True)
    odds = scores[:, model.CONTINUES] - scores[:, model.OPENS]
    odds[1:] += _AGREEMENT * np.log((kinds[1:] * kinds[:-1]).sum(axis=1) / _EVEN_AGREEMENT + 1e-6)
    continuing: Bools = odds > 0
    return continuing


def _join_capitals(document: "Document", inside: Bools, joints: Bools, personal: Bools) -> None:
    """Take in the neighbours whose capitals have no other reason, where the model would end a name beside them."""
    spare = document.has(flag.CAPITAL) & ~inside & ~document.has(_NO_PART)
    joined = document.gap[1:] == SPACE
    # A first name is followed by a surname, even if that is a common noun as well: "Martin Keller".
    first_name = inside & personal & (document.known & GIVEN_NAME > 0) & ~document.follows(inside) & document.telling
    after = (first_name[:-1] & spare[1:] & document.telling[1:] & joined).nonzero()[0] + 1
    inside[after] = joints[after] = True
    if not document.language.capitalises_nouns:
        before = ((spare & document.telling)[:-1] & (inside & ~personal)[1:] & joined).nonzero()[0]
        inside[before] = joints[before + 1] = True


def _bridged_places(document: "Document") -> list[int]:
    """Return the small words in the middle of a known place's name: "Sogn og Fjordane", "Rio de Janeiro"."""
    joined = document.gap == SPACE
    capital = document.has(flag.CAPITAL)
    middle: Bools = capital[:-2] & (document.has(flag.LOWER) & joined)[1:-1] & (capital & joined)[2:]
    known = gazetteer().get
    return [at + 1 for at in middle.nonzero()[0].tolist() if known(document.written(at, at + 3).lower(), 0)]


def _trimmed(spans: list[Span], small: list[bool], titles: list[bool]) -> list[Span]:
    """Drop the small words at either end ("the", "of", "'s"), and the titles before a person's name."""
    trimmed = []
    for span in spans:
        first, last, odds = span
        while first < last and (small[first] or (titles[first] and first + 1 < last and span.kind == PERSON)):
            first += 1
        while first < last and small[last - 1]:
            last -= 1
        if first < last:
            trimmed.append(span if last - first == span.last - span.first else Span(first, last, odds))
    return trimmed
