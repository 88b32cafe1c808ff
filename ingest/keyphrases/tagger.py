"""Word classes, lemmas and names from an installed spaCy pipeline, in place of the word bank and the name model."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ingest.errors import UsageError
from ingest.text.arrays import Bools, Ints
from ingest.text.document import Document
from ingest.text.language import CAPITAL
from ingest.text.names.finder import find_names, names_of
from ingest.text.names.mentions import NAME, ORGANISATION, PERSON, PLACE, Span, odds_of
from ingest.text.patterns import SPACE
from ingest.text.wordlists import KINDRED

if TYPE_CHECKING:
    from spacy.language import Language

NOUN, ADJECTIVE, VERB, OTHER = range(4)
_COLUMNS = {"NOUN": NOUN, "PROPN": NOUN, "ADJ": ADJECTIVE, "VERB": VERB, "AUX": VERB}
_UNUSED = ["parser", "senter"]
_CHUNK = 50_000
_LABELS = {
    PERSON: "PER PERSON PRS PS persName",
    ORGANISATION: "ORG ORGANIZATION OG orgName",
    PLACE: "GPE GPE_LOC GPE_ORG LOC FAC FACILITY LC placeName geogName",
    NAME: "MISC PROD PRODUCT OBJ EVT EVN EVENT WORK_OF_ART WRK LAW NORP NAT_REL_POL LANGUAGE",
}
ENTITY_KINDS = {label: kind for kind, labels in _LABELS.items() for label in labels.split()}
"""The kind of name that each of the pipelines' labels stands for. Dates and amounts are no names."""


class Tags(NamedTuple):
    classes: Ints
    """As `Document.classes`."""
    proper: Bools

    @property
    def noun(self) -> Bools:
        """Words that can be nouns. An unknown word gets the benefit of the doubt."""
        noun: Bools = (self.classes[:, NOUN] > 0) | ~self.classes.any(axis=1) | self.proper
        return noun


@lru_cache(maxsize=4)
def pipeline(name: str) -> Language:
    import spacy

    try:
        loaded = spacy.load(name, exclude=_UNUSED)
    except (OSError, ValueError, ImportError, AttributeError, TypeError) as error:
        raise UsageError(f"tagger {name!r} is not an installed spaCy pipeline or a folder that holds one") from error
    if not _has(loaded, "tagger", "morphologizer", "attribute_ruler"):
        raise UsageError(f"tagger {name!r} has no component that gives parts of speech")
    return loaded


def tag(document: Document, name: str | None) -> Tags:
    found = tagged(document, name)
    return Tags(found.classes, found.proper)


def tagged(document: Document, name: str | None) -> Document:
    """Return the document as the named pipeline reads it. With none, or one for another language, it is unchanged."""
    code = document.language.code
    if name is None or document.tagged_lemmas or (nlp := pipeline(name)).lang not in (code, KINDRED.get(code), "xx"):
        return document
    starts, parts, lemmas = [0], [""], [""]
    entities = []
    # The zone frees the words seen, which spaCy would otherwise keep for ever.
    with nlp.memory_zone():
        for offset, end in _chunks(document):
            chunk = nlp(document.text[offset:end])
            for token in chunk:
                starts.append(offset + token.idx)
                parts.append(token.pos_)
                lemmas.append(token.lemma_ if token.pos_ == "NOUN" else "")
            entities += [(offset + entity.start_char, offset + entity.end_char, entity.label_) for entity in chunk.ents]
    finds_names = _has(nlp, "ner", "entity_ruler")
    found = document.with_names(names_of(document, _spans(document, entities)) if finds_names else find_names(document))

    # spaCy may split a word of ours, and the last piece is the head: long-TERM, vice-PRESIDENT.
    tokens = (np.searchsorted(starts, document.end - 1, side="right") - 1).tolist()
    found.classes = np.zeros((len(document), 4), np.uint8)
    found.classes[np.arange(len(tokens)), np.array([_COLUMNS.get(parts[at], OTHER) for at in tokens], np.intp)] = 4
    found.tagged_lemmas = [
        document.text[start : starts[at]] + lemmas[at] if lemmas[at] else ""
        for at, start in zip(tokens, document.start.tolist(), strict=True)
    ]
    return found


def _chunks(document: Document) -> list[tuple[int, int]]:
    """Return the stretches of text that spaCy reads at once. None holds parts of two articles."""
    articles = map(document.text_range, range(len(document.articles)))
    return [(offset, min(offset + _CHUNK, end)) for start, end in articles for offset in range(start, end, _CHUNK)]


def _has(nlp: Language, *components: str) -> bool:
    return any(component in components for component in nlp.pipe_factories.values())


def _spans(document: Document, entities: list[tuple[int, int, str]]) -> list[Span]:
    """Return the words of ours that lie within each name, up to its first bracket, comma or line's end."""
    spans = []
    for start, end, label in entities:
        first, last = int(document.start.searchsorted(start)), int(document.end.searchsorted(end, side="right"))
        if last - first > 1 and document.folded(first, first + 1) == ["the"]:
            first += 1
        last = next((at for at in range(first + 1, last) if document.gap.item(at) != SPACE), last)
        if label in ENTITY_KINDS and first < last:
            spans.append(Span(first, last, odds_of(ENTITY_KINDS[label])))
    # The pipelines miss a surname now and then, in headlines above all.
    surnames = [document.forms.item(span.last - 1) for span in spans if span.kind == PERSON]
    missed = np.isin(document.forms, surnames) & document.has(CAPITAL)
    for first, last, _ in spans:
        missed[first:last] = False
    return sorted([*spans, *(Span(at, at + 1, odds_of(PERSON)) for at in missed.nonzero()[0].tolist())])
