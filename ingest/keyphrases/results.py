"""A keyphrase, and a term for classifiers."""

from typing import NamedTuple


class Keyphrase(NamedTuple):
    phrase: str
    """A form that stands in the text."""
    key: str
    """Lower-cased stems parted by spaces: the same for every inflection."""
    score: float
    rake_score: float
    section: str
    """Where it first occurs: `title`, `lead` or `body`."""
    offsets: list[tuple[int, int]]
    """The start and end, in characters, of each occurrence in that section."""


class Term(NamedTuple):
    term: str
    weight: float
