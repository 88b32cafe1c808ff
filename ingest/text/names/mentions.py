"""A document's names, as the rest of the program sees them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ingest.text.arrays import Ints

KINDS = ("person", "organisation", "place", "name", "concept")
PERSON, ORGANISATION, PLACE, NAME, CONCEPT = range(len(KINDS))
ODDS_BY_KIND = 3.0 * np.eye(len(KINDS))
"""For each kind, the odds of a mention that a rule or a tagger has given it."""


class Names(NamedTuple):
    """The mentions are in the order of the text, and do not overlap."""

    first: Ints
    last: Ints
    """By mention: its words are those from `first` up to but not including `last`. A title is not among them."""
    subject: Ints
    """By mention: a dense id that an article's forms of one name share. They are numbered article by article."""
    fullest: Ints
    """By subject: the mention to show."""
    kind: Ints
    """By subject: an index into `KINDS`. It is `CONCEPT` for the likes of "artificial intelligence (AI)"."""
    printed: Sequence[str]
    """By subject: the fullest form, without a genitive or a headline's capitals."""
    spelt: list[str]
    """By subject: the `spelling` of that."""


class Span(NamedTuple):
    """A mention before it is known of what."""

    first: int
    last: int
    odds: list[float]
    """The log-odds of each of `KINDS`."""

    @property
    def kind(self) -> int:
        return self.odds.index(max(self.odds))


def odds_of(kind: int) -> list[float]:
    odds: list[float] = ODDS_BY_KIND[kind].tolist()
    return odds
