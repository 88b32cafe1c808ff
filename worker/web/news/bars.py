"""Counts by day as the bars of a chart, in a unit of time that makes few enough."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

MOST_BARS = 60
SHORTEST_SPAN = timedelta(days=27)
STRAY_SHARE, STRAY_DISTANCE = 0.05, timedelta(days=60)
EARLIEST = date(1800, 1, 1)
"""An earlier date is a mistake."""
UNITS = {"day": 1, "week": 7, "four weeks": 28, "52 weeks": 364}


class Bar(NamedTuple):
    first: date
    last: date
    articles: int


class Chart(NamedTuple):
    unit: str
    bars: list[Bar]


def span(by_day: Mapping[date, int], today: date) -> tuple[date, date] | None:
    """Return the first and the last day to chart. A few articles from long before the rest would squeeze it flat."""
    days = sorted(day for day in by_day if EARLIEST <= day <= today)
    if not days:
        return None
    so_far = list(accumulate(by_day[day] for day in days))
    bulk_starts = days[bisect_right(so_far, STRAY_SHARE * so_far[-1])]
    first = next(day for day in days if bulk_starts - day <= STRAY_DISTANCE)
    last = today if today - days[-1] <= SHORTEST_SPAN else days[-1]
    return min(first, last - SHORTEST_SPAN), last


def chart(by_day: Mapping[date, int], first: date, last: date) -> Chart:
    """The last bar ends on the last day. What lies before the first of the most bars is left out."""
    days = (last - first).days + 1
    unit = next((name for name, length in UNITS.items() if days <= length * MOST_BARS), "52 weeks")
    length = UNITS[unit]
    counts = Counter[int]()
    for day, count in by_day.items():
        counts[(last - day).days // length] += count
    bars = []
    for back in reversed(range(min((days - 1) // length + 1, MOST_BARS))):
        end = last - timedelta(days=back * length)
        start = end - timedelta(days=min(length - 1, (end - first).days))
        bars.append(Bar(start, end, counts[back]))
    return Chart(unit, bars)
