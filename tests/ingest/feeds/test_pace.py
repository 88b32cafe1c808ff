from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.feeds.pace import Bounds, usual_gap, wait_after_failure, wait_after_success

BOUNDS = Bounds(120, 3600)
seconds = st.floats(0, 1e9)


def test_the_wait_follows_the_feeds_pace():
    assert usual_gap([0, 600, 1200, 1800, 90_000], None, 0, None) == 600
    assert wait_after_success(600, 0, False, BOUNDS) == 300
    assert wait_after_success(600, 20_000, False, BOUNDS) == 2000
    assert wait_after_success(600, 0, True, BOUNDS) == 120


def test_an_undated_feed_is_timed_by_what_turns_up():
    assert usual_gap([], None, 4, 1000) == 250
    assert usual_gap([], 250, 0, 5000) == 250
    assert 250 < usual_gap([], 250, 1, 5000) < 5000


def test_a_failing_feed_waits_longer_up_to_the_cap():
    assert [wait_after_failure(n, BOUNDS) for n in (1, 2, 3, 10, 10**6)] == [120, 240, 480, 3600, 3600]


@settings(derandomize=True)
@given(st.none() | seconds, seconds, st.booleans())
def test_every_wait_is_within_the_bounds(gap, silence, overflowed):
    assert 120 <= wait_after_success(gap, silence, overflowed, BOUNDS) <= 3600
