"""What is marked as part of a name, and is not: a person's title, and small words at either end."""

from ingest.text import language as flag
from ingest.text.arrays import Bools
from ingest.text.names.evidence import ANY_EVERYDAY, CAPITALS
from ingest.text.names.gazetteer import GIVEN_NAME, REGION, SURNAME
from ingest.text.names.mentions import PERSON, Span
from ingest.text.names.spans import SMALL, Spans

_LONGEST_FIRST_NAME = 9


def trim(found: Spans) -> None:
    document = found.document
    first, last = found.bounds()
    small = document.has(SMALL) & ~document.has(CAPITALS)
    # An article owes its capital to the sentence, if a country or a plain noun is all that follows: "La Russie".
    pairs = first[(last - first == 2) & ~document.telling[first] & (document.flags[first] & flag.NOMINAL > 0)]
    noun = (document.flags[pairs + 1] & flag.EVERYDAY > 0) & document.language.capitalises_nouns
    small[pairs] |= (noun & ~document.case_uses[1][pairs]) | (document.known[pairs + 1] & REGION > 0)
    title = document.has(flag.ROLE) | (document.flags & (flag.SEED | flag.NAME) == flag.SEED)
    plain = document.has(ANY_EVERYDAY) & (document.known & (GIVEN_NAME | SURNAME) == 0)
    titled = (title | plain)[first] & (last - first > 1) & (found.kinds(first) == PERSON)
    for span in filter(None, map(found.starting, first[titled | small[first] | small[last - 1]].tolist())):
        start = _after_titles(found, span, title, plain) if span.kind == PERSON else span.first
        kept = [at for at in range(start, span.last) if not small.item(at)]
        if not kept or kept[-1] - kept[0] + 1 < span.last - span.first:
            found.drop(span.first, span.last)
            if kept:
                found.put(Span(kept[0], kept[-1] + 1, span.odds))


def _after_titles(found: Spans, span: Span, title: Bools, plain: Bools) -> int:
    """Return where the name starts in "Special Envoy Hammer" or "Goalkeeper Nell Varga"."""
    document, first = found.document, span.first
    for at in range(span.first, span.last - 1):
        if title.item(at):
            first = at + 1
            continue
        if not plain.item(at):
            break
        unknown = not document.known.item(at)
        before_full_name = at + 2 < span.last and document.known.item(at + 1) & GIVEN_NAME
        long = document.end.item(at) - document.start.item(at) > _LONGEST_FIRST_NAME
        noun = document.has_at(at, flag.EVERYDAY)
        if (
            (before_full_name and (unknown or noun))
            or (unknown and long)
            or (noun and document.language.capitalises_nouns)
        ):
            first = at + 1
    return first
