"""What belongs to a name although it has no capital: numbers, ordinals, and the words behind an abbreviation."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools
from ingest.text.names.bridging import bridge
from ingest.text.names.evidence import ANY_EVERYDAY, CAPITALS
from ingest.text.names.gazetteer import REGION, TOWN
from ingest.text.names.joining import join_neighbours
from ingest.text.names.mentions import CONCEPT, NAME, ODDS_BY_KIND, ORGANISATION, PERSON, PLACE, Span, odds_of
from ingest.text.names.spans import SMALL, Spans, positions, precedes
from ingest.text.patterns import PARAGRAPH, SPACE

if TYPE_CHECKING:
    from ingest.text.document import Document

_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_DOTTED_ORDINALS = ("nb", "nn", "da", "de", "lb", "fi", "et", "lv", "is", "cs", "sk", "pl", "sl", "hr", "hu", "tr")
_HALF_COMPOUND = re.compile(r"- (?:og|och|und|en) \w")
_MAX_ORDINAL_DIGITS = 2
_MAX_COMPARED = 8
_MISSED_WEIGHT = 0.1
"""A mention that the model missed says next to nothing of the kind."""
_MAX_SPELT_OUT = 9


def complete(found: Spans) -> None:
    """Lengthen some spans, and add a few."""
    document, language = found.document, found.document.language
    capital, in_paragraph, repeated = document.has(flag.CAPITAL), document.gap != PARAGRAPH, found.pairs > 1
    if not language.capitalises_nouns:
        # Alone it is no name, but it may be a part of one.
        found.put_words((document.has(flag.BODY) & capital & ~found.taken).nonzero()[0], odds_of(ORGANISATION))
    join_neighbours(found)
    bridge(found)
    if language.forms:
        _add_missed(found)

    number, content = document.has(flag.NUMBER), ~document.has(SMALL | flag.NONWORD)
    for at in positions(number & document.follows(document.has(CAPITALS) & content & (found.closes | repeated))):
        _add_number(found, at)
    for at in positions(number & precedes(content & in_paragraph) & (precedes(found.opens) | repeated)):
        _add_ordinal(found, at)
    for at in positions(document.has(flag.UPPER) & in_paragraph & ~found.joined & ~precedes(found.joined)):
        _add_spelt_out(found, at)
    for half in _HALF_COMPOUND.finditer(document.text):
        _add_other_half(found, int(document.end.searchsorted(half.start())))

    _lengthen(found, precedes(capital & found.joined) & repeated, _add_rest)
    inseparable = found.pairs == found.count
    if language.code == "en":
        owns_nothing = precedes(document.has(flag.CLITIC) & ~found.goes_on)
        _lengthen(found, owns_nothing & inseparable & (document.known & (TOWN | REGION) == 0), _add_possessive)
    if language.plain_genitive:
        before_noun = found.goes_on & ~precedes(capital)
        _lengthen(
            found, before_noun & (document.has(flag.STANDARD) | (~capital & (document.classes[:, 1] > 2))), _add_noun
        )
        _lengthen(found, before_noun & capital & repeated & inseparable, _add_owned_noun)


def _add_missed(found: Spans) -> None:
    """A word that the article has as a surname, or as a name that no dictionary holds, is one wherever it stands."""
    document = found.document
    first, last = found.bounds()
    kinds = found.kinds(first)
    unlisted = document.flags[first] & (ANY_EVERYDAY | flag.LOWER_TAIL) == 0
    telling = np.where(last - first == 1, unlisted, kinds == PERSON)
    kind_of = np.full(len(document), CONCEPT, np.int8)
    kind_of[document.forms[last[telling] - 1]] = kinds[telling]
    capital = document.flags & (flag.CAPITAL | SMALL | flag.ABBREVIATION) == flag.CAPITAL
    as_noun = document.has(flag.EVERYDAY) & (document.follows(document.has(flag.NOMINAL)) | ~document.telling)
    at = (capital & ~found.taken & ~document.case_uses[0] & ~as_noun).nonzero()[0]
    at = at[(kind_of[document.forms[at]] != CONCEPT) & (document.classes[at, 1] == 0)]
    found.put_words(at, ODDS_BY_KIND[kind_of[document.forms[at]]] * _MISSED_WEIGHT)


def _lengthen(found: Spans, closing: Bools, rule: Callable[[Spans, Span], None]) -> None:
    """Try a rule on the spans that end in these words."""
    for at in positions(found.closes & closing):
        if name := found.ending(at + 1):
            rule(found, name)


def _add_number(found: Spans, at: int) -> None:
    """ "Channel 4" and "Harald 5.", but not "told Reuters 20 people" or "i Oslo 17. mai"."""
    document, name = found.document, found.ending(at)
    number, after = document.written(at, at + 1), found.after(at)
    dated = document.has_at(at + 1, flag.MONTH) and document.gap.item(at + 1) != PARAGRAPH
    if not found.free(at, at + 1) or not number.isdigit() or dated or after.lstrip().startswith(("%", "-", "–", "/")):
        return
    repeated, year = found.pairs.item(at - 1) > 1, _YEAR.fullmatch(number)
    if name is None:
        if repeated and found.free(at - 1, at) and not document.language.capitalises_nouns:
            found.put(Span(at - 1, at + 1, odds_of(NAME)))
        return
    if name.kind == PERSON and not (repeated and found.pairs.item(at - 1) == found.count.item(at - 1)):
        belongs = repeated and after.startswith(".") and len(number) <= _MAX_ORDINAL_DIGITS
    elif year or name.kind == PLACE:
        belongs = repeated and found.pairs.item(at - 1) == found.count.item(at - 1)
    else:
        belongs = repeated or not found.goes_on.item(at)
    if belongs:
        found.put(name._replace(last=at + 1))


def _add_ordinal(found: Spans, at: int) -> None:
    """ "21st Century Fox", "1. FC Köln" and "2. divisjon", if the article never has them without it."""
    document = found.document
    number, after = document.written(at, at + 1), found.after(at)
    dotted = after == ". " and len(number) <= _MAX_ORDINAL_DIGITS and document.language.code in _DOTTED_ORDINALS
    if not (dotted or (after == " " and not number.isdigit())) or not found.free(at, at + 1):
        return
    name, repeated = found.starting(at + 1), found.pairs.item(at) > 1
    if name is None:
        if repeated and found.free(at + 1, at + 2) and document.classes.item(at + 1, 0):
            found.put(Span(at, at + 2, odds_of(CONCEPT)))
    elif name.kind != PERSON and not document.known.item(at + 1) & REGION:
        # A number and a full stop may also end a sentence, but not right after an article.
        sure = not dotted or (found.joined.item(at) and document.has_at(at - 1, flag.NOMINAL))
        if repeated or (sure and found.count.item(at + 1) == 1):
            rest = found.starting(name.last) if found.goes_on.item(name.last - 1) else None
            found.put(name._replace(first=at, last=rest.last if rest and rest.last == rest.first + 1 else name.last))


def _add_spelt_out(found: Spans, at: int) -> None:
    """Mark each "artificial intelligence" and each "AI" of an article that has "artificial intelligence (AI)"."""
    document = found.document
    if not found.after(at - 1).endswith("(") or not found.after(at).startswith(")"):
        return
    first = _spelt_from(document, at)
    name = found.ending(at)
    if first is None or (name and name.first <= first):
        return
    own_capital = document.has_at(first, flag.CAPITAL) and (document.telling.item(first) or found.starting(first))
    odds = odds_of(ORGANISATION if own_capital and not document.language.capitalises_nouns else CONCEPT)
    article = document.owner.item(at)
    opening, end = document.bounds[article : article + 2].tolist()
    lemmas = document.lemma[first:at].tolist()
    for start in ((document.lemma[opening:end] == lemmas[0]).nonzero()[0] + opening).tolist():
        if document.lemma[start : min(start + len(lemmas), end)].tolist() == lemmas:
            found.put(Span(start, start + len(lemmas), odds))
    for start in found.places(at):
        if document.has_at(start, flag.UPPER) and found.free(start, start + 1):
            found.put(Span(start, start + 1, odds))


def _spelt_from(document: Document, abbreviation: int) -> int | None:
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
    left, right = found.ending(at + 1), found.starting(at + 2)
    if not found.free(at + bool(left), at + 3 - bool(right)) or document.has_at(at + 2, flag.STANDARD | flag.NONWORD):
        return
    capital = (
        document.has_at(at, flag.CAPITAL) and document.telling.item(at) and not document.language.capitalises_nouns
    )
    kind = ORGANISATION if left or right or capital else CONCEPT
    found.put(Span(left.first if left else at, right.last if right else at + 3, odds_of(kind)))


def _add_noun(found: Spans, name: Span) -> None:
    """A name does not end in an adjective or an article that has its noun still to come: "Den europeiske unionen"."""
    document, end, opened = found.document, name.last, True
    while opened and found.goes_on.item(end - 1) and found.free(end, end + 1):
        noun, adjective, _, _ = document.classes[end].tolist()
        end += 1
        if noun > adjective:
            found.put(name._replace(last=end))
        opened = noun <= adjective > 0


def _add_rest(found: Spans, name: Span) -> None:
    """A headline's capitals hide where a name ends, but the running text may have the same words as one name."""
    word = found.document.forms
    for place in found.places(name.first)[:_MAX_COMPARED]:
        if (other := found.starting(place)) and other.last - place > name.last - name.first:
            last = name.first + other.last - place
            if word[place : other.last].tolist() == word[name.first : last].tolist():
                found.put(Span(name.first, last, other.odds))
                return


def _add_possessive(found: Spans, name: Span) -> None:
    """ "McDonald's" never stands without its 's, and here it owns nothing."""
    last = name.last - 1
    if name.kind != PERSON and found.after(last) == "":
        _extend_all(found, last)


def _add_owned_noun(found: Spans, name: Span) -> None:
    """ "St. Olavs hospital": a genitive that the article repeats, and always with the same noun."""
    document, last = found.document, name.last - 1
    owns = document.text[document.end.item(last) - 1] == "s" and document.classes.item(name.last, 0) > 2
    if owns and not document.known.item(last) & REGION:
        _extend_all(found, last)


def _extend_all(found: Spans, at: int) -> None:
    """Add the next word to each name that ends in the word at `at`."""
    for end in (place + 1 for place in found.places(at)):
        if (name := found.ending(end)) and found.free(end, end + 1):
            found.put(Span(name.first, end + 1, odds_of(ORGANISATION)))
