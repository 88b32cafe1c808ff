"""A name that stands for a longer one: a surname or a first name alone, a firm without its suffix."""

from collections import defaultdict

import numpy as np

from ingest.text import language as flag
from ingest.text.names.forms import Form, Forms
from ingest.text.names.gazetteer import REGION, SURE_GUESS, TOWN
from ingest.text.names.mentions import CONCEPT, ORGANISATION, PERSON, PLACE
from ingest.text.names.spans import SMALL

_SURE_PLACE = 4.0
"""By this many log-odds a mention, "Washington" is the place even if the article has a Denzel Washington."""
_MAX_RIVALS = 8
"""A short form is compared with so many full ones, which bounds the work on a long list of names."""


def link_short_forms(forms: Forms) -> None:
    linker = _Linker(forms)
    for by_spelling in forms.by_article:
        linker.link(by_spelling)


class _Linker:
    def __init__(self, forms: Forms) -> None:
        self._forms, self._document = forms, forms.document
        self._words: dict[Form, list[str]] = {}
        """Of the article's forms that have several."""
        self._sure_place = forms.odds[:, PLACE] - forms.odds[:, PERSON] > _SURE_PLACE * forms.count
        running = self._document.section[forms.first].nonzero()[0]
        self._first_running = np.full(len(forms.first), len(forms.first))
        """Each form's first mention outside the title."""
        np.minimum.at(self._first_running, forms.form_of[running], running)

    def link(self, by_spelling: dict[str, Form]) -> None:
        self._words = {form: name.split() for name, form in by_spelling.items() if " " in name}
        by_end: dict[str, list[Form]] = defaultdict(list)
        for form, words in self._words.items():
            by_end[words[-1]].append(form)
            by_end[words[0]].append(form)
        for word in by_end.keys() & by_spelling.keys():
            self._link(by_spelling[word], [word], by_end[word])
        for form, words in self._words.items():
            opening, closing = by_end[words[0]], by_end[words[-1]]
            if len(opening) > 1 or len(closing) > 1:
                rivals = (*opening[:_MAX_RIVALS], *closing[:_MAX_RIVALS])
                if longer := [rival for rival in rivals if len(self._words[rival]) > len(words)]:
                    self._link(form, words, longer)

    def _link(self, short: Form, words: list[str], rivals: list[Form]) -> None:
        fuller = [rival for rival in rivals[:_MAX_RIVALS] if self._shortens(short, words, rival)]
        if len(fuller) > 1:
            # A surname before a first name, and then the one whom the article names most, or first.
            fuller.sort(key=lambda rival: (self._words[rival][-1] != words[-1], -self._forms.count.item(rival)))
        if fuller:
            self._forms.fuller[short] = fuller[0]

    def _shortens(self, short: Form, words: list[str], full: Form) -> bool:
        size, full_words = len(words), self._words[full]
        kind, full_kind = self._forms.kind[short], self._forms.kind[full]
        if CONCEPT in (kind, full_kind):
            return False
        known = self._document.known.item(self._forms.first.item(short))
        closes = full_words[-size:] == words
        if full_kind == PERSON:  # "Trump", "Donald" and "Donald Trump" for "Donald J. Trump"
            if closes:
                return not self._sure_place.item(short)
            remaining = iter(full_words)
            place = self._sure_place.item(short) or (kind == PLACE and (known or size > 1))
            return not place and all(word in remaining for word in words)
        if kind == PLACE and known & (TOWN | REGION):
            return False
        suffixes = self._document.language.suffixes
        if full_words[:size] == words:  # "Apple" for "Apple Inc"
            return suffixes.issuperset(full_words[size:])
        if closes and suffixes.issuperset(full_words[:-size]):  # "Everton" for "FC Everton"
            return True
        return closes and size == 1 and self._stands_for(short, full)

    def _stands_for(self, short: Form, full: Form) -> bool:
        """ "The Jets" are the New York Jets that the article has introduced, but "Labour" is not Scottish Labour."""
        document, word = self._document, self._forms.first.item(short)
        if document.has_at(self._forms.last.item(full) - 2, SMALL | flag.GENITIVE):  # "Friends of Leo"
            return False
        everyday = document.has_at(word, flag.EVERYDAY) and not document.known.item(word) & SURE_GUESS
        team = self._forms.kind[full] == ORGANISATION and self._forms.spelt[short].endswith("s")
        return full < self._first_running.item(short) and (everyday or team or self._forms.kind[short] == PERSON)
