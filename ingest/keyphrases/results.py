"""A keyphrase, and a term for classifiers."""

from typing import NamedTuple


class Keyphrase(NamedTuple):
    phrase: str
    """A form that stands in the text."""
    key: str
    """Equal for one subject in any inflection, and different for different subjects."""
    score: float
    rake_score: float
    section: str
    """Where it first occurs: `title`, `lead` or `body`."""
    offsets: list[tuple[int, int]]
    """The start and end, in characters, of each occurrence in that section."""
    tag: str
    """The subject as an editor would print it."""
    kind: str
    """`person`, `organisation`, `place`, `name` or `concept`."""


class Term(NamedTuple):
    term: str
    weight: float
