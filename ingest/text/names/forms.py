"""Which mentions are forms of one name: its genitive, a surname or a first name alone, an abbreviation."""

from collections import defaultdict
from operator import add
from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.names.gazetteer import GIVEN_NAME, LISTS, REGION, TOWN, gazetteer
from ingest.text.names.mentions import CONCEPT, ORGANISATION, PERSON, PLACE, Names, Span
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

Words = tuple[str, ...]
_GENITIVE_S = ("nb", "nn", "da", "sv", "de", "nl", "lb")
_SURE_PLACE = 4.0
"""By this many log-odds a mention, "Washington" is the place even if the article has a Denzel Washington."""
_MAX_ABBREVIATION = 7
_MIN_INITIALS = 2
_MAX_RIVALS = 8
"""A short form is compared with so many full ones, which bounds the work on a long list of names."""
_LONGEST_ACRONYM = 4


class _Form:
    """The mentions that are spelt alike, but for case."""

    __slots__ = ("base", "fuller", "mentions", "odds", "words")

    def __init__(self, words: Words, mention: int, odds: tuple[float, ...]) -> None:
        self.words, self.mentions, self.odds = words, [mention], odds
        self.fuller: _Form | None = None
        self.base: list[int] = []
        """Those of the mentions that are no genitives."""

    @property
    def kind(self) -> int:
        return self.odds.index(max(self.odds))

    def absorb(self, mentions: list[int], odds: tuple[float, ...]) -> None:
        self.mentions += mentions
        self.odds = tuple(map(add, self.odds, odds))


def link(document: "Document", spans: list[Span]) -> Names:
    first = np.array([span.first for span in spans], np.intp)
    last = np.array([span.last for span in spans], np.intp)
    text = document.text
    written = [text[a:b] for a, b in zip(document.start[first].tolist(), document.end[last - 1].tolist(), strict=True)]
    forms = _without_genitives(document, spans, _forms(document, spans, written))
    _link_short_forms(document, forms)
    _link_abbreviations(document, spans, written, forms)

    subjects = [form for form in forms.values() if form.fuller is None]
    telling = document.telling[last - 1].tolist()
    fullest = [_best_mention(document, form, written, telling) for form in subjects]
    printed = [_printed(document, written[at], not form.base) for at, form in zip(fullest, subjects, strict=True)]
    kinds = {id(form): form.kind for form in subjects}
    for form in forms.values():
        if whole := form.fuller:
            while whole.fuller:
                whole = whole.fuller
            whole.absorb(form.mentions, form.odds)
    subject = [0] * len(spans)
    for number, form in enumerate(subjects):
        for mention in form.mentions:
            subject[mention] = number
    kind = [CONCEPT if kinds[id(form)] == CONCEPT else form.kind for form in subjects]
    return Names(first, last, np.array(subject, np.intp), np.array(fullest, np.intp), np.array(kind, np.intp), printed)


def _forms(document: "Document", spans: list[Span], written: list[str]) -> dict[Words, _Form]:
    forms: dict[Words, _Form] = {}
    name_words = document.language.name_words
    for mention, (span, name) in enumerate(zip(spans, written, strict=True)):
        words = name_words[name]
        if span.odds[CONCEPT] > 0:
            words = (*words[:-1], document.language.forms.noun(words[-1]))
        if form := forms.get(words):
            form.absorb([mention], span.odds)
        else:
            forms[words] = _Form(words, mention, span.odds)
    return forms


def _without_genitives(document: "Document", spans: list[Span], forms: dict[Words, _Form]) -> dict[Words, _Form]:
    """File "Norges" under "Norge", whether or not the article has that."""
    for form in forms.values():
        form.base = form.mentions.copy()
    if document.language.code not in _GENITIVE_S:
        return forms
    seen = {word for words in forms for word in words}
    for words, form in list(forms.items()):
        if not words[-1].endswith("s") or len(words[-1]) < 3:
            continue
        bare = words[-1][:-1].removesuffix(":")
        if _is_genitive(document, words[-1], bare, [spans[mention].last for mention in form.mentions], bare in seen):
            del forms[words]
            form.words, form.base = (*words[:-1], bare), []
            if plain := forms.get(form.words):
                plain.absorb(form.mentions, form.odds)
            else:
                forms[form.words] = form
    return forms


def _is_genitive(document: "Document", word: str, bare: str, ends: list[int], has_bare: bool) -> bool:
    """Say whether the s of a name's last word is a genitive's. `ends` are the ends of its mentions."""
    written = document.written(ends[0] - 1, ends[0])
    if written[-1] != "s":
        return False
    if written[:-1].isupper() or ":" in word or not bare[-1].isalpha():  # NRKs, EU:s
        return True
    listed, bare_listed = gazetteer().get(word, 0) & LISTS, gazetteer().get(bare, 0) & LISTS
    if has_bare:
        return not listed & bare_listed & GIVEN_NAME or all(_owns(document, end) for end in ends)  # Andreas, Andrea
    level = document.language.frequencies.level
    if not all(_owns(document, end) for end in ends) or (listed and level(word) >= level(bare)):
        return False
    if listed & GIVEN_NAME:
        return False
    return level(bare) > level(word) or bool(bare_listed) or word.endswith(("ens", "ets", "sons", "bergs", "stads"))


def _owns(document: "Document", end: int) -> bool:
    """Whether a noun, an adjective or a name comes next, as after a genitive. German has it after a noun too."""
    if document.language.capitalises_nouns and document.known.item(end - 1) & REGION:
        return True
    if end == len(document):
        return False
    if document.gap.item(end) != SPACE:
        return bool(document.quoted.item(end)) and document.text[document.end.item(end - 1)] == " "
    noun, adjective, verb, other = document.classes[end].tolist()
    if document.has_at(end, flag.CAPITAL | flag.DIGIT):
        return True
    return not document.has_at(end, flag.NOMINAL | flag.VERBAL | flag.TIE) and noun + adjective >= max(verb, other)


def _link_short_forms(document: "Document", forms: dict[Words, _Form]) -> None:
    """ "Trump" and "Donald J. Trump"; "Apple" and "Apple Inc"."""
    by_word: dict[str, list[_Form]] = defaultdict(list)
    for words, form in forms.items():
        if len(words) > 1:
            by_word[words[-1]].append(form)
            by_word[words[0]].append(form)
    for words, form in forms.items():
        rivals = by_word.get(words[-1], []) + (by_word.get(words[0], []) if len(words) > 1 else [])
        fuller = [rival for rival in rivals[:_MAX_RIVALS] if _shortens(document, form, rival)]
        if fuller:
            # A surname before a first name, and then the one whom the article names most, or first.
            form.fuller = max(fuller, key=lambda rival: (rival.words[-1] == words[-1], len(rival.mentions)))


def _shortens(document: "Document", short: _Form, full: _Form) -> bool:
    size = len(short.words)
    if len(full.words) <= size:
        return False
    if full.kind == PERSON or (
        short.kind == PERSON
        and size == 1
        and full.words[-1] == short.words[0]
        and full.kind != ORGANISATION
        and len(short.mentions) > len(full.mentions)
    ):
        if short.odds[PLACE] - short.odds[PERSON] > _SURE_PLACE * len(short.mentions):
            return False
        remaining = iter(full.words)
        return all(word in remaining for word in short.words) and (
            size > 1 or short.kind == PERSON or full.words[-1] == short.words[0]
        )
    if full.kind != ORGANISATION or short.kind in (PLACE, CONCEPT):
        return False
    return full.words[:size] == short.words and document.language.suffixes.issuperset(full.words[size:])


def _link_abbreviations(document: "Document", spans: list[Span], written: list[str], forms: dict[Words, _Form]) -> None:
    """ "WHO" by its initials, and "Frp" because it stands in brackets after "Fremskrittspartiet"."""
    owners = {mention: form for form in forms.values() for mention in form.mentions}
    initials: dict[str, _Form] = {}
    for form in forms.values():
        if len(form.words) > 1 and form.kind != PERSON:
            firsts = [word[0] for word in written[form.mentions[0]].split()]
            initials.setdefault("".join(filter(str.isupper, firsts)).lower(), form)
            initials.setdefault("".join(firsts).lower(), form)
    for words, form in forms.items():
        if form.fuller or len(words) > 1 or not _MIN_INITIALS <= len(words[0]) <= _MAX_ABBREVIATION:
            continue
        letters = written[form.mentions[0]].replace(".", "").lower() if form.base else words[0]
        full = _bracketed(document, spans, written, owners, form, letters)
        if full is None and (written[form.mentions[-1]][:2].isupper() or len(letters) > 3):
            full = initials.get(letters)
        if full and full.fuller is not form and (full.fuller is None or len(full.fuller.words) > 1):
            form.fuller = full


def _bracketed(
    document: "Document", spans: list[Span], written: list[str], owners: dict[int, _Form], short: _Form, letters: str
) -> _Form | None:
    """Return the name that stands with a bracket between it and the short form, and has its letters in order."""
    for mention in short.mentions:
        for left in (mention - 1, mention):
            if not 0 <= left < len(spans) - 1 or spans[left].last != spans[left + 1].first:
                continue
            between = document.text[document.end.item(spans[left].last - 1) : document.start.item(spans[left].last)]
            other = left if left != mention else left + 1
            name = written[other].lower()
            if between.strip() == "(" and owners[other].kind != PERSON and len(name) > 2 * len(letters):
                remaining = iter(name)
                if name[0] == letters[0] and all(letter in remaining for letter in letters):
                    return owners[other]
    return None


def _best_mention(document: "Document", form: _Form, written: list[str], telling: list[bool]) -> int:
    """Prefer a mention in mid-sentence, whose capitals are its own, and of inflected forms the plainest."""
    mentions = form.base or form.mentions
    if len(mentions) == 1:
        return mentions[0]
    if document.language.forms:
        return next(filter(telling.__getitem__, mentions), mentions[-1])
    known = gazetteer().get
    return max(mentions, key=lambda at: (known(written[at].lower(), 0) & LISTS > 0, -len(written[at]), telling[at]))


def _printed(document: "Document", written: str, genitive: bool) -> str:
    name = " ".join(written.split())
    if genitive:
        name = name[:-1].removesuffix(":")
    if name.isupper() and len(name) > _LONGEST_ACRONYM and gazetteer().get(name.lower(), 0) & (TOWN | REGION):
        return name.title()  # A dateline.
    return name
