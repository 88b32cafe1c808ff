"""Second thoughts on names of one word, of which the model has least to go by."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, Ints, hashes
from ingest.text.names.evidence import ANY_EVERYDAY
from ingest.text.names.gazetteer import GIVEN_NAME, GUESS, REGION, SURE_GUESS, SURNAME, TOWN, guess_of
from ingest.text.names.mentions import NAME, ORGANISATION, PERSON, PLACE, Names

if TYPE_CHECKING:
    from ingest.text.document import Document

_THE, _X = hashes(["the", "x"])


def doubtful(document: Document, at: Ints) -> Bools:
    """Say which of these words are no name by themselves, whatever the model thinks.

    A stopword is one only in capitals, or if it is a known name in mid-sentence: "WHO", "Per". Of the letters only X is
    one. "The Ministry" is a ministry like any other. And an everyday word needs more than a capital, if the article
    also has it without one.
    """
    flags, known = document.flags[at], document.known[at] > 0
    lower, named = (uses[at] for uses in document.case_uses)
    upper, everyday = flags & flag.UPPER > 0, flags & flag.EVERYDAY > 0
    stopword = (flags & flag.STANDARD > 0) & ~(upper | (document.telling[at] & known))
    definite = _anywhere(document.types, document.follows(document.word == _THE) & document.has(flag.CAPITAL))[at]
    inflected = (document.word[at] != document.lemma[at]) & ~known
    word = everyday & (((lower | inflected) & ~named) | (lower & ~upper & (definite | ~known)))
    office = (flags & flag.BODY > 0) | ((flags & flag.ROLE > 0) & ~known)
    letter = (flags & flag.ABBREVIATION > 0) & (document.end[at] - document.start[at] == 1)
    found: Bools = stopword | word | office | (letter & (document.word[at] != _X))
    return found


def unvouched(document: Document, first: Ints, last: Ints, kinds: Ints) -> Bools:
    """Say which spans open in a common noun that only the model takes for a name. In German, each has a capital."""
    flags, known, german = document.flags[first], document.known[first], document.language.capitalises_nouns
    common = flags & (ANY_EVERYDAY if german else flag.EVERYDAY) > 0
    surname = _anywhere(document.types, last[(last - first > 1) & (kinds == PERSON)] - 1)[first]
    with_article = _anywhere(document.forms, document.follows(document.has(flag.NOMINAL)))[first]
    # Rare words that happen to end in a noun are mostly names: "Hamburg", "Deutschland".
    listed = known & (TOWN | REGION | GIVEN_NAME) > 0
    if german:
        listed &= (document.word[first] == document.lemma[first]) | ((known & REGION > 0) & ~with_article)
        common |= document.classes[first, 1] > 2
    guessed = (known & SURE_GUESS > 0) & ~(with_article & (flags & flag.EVERYDAY > 0))
    found: Bools = common & ~(listed | guessed | surname | (flags & (flag.UPPER | flag.GENITIVE) > 0))
    return found


def _anywhere(ids: Ints, chosen: Bools | Ints) -> Bools:
    """Say which words have the id of a chosen one."""
    found = np.zeros(len(ids), bool)
    found[ids[chosen]] = True
    return found[ids]


def check_kinds(document: Document, names: Names) -> None:
    """A name of one word is a person or a place only if the gazetteer agrees. Else it is left as "name"."""
    first = names.first[names.fullest]
    known, single = document.known[first], names.last[names.fullest] - first == 1
    person = (known & (GIVEN_NAME | SURNAME) > 0) | (known & GUESS == guess_of(PERSON))
    place = (known & (TOWN | REGION) > 0) | (known & GUESS == guess_of(PLACE))
    unsure = single & (((names.kind == PERSON) & ~person) | ((names.kind == PLACE) & ~place))
    names.kind[unsure] = np.where(document.has(flag.UPPER)[first[unsure]], ORGANISATION, NAME)
    names.kind[single & (known & REGION > 0) & ~person & ~document.has(flag.UPPER)[first]] = PLACE
