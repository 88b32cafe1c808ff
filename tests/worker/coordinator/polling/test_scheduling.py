from dataclasses import replace
from datetime import timedelta

from ingest.errors import RejectedError
from ingest.feeds.pace import Bounds
from schema.feeds.sitemaps import Sitemap
from worker.coordinator.polling.listing import Listed
from worker.coordinator.polling.scheduling import after_failure, after_success, postponed, sitemaps_to_ask

BOUNDS = Bounds(120, 3600)


def wait(feed):
    return (feed.next_poll_at - feed.now).total_seconds()


def listed(feed, new):
    return Listed(3, new, [feed.now - timedelta(minutes=n) for n in (50, 30, 10)])


def test_a_first_poll_takes_the_pace_from_the_entries_times(feed):
    after = after_success(feed, listed(feed, 3), True, BOUNDS)
    assert (after.gap, wait(after), after.last_entry_at) == (1200, 600, feed.now - timedelta(minutes=10))


def test_a_feed_in_which_all_is_new_is_polled_again_soon(feed):
    known = replace(feed, last_success_at=feed.now - timedelta(hours=1))
    assert [wait(after_success(known, listed(feed, new), True, BOUNDS)) for new in (2, 3)] == [600, 120]


def test_failures_double_the_wait_and_a_success_forgets_them(feed):
    waits = []
    for _ in range(7):
        feed = after_failure(feed, RejectedError("dns", "https://desk:hunter2@example.com/"), BOUNDS)
        waits.append(wait(feed))
    assert waits == [120, 240, 480, 960, 1920, 3600, 3600]
    assert feed.last_error == "dns: https://desk:***@example.com/"
    after = after_success(feed, Listed(), False, BOUNDS)
    assert (after.failures, after.last_error) == (0, None)


def test_no_wait_is_longer_than_the_longest(feed):
    assert wait(postponed(feed, 86_400, BOUNDS)) == 3600


def test_every_sitemap_without_a_time_is_asked_in_turn_and_the_leading_ones_always(feed):
    sitemaps, now, asked = [Sitemap(str(n)) for n in range(45)], feed.now, set()
    for _ in range(4):
        now += timedelta(minutes=5)
        chosen = sitemaps_to_ask(sitemaps, now, 3600)
        assert (chosen[:5], len(chosen)) == (sitemaps[:5], 15)
        asked |= {sitemap.url for sitemap in chosen}
        sitemaps = [replace(sitemap, asked_at=now) if sitemap in chosen else sitemap for sitemap in sitemaps]
    assert len(asked) == 45


def test_further_sitemaps_are_asked_if_they_lately_changed_or_had_news(feed):
    today, last_year = feed.now - timedelta(hours=1), feed.now - timedelta(days=365)
    further = [
        Sitemap("changed", today, last_year),
        Sitemap("read", today, today),
        Sitemap("archive", last_year),
        Sitemap("active", last_year, last_year, last_new_at=today),
        Sitemap("resting", resting_until=feed.now + timedelta(minutes=5)),
    ]
    chosen = sitemaps_to_ask([Sitemap(str(n), today) for n in range(5)] + further, feed.now, 3600)
    assert [sitemap.url for sitemap in chosen[5:]] == ["active", "changed"]
