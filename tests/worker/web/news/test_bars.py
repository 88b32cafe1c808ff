from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from worker.web.news.bars import MOST_BARS, chart


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.dates(date(1990, 1, 1), date(2030, 1, 1)), st.integers(1, 9), min_size=1))
def test_the_bars_follow_each_other_and_each_counts_its_own_days(by_day):
    bars = chart(by_day, min(by_day), max(by_day)).bars
    assert len(bars) <= MOST_BARS and (bars[0].first, bars[-1].last) == (min(by_day), max(by_day))
    assert [bar.first for bar in bars[1:]] == [bar.last + timedelta(days=1) for bar in bars[:-1]]
    for bar in bars:
        assert bar.articles == sum(count for day, count in by_day.items() if bar.first <= day <= bar.last)
