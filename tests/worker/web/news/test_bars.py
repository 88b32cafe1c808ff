from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from worker.web.news.bars import MOST_BARS, chart, span


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.dates(date(1990, 1, 1), date(2030, 1, 1)), st.integers(1, 9), min_size=1))
def test_the_bars_follow_each_other_and_each_counts_its_own_days(by_day):
    bars = chart(by_day, min(by_day), max(by_day)).bars
    assert len(bars) <= MOST_BARS and (bars[0].first, bars[-1].last) == (min(by_day), max(by_day))
    assert [bar.first for bar in bars[1:]] == [bar.last + timedelta(days=1) for bar in bars[:-1]]
    for bar in bars:
        assert bar.articles == sum(count for day, count in by_day.items() if bar.first <= day <= bar.last)


def test_a_chart_spans_the_news_without_strays_and_ends_today_unless_it_is_old():
    march = {date(2026, 3, day): 2 for day in range(1, 32)}
    strays = {date(1, 1, 1): 9, date(2009, 5, 1): 1, date(2031, 1, 1): 1}
    assert span(march | strays, today=date(2026, 4, 9)) == (date(2026, 3, 1), date(2026, 4, 9))
    assert span(march, today=date(2027, 1, 1)) == (date(2026, 3, 1), date(2026, 3, 31))
    assert span({date(2026, 3, 28): 1}, today=date(2026, 3, 28)) == (date(2026, 3, 1), date(2026, 3, 28))
    assert span({}, today=date(2026, 3, 28)) is None
