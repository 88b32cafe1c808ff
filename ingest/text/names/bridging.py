"""Names that have a mark or a particle inside, where the model sees two: "Travel + Leisure", "Guillaume de Seynes"."""

import re

from ingest.text import language as flag
from ingest.text.names.gazetteer import GIVEN_NAME, REGION, TOWN
from ingest.text.names.mentions import NAME, ORGANISATION, PERSON, Span, odds_of
from ingest.text.names.spans import SMALL, Spans, positions, precedes
from ingest.text.patterns import PARAGRAPH

_HYPHENS = (" - ", "- ", " -")
_APOSTROPHES = ("' ", "’ ")
_INNER_MARKS = (*_HYPHENS, *_APOSTROPHES, " + ", "+")
_SLASHES = ("/", " / ")
_QUOTES = ((" “", "” "), (' "', '" '), (" «", "» "), (" „", "“ "), (" ‘", "’ "), (" '", "' "), (" (", ") "))
_PARTICLE = re.compile("al|bin|binti|d[aeiu]|das|del|della|de[nrs]|dos|el|ibn|l[ae]|te[nr]|v[ao]n|zu")
_LONGEST_PARTICLE = 5
_MOST_PARTICLES = 2


def bridge(found: Spans) -> None:
    document = found.document
    parted = precedes(~found.joined & (document.gap != PARAGRAPH))
    capital, number = document.has(flag.CAPITAL), document.has(flag.NUMBER)
    always = (found.pairs > 1) & (found.pairs == found.count)
    letter = document.has(flag.ABBREVIATION) & (document.end - document.start == 1)
    code = document.has(flag.UPPER) & precedes(number) & (document.known & (TOWN | REGION) == 0)
    for at in positions(parted & capital & (code | letter | (found.closes & always))):
        _join_across_mark(found, at)
    possessive = precedes(document.has(flag.CLITIC) & found.joined)
    for at in positions(capital & (possessive | parted) & document.has(flag.OWNER)):
        _join_owner(found, at)

    given = found.opens & (document.known & GIVEN_NAME > 0)
    for at in positions(given & found.closes & parted & precedes(capital & precedes(capital & ~found.joined))):
        _join_nickname(found, at)
    first, last = found.bounds()
    short = (document.end - document.start <= _LONGEST_PARTICLE) & ~capital & found.joined
    ends = last[found.kinds(first) == PERSON] - 1
    lone = (given & found.closes).nonzero()[0]
    for at in sorted({*ends[document.flags[ends] & flag.LOWER > 0].tolist(), *lone[precedes(short)[lone]].tolist()}):
        _join_surname(found, at)


def _join_across_mark(found: Spans, at: int) -> None:
    """ "COVID - 19" and "K - pop", whose hyphens have come loose, and what the article always writes together."""
    document, mark = found.document, found.after(at)
    left, right = found.ending(at + 1), found.starting(at + 1)
    always = 1 < found.pairs.item(at) == found.count.item(at)
    if numbered := document.has_at(at + 1, flag.NUMBER):
        joins = mark in _HYPHENS or (always and mark == ". ")
    elif document.has_at(at + 1, SMALL | flag.NONWORD):
        return
    elif document.has_at(at, flag.ABBREVIATION):
        alone = (left is None or left.first == at) and not document.has_at(at, flag.STANDARD)
        joins = alone and (mark in _HYPHENS or (always and mark in _SLASHES))
    else:
        joins = always and mark in _INNER_MARKS and found.count.item(at + 1) == found.count.item(at)
    if joins:
        odds = left.odds if left and not numbered else odds_of(NAME)
        found.put(Span(left.first if left else at, right.last if right else at + 2, odds))


def _join_owner(found: Spans, at: int) -> None:
    """ "Women's World Cup", "Workers' Party" and "People's Republic of China". But "China's DeepSeek" is two names."""
    document, after = found.document, at + 1
    if after < len(document) and document.folded(after, after + 1)[0] in ("'s", "s"):
        if found.after(at) not in ("", *_APOSTROPHES) or found.after(after) != " ":
            return
        after += 1
    elif found.after(at) not in _APOSTROPHES:
        return
    left, right = found.ending(at + 1), found.starting(after)
    if not (left or document.telling.item(at)) or not document.has_at(after, flag.CAPITAL):
        return
    if left and left.first < at and left.kind == PERSON:  # "Stephen King's Carrie"
        return
    if right and right.kind != PERSON:
        found.put(Span(left.first if left else at, right.last, right.odds))
    elif not right and not document.has_at(after, SMALL):
        found.put(Span(left.first if left else at, after + 1, odds_of(ORGANISATION)))


def _join_nickname(found: Spans, at: int) -> None:
    """ "Espen «Shampo» Knutsen" """
    left, right = found.ending(at + 1), found.starting(at + 2)
    if left and right and left.kind == PERSON and (found.after(at), found.after(at + 1)) in _QUOTES:
        found.put(Span(left.first, right.last, left.odds))


def _join_surname(found: Spans, at: int) -> None:
    """Take in the particles and the surname after a first name. A person's name ends in no word in lower case."""
    document, name = found.document, found.ending(at + 1)
    if name is None or name.kind != PERSON:
        return
    end = name.last
    while end - 1 > name.first and document.flags.item(end - 1) & (flag.LOWER | flag.INNER_CAPITAL) == flag.LOWER:
        end -= 1
    surname = end
    while surname - end < _MOST_PARTICLES and found.after(surname - 1) == " " and _is_particle(found, surname):
        surname += 1
    if surname > end and found.after(surname - 1) == " " and document.has_at(surname, flag.CAPITAL):
        right = found.starting(surname)
        if not document.has_at(surname, SMALL) and not document.known.item(surname) & (TOWN | REGION):
            found.put(Span(name.first, right.last if right else surname + 1, name.odds))
            return
    found.drop(name.first, name.last)
    found.put(name._replace(last=end))


def _is_particle(found: Spans, at: int) -> bool:
    return at < len(found.document) and bool(_PARTICLE.fullmatch(found.document.written(at, at + 1)))
