"""A document's mentions grouped into forms, and the forms into subjects."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, Floats, Ints
from ingest.text.names import genitives
from ingest.text.names.gazetteer import LISTS
from ingest.text.names.mentions import CONCEPT, NAME, PLACE, Names
from ingest.text.names.printing import Printed
from ingest.text.names.spans import positions
from ingest.text.names.spelling import spellings

if TYPE_CHECKING:
    from ingest.text.document import Document

Form = int
"""An article's mentions that are spelt alike, but for case and genitive, go by the number of the first of them."""


class Forms:
    """All lists and arrays are by mention. What is said of a form stands at its first mention."""

    def __init__(self, document: Document, first: Ints, last: Ints, odds: Floats) -> None:
        self.document, self.first, self.last = document, first, last
        text, bounds = document.text, zip(document.start[first].tolist(), document.end[last - 1].tolist(), strict=True)
        self.written = [text[start:end] for start, end in bounds]
        self.spelt = spelt = spellings(document.language, self.written)
        concept = odds[:, CONCEPT] > 0
        for mention in positions(concept):
            opening, space, noun = spelt[mention].rpartition(" ")
            spelt[mention] = opening + space + document.language.forms.noun(noun)

        self.in_genitive: Bools = np.zeros(len(first), bool)
        self.by_article: list[dict[str, Form]] = []
        """For each article, its forms by their spelling."""
        form_of: list[Form] = []
        for start, end in pairwise(first.searchsorted(document.bounds).tolist()):
            for mention in genitives.take_off(document, spelt, range(start, end), last, concept):
                self.in_genitive[mention] = True
            self.by_article.append({})
            form_of += map(self.by_article[-1].setdefault, spelt[start:end], range(start, end), strict=True)
        self.form_of: Ints = np.array(form_of, np.intp)
        self.count: Ints = np.bincount(self.form_of, minlength=len(first))
        self.odds = _sums(odds, self.form_of)
        self.kind: list[int] = self.odds.argmax(axis=1).tolist()
        self.fuller: dict[Form, Form] = {}
        """From a short form or an abbreviation to what it stands for."""

    def fullest(self, form: Form) -> Form:
        while form in self.fuller:
            form = self.fuller[form]
        return form

    def names(self) -> Names:
        """Make a subject of each form that has no fuller one."""
        mentions = np.arange(len(self.first))
        whole = mentions.copy()
        whole[list(self.fuller)] = list(map(self.fullest, self.fuller))
        is_subject = (whole == mentions) & (self.form_of == mentions)
        subjects = is_subject.nonzero()[0]
        kind = self.odds[subjects].argmax(axis=1)
        # A full name shows that it is a person's or a firm's better than all the uses of its short form do.
        open_question = (self.last[subjects] - self.first[subjects] == 1) | (kind == PLACE) | (kind == NAME)
        kind = np.where(open_question, _sums(self.odds, whole)[subjects].argmax(axis=1), kind)
        shown = self._best_mentions()[subjects]
        written = list(map(self.written.__getitem__, shown.tolist()))
        telling = self.document.telling[self.last[shown] - 1]
        printed = Printed(self.document.language, written, self.in_genitive[shown], telling)
        subject = (is_subject.cumsum() - 1)[whole[self.form_of]]
        spelt = list(map(self.spelt.__getitem__, subjects.tolist()))
        return Names(self.first, self.last, subject, shown, kind, printed, spelt)

    def _best_mentions(self) -> Ints:
        """Prefer a mention in mid-sentence, whose capitals are its own, and of inflected forms the plainest."""
        document, first, closing = self.document, self.first, self.last - 1
        shouted = document.flags[first] & document.flags[closing] & flag.UPPER > 0
        untelling = ~document.telling[closing]
        faults: list[Bools | Ints]
        if document.language.forms:
            faults = [untelling, untelling & shouted, untelling & (document.section[first] == 0)]
        else:
            length = document.end[closing] - document.start[first]
            faults = [shouted, document.known[first] & LISTS == 0, length, untelling]
        order = np.lexsort([*reversed(faults), self.in_genitive, self.form_of])
        best: Ints = order.take(self.count.cumsum() - self.count, mode="clip")
        return best


def _sums(odds: Floats, rows: Ints) -> Floats:
    """Add each row of odds into the one that `rows` names."""
    return np.array([np.bincount(rows, column, len(odds)) for column in odds.T], float).T
