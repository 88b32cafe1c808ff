"""What belongs to a name although it has no capital: numbers, ordinals, and the words behind an abbreviation."""

import re
from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import covered
from ingest.text.names.evidence import CAPITALS
from ingest.text.names.gazetteer import REGION, TOWN
from ingest.text.names.mentions import CONCEPT, NAME, ORGANISATION, PERSON, PLACE, Span, odds_of
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

_NO_CONTENT = flag.STANDARD | flag.NONWORD | flag.CLITIC
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_DOTTED_ORDINALS = ("nb", "nn", "da", "de", "lb", "fi", "et", "lv", "is", "cs", "sk", "pl", "sl", "hr", "hu", "tr")
_HALF_COMPOUND = re.compile(r"- (?:og|och|und|en) \w")
_MAX_ORDINAL_DIGITS = 2
_MAX_SPELT_OUT = 5
_CONJUNCTIONS = ("and", "og", "och", "the", "'s")


def completed(document: "Document", spans: list[Span], flags: list[int]) -> list[Span]:
    """Return the spans, some of them longer, and a few new ones. `flags` are the document's."""
    found = _Spans(document, spans)
    for at in document.has(flag.NUMBER | flag.UPPER | flag.BODY).nonzero()[0].tolist():
        if flags[at] & flag.NUMBER:
            if at and flags[at - 1] & CAPITALS and not flags[at - 1] & _NO_CONTENT and document.gap.item(at) == SPACE:
                _add_number(found, at)
            if at + 1 < len(flags) and not flags[at + 1] & _NO_CONTENT:
                _add_ordinal(found, at)
        elif flags[at] & flag.BODY and flags[at] & flag.CAPITAL:
            _add_seat(found, at)
        elif at and flags[at] & flag.UPPER and document.gap.item(at) != SPACE:
            _add_spelt_out(found, at)
    for half in _HALF_COMPOUND.finditer(document.text):
        _add_other_half(found, int(document.end.searchsorted(half.start())))
    plain_genitive = document.language.plain_genitive
    for end, name in list(found.ending.items()):
        if end == len(flags) or found.ending.get(end) is not name:
            continue
        if flags[end] & flag.CLITIC:
            _add_possessive(found, name)
        elif plain_genitive and flags[end - 1] & (flag.LOWER | flag.STANDARD):
            _add_noun(found, name)
        elif plain_genitive and document.pair_counts.item(end - 1) > 1:
            _add_owned_noun(found, name)
    return sorted(found.starting.values())


class _Spans:
    """Spans that do not overlap, by where they start and end."""

    def __init__(self, document: "Document", spans: list[Span]) -> None:
        self.document = document
        self.starting = {span.first: span for span in spans}
        self.ending = {span.last: span for span in spans}
        first, last = np.array([*self.starting], np.intp), np.array([*self.ending], np.intp)
        self._taken = bytearray(covered(first, last, len(document) + 1))

    def free(self, first: int, last: int) -> bool:
        return not any(self._taken[first:last])

    def drop(self, span: Span) -> None:
        """Forget a span that a longer one is about to cover."""
        del self.starting[span.first], self.ending[span.last]

    def put(self, span: Span, instead_of: Span | None = None) -> None:
        if instead_of:
            self.drop(instead_of)
        self.starting[span.first] = self.ending[span.last] = span
        self._taken[span.first : span.last] = b"\1" * (span.last - span.first)

    def pair(self, at: int) -> int:
        """Return how often the article has this word and the next together."""
        return int(self.document.pair_counts.item(at))

    def word(self, at: int) -> int:
        return int(self.document.form_counts.item(at))


def _goes_on(document: "Document", at: int) -> bool:
    """Whether a word that is no stopword comes right after this one."""
    joined = at + 1 < len(document) and document.gap.item(at + 1) == SPACE
    return joined and not document.has_at(at + 1, flag.STANDARD | flag.CLITIC)


def _after(document: "Document", at: int) -> str:
    """Return what parts this word from the next."""
    end = document.start.item(at + 1) if at + 1 < len(document) else len(document.text)
    return document.text[document.end.item(at) : end]


def _add_number(found: _Spans, at: int) -> None:
    """ "Channel 4" and "Harald 5.", but not "told Reuters 20 people" or "i Oslo 17. mai"."""
    document, name = found.document, found.ending.get(at)
    number, after = document.written(at, at + 1), _after(document, at)
    dated = document.has_at(at + 1, flag.MONTH)
    if not found.free(at, at + 1) or not number.isdigit() or dated or after.lstrip().startswith(("%", "-", "–", "/")):
        return
    repeated, year = found.pair(at - 1) > 1, _YEAR.fullmatch(number)
    if name is None:
        if repeated and found.free(at - 1, at) and not document.language.capitalises_nouns:
            found.put(Span(at - 1, at + 1, odds_of(NAME)))
        return
    if name.kind == PERSON and not (repeated and found.pair(at - 1) == found.word(at - 1)):
        belongs = repeated and after.startswith(".") and len(number) <= _MAX_ORDINAL_DIGITS
    elif year or name.kind == PLACE:
        belongs = repeated and found.pair(at - 1) == found.word(at - 1)
    else:
        belongs = repeated or not _goes_on(document, at)
    if belongs:
        found.put(name._replace(last=at + 1), name)


def _add_ordinal(found: _Spans, at: int) -> None:
    """ "21st Century Fox", "1. FC Köln" and "2. divisjon", if the article never has them without it."""
    document, name = found.document, found.starting.get(at + 1)
    number, after = document.written(at, at + 1), _after(document, at)
    dotted = after == ". " and len(number) <= _MAX_ORDINAL_DIGITS and document.language.code in _DOTTED_ORDINALS
    if not (dotted or (after == " " and not number.isdigit())) or not found.free(at, at + 1):
        return
    repeated = found.pair(at) > 1
    if name is None:
        if repeated and found.free(at + 1, at + 2) and document.classes.item(at + 1, 0):
            found.put(Span(at, at + 2, odds_of(CONCEPT)))
    elif name.kind != PERSON and not document.known.item(at + 1) & REGION:
        # A number and a full stop may also end a sentence, but not right after an article.
        sure = not dotted or document.has_at(at - 1, flag.NOMINAL)
        if repeated or (sure and found.word(at + 1) == 1):
            found.put(name._replace(first=at), name)


def _add_spelt_out(found: _Spans, at: int) -> None:
    """Mark each "artificial intelligence" and each "AI" of an article that has "artificial intelligence (AI)"."""
    document = found.document
    if not _after(document, at - 1).endswith("(") or not _after(document, at).startswith(")"):
        return
    letters = document.folded(at, at + 1)[0]
    first = at - len(letters)
    if first < 0 or len(letters) > _MAX_SPELT_OUT or not found.free(first, at) or document.gap[first + 1 : at].any():
        return
    if "".join(word[0] for word in document.folded(first, at)) != letters:
        return
    phrases = document.lemma_ngrams(len(letters))[-1]
    for start in (phrases == phrases[first]).nonzero()[0].tolist():
        if found.free(start, start + len(letters)):
            found.put(Span(start, start + len(letters), odds_of(CONCEPT)))
    for start in ((document.word == document.word[at]) & document.has(flag.UPPER)).nonzero()[0].tolist():
        if found.free(start, start + 1):
            found.put(Span(start, start + 1, odds_of(CONCEPT)))


def _add_seat(found: _Spans, at: int) -> None:
    """ "Universitetet i Oslo" and "Democratic Republic of the Congo" are one name each, and not two."""
    document, body = found.document, found.ending.get(at + 1)
    if not document.has_at(at + 1, flag.LINK | flag.TIE) or (body is None and not found.free(at, at + 1)):
        return
    start = at + 2 + (document.has_at(at + 2, flag.TIE) and document.has_at(at + 2, flag.LOWER))
    seat = found.starting.get(start)
    if seat is None or seat.kind == PERSON or not found.free(at + 1, start) or document.gap[at + 1 : start + 1].any():
        return
    # A whole name may stand beside a place that is no part of it: "Norsk Folkemuseum i Oslo".
    alone = body is None or body.first == at or not document.language.plain_genitive
    if alone and document.folded(at + 1, at + 2)[0] not in _CONJUNCTIONS:
        found.drop(seat)
        kind = PLACE if body and body.kind == PLACE else ORGANISATION
        found.put(Span(body.first if body else at, seat.last, odds_of(kind)), body)


def _add_other_half(found: _Spans, at: int) -> None:
    """ "Helse- og omsorgsdepartementet", "barne- og ungdomsarbeid": the first half is nothing without the second."""
    document = found.document
    if at + 2 >= len(document) or document.has_at(at, flag.NONWORD | flag.STANDARD) or _after(document, at) != "- ":
        return
    left, right = found.ending.get(at + 1), found.starting.get(at + 2)
    if not found.free(at + bool(left), at + 3 - bool(right)) or document.has_at(at + 2, flag.STANDARD | flag.NONWORD):
        return
    capital = (
        document.has_at(at, flag.CAPITAL) and document.telling.item(at) and not document.language.capitalises_nouns
    )
    if right:
        found.drop(right)
    kind = ORGANISATION if left or right or capital else CONCEPT
    found.put(Span(left.first if left else at, right.last if right else at + 3, odds_of(kind)), left)


def _add_noun(found: _Spans, name: Span) -> None:
    """A name does not end in an adjective or an article that has its noun still to come: "Den europeiske unionen"."""
    document, end = found.document, name.last
    opened = document.has_at(end - 1, flag.STANDARD) or document.classes.item(end - 1, 1) > 2
    while opened and _goes_on(document, end - 1) and found.free(end, end + 1):
        noun, adjective, _, _ = document.classes[end].tolist()
        end += 1
        if noun > adjective:
            found.put(name._replace(last=end), name)
        opened = noun <= adjective > 0


def _add_possessive(found: _Spans, name: Span) -> None:
    """ "McDonald's" never stands without its 's, and here it owns nothing."""
    document, last = found.document, name.last - 1
    if document.language.code != "en" or name.kind == PERSON or document.known.item(last) & (TOWN | REGION):
        return
    owned = found.starting.get(name.last + 1)
    if (
        owned
        and owned.last == owned.first + 1
        and document.has_at(owned.first, flag.BODY)
        and _goes_on(document, name.last)
        and found.free(name.last, owned.first)
    ):
        found.drop(owned)  # "Supreme People's Court"
        found.put(Span(name.first, owned.last, odds_of(ORGANISATION)), name)
    elif found.pair(last) == found.word(last) and not _goes_on(document, name.last) and _after(document, last) == "":
        _extend_all(found, last)


def _add_owned_noun(found: _Spans, name: Span) -> None:
    """ "St. Olavs hospital": a genitive that the article repeats, and always with the same noun."""
    document, last = found.document, name.last - 1
    genitive = document.text[document.end.item(last) - 1] == "s" and not document.known.item(last) & REGION
    noun = document.classes.item(name.last, 0) > 2 and _goes_on(document, last)
    if genitive and noun and found.pair(last) == found.word(last):
        _extend_all(found, last)


def _extend_all(found: _Spans, at: int) -> None:
    """Add the next word to each name that ends in the word at `at`."""
    word = found.document.word
    for end in ((word == word[at]).nonzero()[0] + 1).tolist():
        if (name := found.ending.get(end)) and found.free(end, end + 1):
            found.put(Span(name.first, end + 1, odds_of(ORGANISATION)), name)
