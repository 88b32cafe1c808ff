"""What belongs to a name although it has no capital: numbers, ordinals, and the words behind an abbreviation."""

import re
from typing import TYPE_CHECKING

from ingest.text import language as flag
from ingest.text.names.evidence import CAPITALS
from ingest.text.names.gazetteer import REGION, TOWN
from ingest.text.names.joining import join_neighbours
from ingest.text.names.mentions import CONCEPT, NAME, ORGANISATION, PERSON, PLACE, Span, odds_of
from ingest.text.names.spans import Spans
from ingest.text.patterns import SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

_NO_CONTENT = flag.STANDARD | flag.NONWORD | flag.CLITIC
_BODY = flag.BODY | flag.CAPITAL
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_DOTTED_ORDINALS = ("nb", "nn", "da", "de", "lb", "fi", "et", "lv", "is", "cs", "sk", "pl", "sl", "hr", "hu", "tr")
_HALF_COMPOUND = re.compile(r"- (?:og|och|und|en) \w")
_MAX_ORDINAL_DIGITS = 2
_MAX_COMPARED = 8
_MAX_SPELT_OUT = 9


def completed(document: "Document", spans: list[Span], flags: list[int]) -> list[Span]:
    """Return the spans, some of them longer, and a few new ones. `flags` are the document's."""
    found = Spans(document, spans)
    for at in (document.flags & _BODY == _BODY).nonzero()[0].tolist():
        # Alone it is no name, but it may be a part of one.
        if found.free(at, at + 1) and not document.language.capitalises_nouns:
            found.put(Span(at, at + 1, odds_of(ORGANISATION)))
    join_neighbours(found, flags)
    for at in document.has(flag.NUMBER | flag.UPPER).nonzero()[0].tolist():
        if flags[at] & flag.NUMBER:
            if at and flags[at - 1] & CAPITALS and not flags[at - 1] & _NO_CONTENT and document.gap.item(at) == SPACE:
                _add_number(found, at)
            if at + 1 < len(flags) and not flags[at + 1] & _NO_CONTENT:
                _add_ordinal(found, at)
        elif at and flags[at] & flag.UPPER and document.gap.item(at) != SPACE:
            _add_spelt_out(found, at)
    for half in _HALF_COMPOUND.finditer(document.text):
        _add_other_half(found, int(document.end.searchsorted(half.start())))
    plain_genitive = document.language.plain_genitive
    for end, name in list(found.ending.items()):
        if end == len(flags) or found.ending.get(end) is not name:
            continue
        if flags[end] & flag.CAPITAL:
            _add_rest(found, name)
        elif flags[end] & flag.CLITIC:
            _add_possessive(found, name)
        elif plain_genitive and flags[end - 1] & (flag.LOWER | flag.STANDARD):
            _add_noun(found, name)
        elif plain_genitive and document.text[document.end.item(end - 1) - 1] == "s":
            _add_owned_noun(found, name)
    return sorted(found.starting.values())


def _add_number(found: Spans, at: int) -> None:
    """ "Channel 4" and "Harald 5.", but not "told Reuters 20 people" or "i Oslo 17. mai"."""
    document, name = found.document, found.ending.get(at)
    number, after = document.written(at, at + 1), found.after(at)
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
        belongs = repeated or not found.goes_on(at)
    if belongs:
        found.put(name._replace(last=at + 1), name)


def _add_ordinal(found: Spans, at: int) -> None:
    """ "21st Century Fox", "1. FC Köln" and "2. divisjon", if the article never has them without it."""
    document, name = found.document, found.starting.get(at + 1)
    number, after = document.written(at, at + 1), found.after(at)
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
            rest = found.starting.get(name.last) if found.goes_on(name.last - 1) else None
            found.cover(name._replace(first=at, last=rest.last if rest and rest.last == rest.first + 1 else name.last))


def _add_spelt_out(found: Spans, at: int) -> None:
    """Mark each "artificial intelligence" and each "AI" of an article that has "artificial intelligence (AI)"."""
    document = found.document
    if not found.after(at - 1).endswith("(") or not found.after(at).startswith(")"):
        return
    first = _spelt_from(document, at)
    name = found.ending.get(at)
    if first is None or (name and name.first <= first):
        return
    own_capital = document.has_at(first, flag.CAPITAL) and (document.telling.item(first) or first in found.starting)
    odds = odds_of(ORGANISATION if own_capital and not document.language.capitalises_nouns else CONCEPT)
    phrases = document.lemma_ngrams(at - first)[-1]
    for start in (phrases == phrases[first]).nonzero()[0].tolist():
        found.cover(Span(start, start + at - first, odds))
    for start in ((document.word == document.word[at]) & document.has(flag.UPPER)).nonzero()[0].tolist():
        if found.free(start, start + 1):
            found.put(Span(start, start + 1, odds))


def _spelt_from(document: "Document", abbreviation: int) -> int | None:
    """Return where the words start whose initials are the abbreviation after them. Small words may give none."""
    letters = list(document.folded(abbreviation, abbreviation + 1)[0])
    for at in reversed(range(max(0, abbreviation - _MAX_SPELT_OUT), abbreviation)):
        small = document.has_at(at, flag.STANDARD | flag.CLITIC)
        if document.folded(at, at + 1)[0][:1] == letters[-1] and not (
            small and (len(letters) == 1 or at + 1 == abbreviation)
        ):
            letters.pop()
        elif not small or at + 1 == abbreviation:
            break
        if not letters:
            return at
        if document.gap.item(at) != SPACE:
            break
    return None


def _add_other_half(found: Spans, at: int) -> None:
    """ "Helse- og omsorgsdepartementet", "barne- og ungdomsarbeid": the first half is nothing without the second."""
    document = found.document
    if at + 2 >= len(document) or document.has_at(at, flag.NONWORD | flag.STANDARD) or found.after(at) != "- ":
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


def _add_noun(found: Spans, name: Span) -> None:
    """A name does not end in an adjective or an article that has its noun still to come: "Den europeiske unionen"."""
    document, end = found.document, name.last
    opened = document.has_at(end - 1, flag.STANDARD) or document.classes.item(end - 1, 1) > 2
    while opened and found.goes_on(end - 1) and found.free(end, end + 1):
        noun, adjective, _, _ = document.classes[end].tolist()
        end += 1
        if noun > adjective:
            found.put(name._replace(last=end), name)
        opened = noun <= adjective > 0


def _add_rest(found: Spans, name: Span) -> None:
    """A headline's capitals hide where a name ends, but the running text may have the same words as one name."""
    document = found.document
    if document.gap.item(name.last) != SPACE or found.pair(name.last - 1) == 1:
        return
    word = document.word
    for place in found.places(name.first)[:_MAX_COMPARED]:
        if (other := found.starting.get(place)) and other.last - place > name.last - name.first:
            last = name.first + other.last - place
            if word[place : other.last].tolist() == word[name.first : last].tolist():
                found.cover(Span(name.first, last, other.odds))
                return


def _add_possessive(found: Spans, name: Span) -> None:
    """ "McDonald's" never stands without its 's, and here it owns nothing."""
    document, last = found.document, name.last - 1
    if document.language.code != "en" or name.kind == PERSON or document.known.item(last) & (TOWN | REGION):
        return
    if not found.goes_on(name.last) and found.after(last) == "" and found.pair(last) == found.word(last):
        _extend_all(found, last)


def _add_owned_noun(found: Spans, name: Span) -> None:
    """ "St. Olavs hospital": a genitive that the article repeats, and always with the same noun."""
    document, last = found.document, name.last - 1
    noun = document.classes.item(name.last, 0) > 2 and found.goes_on(last)
    if noun and not document.known.item(last) & REGION and 1 < found.word(last) == found.pair(last):
        _extend_all(found, last)


def _extend_all(found: Spans, at: int) -> None:
    """Add the next word to each name that ends in the word at `at`."""
    for end in (place + 1 for place in found.places(at)):
        if (name := found.ending.get(end)) and found.free(end, end + 1):
            found.put(Span(name.first, end + 1, odds_of(ORGANISATION)), name)
