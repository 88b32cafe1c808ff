"""Counts by day as the bars of a chart, in a unit of time that makes few enough."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

MOST_BARS = 60
UNITS = {"day": 1, "week": 7, "four weeks": 28, "52 weeks": 364}


class Bar(NamedTuple):
    first: date
    last: date
    articles: int


class Chart(NamedTuple):
    unit: str
    bars: list[Bar]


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
