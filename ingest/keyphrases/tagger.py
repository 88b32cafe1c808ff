"""Word classes for the noun filter and TextRank: from the word bank, or from an installed spaCy pipeline."""

from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ingest.errors import UsageError
from ingest.text.arrays import Bools, Ints
from ingest.text.document import Document
from ingest.text.wordlists import KINDRED

if TYPE_CHECKING:
    from spacy.language import Language

NOUN, ADJECTIVE, VERB, OTHER = range(4)
_COLUMNS = {"NOUN": NOUN, "PROPN": NOUN, "ADJ": ADJECTIVE, "VERB": VERB, "AUX": VERB}
_UNUSED = ["parser", "ner", "senter", "lemmatizer"]
_CHUNK = 50_000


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
def pipeline(name: str) -> "Language":
    import spacy

    try:
        loaded = spacy.load(name, exclude=_UNUSED)
    except (OSError, ValueError, ImportError, AttributeError, TypeError) as error:
        raise UsageError(f"tagger {name!r} is not an installed spaCy pipeline or a folder that holds one") from error
    if not {"tagger", "morphologizer", "attribute_ruler"} & set(loaded.pipe_factories.values()):
        raise UsageError(f"tagger {name!r} has no component that gives parts of speech")
    return loaded


def tag(document: Document, name: str | None) -> Tags:
    """Tag with the named pipeline. With none, or one for another language, the word bank serves."""
    code = document.language.code
    if name is None or (nlp := pipeline(name)).lang not in (code, KINDRED.get(code), "xx"):
        return Tags(document.classes, document.proper)
    starts, parts = [0], [""]
    # The zone frees the words seen, which spaCy would otherwise keep for ever.
    with nlp.memory_zone():
        for offset in range(0, len(document.text), _CHUNK):
            for token in nlp(document.text[offset : offset + _CHUNK]):
                starts.append(offset + token.idx)
                parts.append(token.pos_)
    # spaCy may split a word of ours, and the last piece is the head: long-TERM, vice-PRESIDENT.
    found = [parts[at - 1] for at in np.searchsorted(starts, document.end - 1, side="right").tolist()]
    classes = np.zeros((len(document), 4), np.uint8)
    classes[np.arange(len(found)), np.array([_COLUMNS.get(part, OTHER) for part in found], np.intp)] = 4
    return Tags(classes, np.array([part == "PROPN" for part in found], bool))


def tagged_classes(document: Document, name: str) -> Ints:
    return tag(document, name).classes


def tagged(document: Document, name: str | None) -> Document:
    """Return the document as the named pipeline reads it."""
    if name is None:
        return document
    found = copy(document)
    found.classes, found.proper = tag(document, name)
    return found
