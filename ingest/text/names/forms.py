"""Which mentions are forms of one name: its genitive, a surname or a first name alone, an abbreviation."""

from collections import defaultdict
from operator import add
from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.names import genitives
from ingest.text.names.gazetteer import LISTS, REGION, SURE_GUESS, TOWN, gazetteer
from ingest.text.names.mentions import CONCEPT, ORGANISATION, PERSON, PLACE, Names, Span
from ingest.text.names.printing import printed

if TYPE_CHECKING:
    from ingest.text.document import Document

Words = tuple[str, ...]
_SURE_PLACE = 4.0
"""By this many log-odds a mention, "Washington" is the place even if the article has a Denzel Washington."""
_SHORTEST_GENITIVE = 3
_ABBREVIATION_LETTERS = range(2, 8)
_MAX_RIVALS = 8
"""A short form is compared with so many full ones, which bounds the work on a long list of names."""


class _Form:
    """The mentions that are spelt alike, but for case and genitive."""

    __slots__ = ("fuller", "kind", "mentions", "odds", "words")

    def __init__(self, words: Words, mentions: list[int], odds: list[float]) -> None:
        self.words, self.mentions, self.odds = words, mentions, odds
        self.kind = odds.index(max(odds))
        self.fuller: _Form | None = None

    def absorb(self, other: "_Form") -> None:
        self.mentions += other.mentions
        self.odds = list(map(add, self.odds, other.odds))
        # A full name shows that it is a person's or a firm's better than all the uses of its short form do.
        if len(self.words) == 1 or self.kind not in (PERSON, ORGANISATION, CONCEPT):
            self.kind = self.odds.index(max(self.odds))


def link(document: "Document", spans: list[Span]) -> Names:
    return _Linker(document, spans).names()


class _Linker:
    def __init__(self, document: "Document", spans: list[Span]) -> None:
        self._document, self._spans = document, spans
        self._first = np.array([span.first for span in spans], np.intp)
        self._last = np.array([span.last for span in spans], np.intp)
        bounds = map(slice, document.start[self._first].tolist(), document.end[self._last - 1].tolist())
        self._written = list(map(document.text.__getitem__, bounds))
        self._telling = document.telling[self._last - 1].tolist()
        self._forms = self._spelt_alike()
        self._in_genitive: set[int] = set()

    def names(self) -> Names:
        if self._document.language.code in genitives.LANGUAGES:
            self._join_genitives()
        self._link_short_forms()
        self._link_abbreviations()
        forms = self._forms.values()
        subjects = [form for form in forms if form.fuller is None]
        fullest = [form.mentions[0] if len(form.mentions) == 1 else self._best_mention(form) for form in subjects]
        for form in forms:
            if whole := form.fuller:
                while whole.fuller:
                    whole = whole.fuller
                whole.absorb(form)
        subject = [0] * len(self._spans)
        for number, form in enumerate(subjects):
            for mention in form.mentions:
                subject[mention] = number
        language = self._document.language
        shown = [printed(language, self._written[at], at in self._in_genitive, self._telling[at]) for at in fullest]
        kinds = np.array([form.kind for form in subjects], np.intp)
        return Names(self._first, self._last, np.array(subject, np.intp), np.array(fullest, np.intp), kinds, shown)

    def _spelt_alike(self) -> dict[Words, _Form]:
        language, spans = self._document.language, self._spans
        mentions: dict[Words, list[int]] = defaultdict(list)
        for mention, words in enumerate(map(language.name_words.__getitem__, self._written)):
            if spans[mention].odds[CONCEPT] > 0:
                words = (*words[:-1], language.forms.noun(words[-1]))
            mentions[words].append(mention)
        return {words: _Form(words, found, self._odds(found)) for words, found in mentions.items()}

    def _odds(self, mentions: list[int]) -> list[float]:
        if len(mentions) == 1:
            return self._spans[mentions[0]].odds
        return list(map(sum, zip(*[self._spans[mention].odds for mention in mentions], strict=True)))

    def _join_genitives(self) -> None:
        """File "Norges" under "Norge", whether or not the article has that."""
        forms = self._forms
        seen = {word for words in forms for word in words}
        for words in [words for words in forms if words[-1][-1:] == "s" and len(words[-1]) >= _SHORTEST_GENITIVE]:
            form, bare = forms[words], words[-1][:-1].removesuffix(":")
            ends = [self._spans[mention].last for mention in form.mentions]
            if form.kind != CONCEPT and genitives.is_genitive(self._document, words[-1], bare, ends, bare in seen):
                del forms[words]
                self._in_genitive.update(form.mentions)
                form.words = (*words[:-1], bare)
                if (plain := forms.setdefault(form.words, form)) is not form:
                    plain.absorb(form)

    def _link_short_forms(self) -> None:
        by_word: dict[str, list[_Form]] = defaultdict(list)
        for words, form in self._forms.items():
            if len(words) > 1:
                by_word[words[-1]].append(form)
                by_word[words[0]].append(form)
        for words, form in self._forms.items():
            rivals = by_word.get(words[0], [])
            if len(words) > 1:
                closing = by_word[words[-1]]
                if len(rivals) == len(closing) == 1:  # Only itself.
                    continue
                rivals = [rival for rival in (*rivals[:_MAX_RIVALS], *closing[:_MAX_RIVALS]) if rival is not form]
            if rivals and (fuller := [rival for rival in rivals[:_MAX_RIVALS] if self._shortens(form, rival)]):
                # A surname before a first name, and then the one whom the article names most, or first.
                form.fuller = max(fuller, key=lambda rival: (rival.words[-1] == words[-1], len(rival.mentions)))

    def _shortens(self, short: _Form, full: _Form) -> bool:
        size = len(short.words)
        sure_place = short.odds[PLACE] - short.odds[PERSON] > _SURE_PLACE * len(short.mentions)
        if len(full.words) <= size or CONCEPT in (short.kind, full.kind):
            return False
        closes = full.words[-size:] == short.words
        if full.kind == PERSON:  # "Trump", "Donald" and "Donald Trump" for "Donald J. Trump"
            remaining = iter(full.words)
            within = all(word in remaining for word in short.words)
            return within and not sure_place and (closes or short.kind != PLACE)
        if self._document.known.item(self._spans[short.mentions[0]].first) & (TOWN | REGION) and short.kind == PLACE:
            return False
        suffixes = self._document.language.suffixes
        if full.words[:size] == short.words:  # "Apple" for "Apple Inc"
            return suffixes.issuperset(full.words[size:])
        if closes and suffixes.issuperset(full.words[:-size]):  # "Everton" for "FC Everton"
            return True
        return closes and size == 1 and self._stands_for(short, full)

    def _stands_for(self, short: _Form, full: _Form) -> bool:
        """ "The Jets" are the New York Jets that the article has introduced, but "Labour" is not Scottish Labour."""
        document = self._document
        word, last = self._spans[short.mentions[0]].first, self._spans[full.mentions[0]].last
        if document.has_at(last - 2, flag.STANDARD | flag.CLITIC | flag.GENITIVE):  # "Friends of Leo"
            return False
        running = (mention for mention in short.mentions if document.section.item(self._spans[mention].first))
        introduced = min(full.mentions) < next(running, len(self._spans))
        everyday = document.has_at(word, flag.EVERYDAY) and not document.known.item(word) & SURE_GUESS
        return introduced and (everyday or short.kind == PERSON)

    def _link_abbreviations(self) -> None:
        """ "WHO" by its initials, and "Frp" because it stands in brackets after "Fremskrittspartiet"."""
        if "(" in self._document.text:
            self._link_bracketed()
        short = [
            form
            for words, form in self._forms.items()
            if len(words) == 1 and self._written[form.mentions[-1]].replace(".", "")[:2].isupper()
        ]
        initials: dict[str, _Form] = {}
        for form in self._forms.values() if short else ():
            if len(form.words) > 1 and form.kind != PERSON:
                firsts = [word[0] for word in self._written[form.mentions[0]].split()]
                initials.setdefault("".join(filter(str.isupper, firsts)).lower(), form)
                initials.setdefault("".join(firsts).lower(), form)
        for form in short:
            letters = self._letters(form)
            if len(letters) in _ABBREVIATION_LETTERS and (full := initials.get(letters)):
                _abbreviate(form, full)

    def _link_bracketed(self) -> None:
        """Of two names with a bracket between them, the longer must have the letters of the other, in order."""
        document = self._document
        neighbours = (self._last[:-1] == self._first[1:]).nonzero()[0]
        starts = document.start[self._first[neighbours + 1]].tolist()
        lefts = [
            left for left, start in zip(neighbours.tolist(), starts, strict=True) if document.text[start - 1] == "("
        ]
        owners = {mention: form for form in self._forms.values() for mention in form.mentions} if lefts else {}
        for left in lefts:
            short, full = sorted((left, left + 1), key=lambda mention: len(self._written[mention]))
            letters, name = self._letters(owners[short]), self._written[full].lower()
            if len(letters) in _ABBREVIATION_LETTERS and len(name) > 2 * len(letters) and owners[full].kind != PERSON:
                remaining = iter(name)
                if name[0] == letters[0] and all(letter in remaining for letter in letters):
                    _abbreviate(owners[short], owners[full])

    def _letters(self, form: _Form) -> str:
        mention = form.mentions[0]
        letters = self._written[mention].replace(".", "").lower()
        return letters[:-1].removesuffix(":") if mention in self._in_genitive else letters

    def _best_mention(self, form: _Form) -> int:
        """Prefer a mention in mid-sentence, whose capitals are its own, and of inflected forms the plainest."""
        written, telling = self._written, self._telling
        mentions = [mention for mention in form.mentions if mention not in self._in_genitive] or form.mentions
        if self._document.language.forms:
            for mention in mentions:
                if telling[mention]:
                    return mention
            return next((mention for mention in reversed(mentions) if not written[mention].isupper()), mentions[0])
        known = gazetteer().get

        def merit(mention: int) -> tuple[bool, bool, int, bool]:
            name = written[mention]
            listed = known(name.split()[0].lower(), 0) & LISTS > 0
            return not name.isupper(), listed, -len(name), telling[mention]

        return max(mentions, key=merit)


def _abbreviate(short: _Form, full: _Form) -> None:
    """Link the two, unless that would close a circle: "BBC" may be the short form of "BBC Company" already."""
    whole: _Form | None = full
    while whole and whole is not short:
        whole = whole.fuller
    if whole is None and short.fuller is None:
        short.fuller = full
