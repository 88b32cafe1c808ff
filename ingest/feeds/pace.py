"""When to poll a feed next, and when its silence becomes unusual. All times are seconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

DAY = 86_400.0
UNKNOWN_GAP = 1200.0
TIMES_FOR_GAP = 21


@dataclass(frozen=True)
class Bounds:
    shortest: float
    longest: float

    def clamp(self, seconds: float) -> float:
        return min(max(seconds, self.shortest), self.longest)


def usual_gap(times: Sequence[float], before: float | None, new: int, since_last_new: float | None) -> float | None:
    """Estimate the time between entries: from their own times, else from how often new ones have turned up."""
    latest = sorted(set(times))[-TIMES_FOR_GAP:]
    if len(latest) >= 3:
        return median(later - earlier for earlier, later in pairwise(latest))
    if not new or since_last_new is None:
        return before
    return since_last_new / new if before is None else 0.7 * before + 0.3 * since_last_new / new


def wait_after_success(gap: float | None, silence: float, overflowed: bool, bounds: Bounds) -> float:
    """Poll twice for each expected entry, and less as a silence lengthens.

    A feed in which every entry was new may have dropped others unseen, so it is polled again as soon as allowed.
    """
    return bounds.shortest if overflowed else bounds.clamp(max((UNKNOWN_GAP if gap is None else gap) / 2, silence / 10))


def wait_after_failure(failures: int, bounds: Bounds) -> float:
    return bounds.clamp(bounds.shortest * 2.0 ** min(failures - 1, 60))


def unusual_silence(gap: float | None) -> float:
    """Ten gaps, but more than a long weekend; a month when the pace is unknown."""
    return 30 * DAY if gap is None else max(10 * gap, 4 * DAY)
