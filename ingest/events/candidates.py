"""Finding the few events that an article is compared with, in a number of steps that no archive's size changes.

An event is filed under its heaviest terms, by date. An article looks up its own, and takes the nearest under each.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice, zip_longest
from typing import NamedTuple
from zlib import crc32

from ingest.events.profile import Profile
from ingest.events.vectors import heaviest_terms

KEYS = 6
EARLIER, LATER = 5, 2
"""How many events a key gives from the article's period or before, and from after it."""
CANDIDATES = 6
PERIODS_A_DAY = 4
UNDATED = 0


class Filing(NamedTuple):
    keys: list[int]
    """The heaviest terms, each mixed with the language."""
    period: int
    magnitude: int
    """Rises as the event doubles. Within a period the larger events are found first."""


def filing_of(profile: Profile) -> Filing:
    """Return where an event is filed, or where an article looks."""
    language = crc32(profile.language.encode()) >> 1
    keys = [term ^ language for term in dict.fromkeys(heaviest_terms(profile.vector, KEYS))]
    period = UNDATED if profile.last_day is None else int(profile.last_day * PERIODS_A_DAY)
    return Filing(keys, period, profile.stories.bit_length())


def likeliest(found: Iterable[Iterable[int]]) -> list[int]:
    """Pick the events that were found most, and then the nearest. Each key gives its events the nearest first."""
    nearest_first = chain.from_iterable(islice(zip_longest(*found), EARLIER))
    times_found = Counter(filter(None, nearest_first))
    return sorted(times_found, key=times_found.__getitem__, reverse=True)[:CANDIDATES]
