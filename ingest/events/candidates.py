"""Finding the few events that an article is compared with, in a number of steps that no archive's size changes.

An event is filed under its heaviest terms, by date. An article looks up its own, and takes the nearest under each.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from ingest.events.profile import Profile
from ingest.events.vectors import heaviest

FILED_TERMS, SOUGHT_TERMS = 6, 8
EARLIER, LATER = 5, 2
"""How many events a term gives from the article's period or before, and from after it."""
CANDIDATES = 8
PERIODS_A_DAY = 4
UNDATED = 0
_VOTES = [EARLIER / (EARLIER + place) for place in range(EARLIER)]


class Filing(NamedTuple):
    keys: list[int]
    """The terms, each mixed with the language."""
    period: int
    magnitude: int
    """Rises as the event doubles. Within a period the larger events are found first."""


class Search(NamedTuple):
    weights: dict[int, float]
    """By key."""
    period: int


def filing_of(event: Profile) -> Filing:
    return Filing(list(_keys(event, FILED_TERMS)), _period(event), event.stories.bit_length())


def search_of(article: Profile) -> Search:
    return Search(_keys(article, SOUGHT_TERMS), _period(article))


def _keys(profile: Profile, count: int) -> dict[int, float]:
    language = crc32(profile.language.encode()) >> 1
    return {term ^ language: weight for term, weight in heaviest(profile.vector, count)}


def _period(profile: Profile) -> int:
    return UNDATED if profile.last_day is None else int(profile.last_day * PERIODS_A_DAY)


def likeliest(found: Iterable[tuple[float, Iterable[int]]]) -> list[int]:
    """Pick the candidates from each term's weight and the events that it gave, the nearest first."""
    votes: dict[int, float] = {}
    for weight, events in found:
        for vote, event in zip(_VOTES, events, strict=False):
            votes[event] = votes.get(event, 0) + weight * vote
    return sorted(votes, key=votes.__getitem__, reverse=True)[:CANDIDATES]
