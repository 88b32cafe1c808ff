"""Second thoughts on names of one word, of which the model has least to go by."""

from typing import TYPE_CHECKING

import numpy as np

from ingest.text import language as flag
from ingest.text.arrays import Bools, hashes
from ingest.text.names.gazetteer import GIVEN_NAME, GUESS, REGION, SURE_GUESS, SURNAME, TOWN, guess_of
from ingest.text.names.mentions import NAME, ORGANISATION, PERSON, PLACE, Names, Span

if TYPE_CHECKING:
    from ingest.text.document import Document

_THE = hashes(["the"])[0]


def doubtful(document: "Document") -> Bools:
    """Say which words are no name by themselves, whatever the model thinks.

    A stopword is one only in capitals, or if it is a known name in mid-sentence: "WHO", "Per". "The Ministry" is a
    ministry like any other. And an everyday word needs more than a capital, if the article also has it without one.
    """
    telling, types, known = document.telling, document.types, document.known
    stopword = (document.flags & (flag.STANDARD | flag.UPPER) == flag.STANDARD) & ~(telling & (known > 0))
    lower, named = document.case_uses
    everyday = document.flags & (flag.EVERYDAY | flag.UPPER) == flag.EVERYDAY
    definite = np.zeros(len(types), bool)
    definite[types[1:][(document.word[:-1] == _THE) & document.has(flag.CAPITAL)[1:]]] = True
    definite = definite[types]
    inflected = document.has(flag.EVERYDAY) & (document.word != document.lemma) & (known == 0)
    word = (
        (document.has(flag.EVERYDAY) & lower & ~named)
        | (everyday & lower & ((known == 0) | definite))
        | (inflected & ~named)
    )
    found: Bools = stopword | word | document.has(flag.BODY)
    return found


def unvouched(document: "Document", spans: list[Span]) -> Bools:
    """Say which words are common nouns that nothing but the model takes for names. In German, each has a capital."""
    known, forms = document.known, document.forms
    common = document.has(flag.EVERYDAY | flag.EVERYDAY_TAIL if document.language.capitalises_nouns else flag.EVERYDAY)
    surnames, with_article = np.zeros((2, len(forms)), bool)
    surnames[[forms.item(span.last - 1) for span in spans if span.last - span.first > 1 and span.kind == PERSON]] = True
    with_article[forms[document.follows(document.has(flag.NOMINAL))]] = True
    # Rare words that happen to end in a noun are mostly names: "Hamburg", "Deutschland".
    listed = known & (TOWN | REGION | GIVEN_NAME) > 0
    if document.language.capitalises_nouns:
        listed &= document.word == document.lemma
        common |= document.classes[:, 1] > 2
    guessed = (known & SURE_GUESS > 0) & ~(with_article[forms] & document.has(flag.EVERYDAY))
    found: Bools = common & ~(listed | guessed | surnames[forms] | document.has(flag.UPPER | flag.GENITIVE))
    return found


def check_kinds(document: "Document", names: Names) -> None:
    """A name of one word is a person or a place only if the gazetteer agrees. Else it is left as "name"."""
    first = names.first[names.fullest]
    known, single = document.known[first], names.last[names.fullest] - first == 1
    person = (known & (GIVEN_NAME | SURNAME) > 0) | (known & GUESS == guess_of(PERSON))
    place = (known & (TOWN | REGION) > 0) | (known & GUESS == guess_of(PLACE))
    unsure = single & (((names.kind == PERSON) & ~person) | ((names.kind == PLACE) & ~place))
    names.kind[unsure] = np.where(document.has(flag.UPPER)[first[unsure]], ORGANISATION, NAME)
    names.kind[single & (known & REGION > 0) & ~person & ~document.has(flag.UPPER)[first]] = PLACE
