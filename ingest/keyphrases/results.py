"""What the analysis of an article yields."""

from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Analysis:
    keyphrases: list[Keyphrase]
    terms: list[Term]
    tally: bytes
    """The article's share of the corpus counts."""
    note: str = ""
    """Why there are no keyphrases, when there are none."""
