from dataclasses import replace
from datetime import timedelta

from ingest.errors import RejectedError
from ingest.feeds.entry import Entry
from ingest.feeds.pace import Bounds
from worker.coordinator.polling.scheduling import after_failure, after_success
from worker.coordinator.polling.sightings import sightings_of

BOUNDS = Bounds(120, 3600)


def wait(feed):
    return (feed.next_poll_at - feed.now).total_seconds()


def listed(feed, *minutes_ago):
    entries = [Entry(f"https://example.com/{n}", published=feed.now - timedelta(minutes=n)) for n in minutes_ago]
    return sightings_of(entries, feed, "en", "example.com")


def test_a_first_poll_takes_the_pace_from_the_entries_times(feed):
    after = after_success(feed, listed(feed, 10, 30, 50), 3, BOUNDS)
    assert (after.gap, wait(after), after.last_entry_at) == (1200, 600, feed.now - timedelta(minutes=10))


def test_a_feed_in_which_all_is_new_is_polled_again_soon(feed):
    known = replace(feed, last_success_at=feed.now - timedelta(hours=1))
    assert [wait(after_success(known, listed(feed, 10, 30, 50), new, BOUNDS)) for new in (2, 3)] == [600, 120]


def test_failures_double_the_wait_and_a_success_forgets_them(feed):
    waits = []
    for _ in range(7):
        feed = after_failure(feed, RejectedError("dns", "https://desk:hunter2@example.com/"), BOUNDS)
        waits.append(wait(feed))
    assert waits == [120, 240, 480, 960, 1920, 3600, 3600]
    assert feed.last_error == "dns: https://desk:***@example.com/"
    after = after_success(feed, [], 0, BOUNDS)
    assert (after.failures, after.last_error) == (0, None)
