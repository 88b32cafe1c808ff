"""Finding the few events that an article is compared with, in a number of steps that no archive's size changes.

An event is filed under its heaviest terms, by date. An article looks up its own, and takes the nearest under each.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from ingest.events.profile import Profile
from ingest.events.vectors import heaviest

FILED_TERMS, SOUGHT_TERMS = 6, 8
EARLIER, LATER = 6, 3
"""How many events a term gives from the article's period or before, and from after it."""
CANDIDATES = 8
PERIODS_A_DAY = 4
UNDATED = 0


class Filing(NamedTuple):
    keys: list[int]
    """The terms, each mixed with the language."""
    period: int
    magnitude: int
    """Rises as the event doubles. Within a period the larger events are found first."""


class Search(NamedTuple):
    keys: list[int]
    weights: list[float]
    period: int


def filing_of(event: Profile) -> Filing:
    keys, _ = _keys(event, FILED_TERMS)
    return Filing(keys, _period(event), event.stories.bit_length())


def search_of(article: Profile) -> Search:
    return Search(*_keys(article, SOUGHT_TERMS), _period(article))


def _keys(profile: Profile, count: int) -> tuple[list[int], list[float]]:
    language = crc32(profile.language.encode()) >> 1
    weights = {term ^ language: weight for term, weight in heaviest(profile.vector, count)}
    return list(weights), list(weights.values())


def _period(profile: Profile) -> int:
    return UNDATED if profile.last_day is None else int(profile.last_day * PERIODS_A_DAY)


def likeliest(found: Iterable[tuple[float, Sequence[int]]]) -> list[int]:
    """Pick the candidates from each term's weight and the events that it gave, the nearest first."""
    votes = defaultdict[int, float](float)
    for weight, events in found:
        for place, event in enumerate(events, EARLIER):
            votes[event] += weight / place
    return sorted(votes, key=votes.__getitem__, reverse=True)[:CANDIDATES]
