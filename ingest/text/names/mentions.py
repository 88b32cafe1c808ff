"""An article's names, as the rest of the program sees them."""

from typing import NamedTuple

from ingest.text.arrays import Ints

KINDS = ("person", "organisation", "place", "name", "concept")
PERSON, ORGANISATION, PLACE, NAME, CONCEPT = range(len(KINDS))


class Names(NamedTuple):
    """The mentions are in the order of the text, and do not overlap."""

    first: Ints
    last: Ints
    """By mention: its words are those from `first` up to but not including `last`. A title is not among them."""
    subject: Ints
    """By mention: a dense id that all forms of one name share."""
    fullest: Ints
    """By subject: the mention to show."""
    kind: Ints
    """By subject: an index into `KINDS`."""
