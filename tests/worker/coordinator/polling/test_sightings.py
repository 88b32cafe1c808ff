from dataclasses import replace
from datetime import timedelta

import pytest

from ingest.feeds.entry import Entry
from worker.coordinator.polling.sightings import sightings_of


def sighting(feed, url="https://example.com/pier", **fields):
    (only,) = sightings_of([Entry(url, **fields)], feed, feed.language or "en", "example.com")
    return only


def test_the_link_is_cleaned_and_also_kept_as_written(feed):
    seen = sighting(feed, "https://example.com/pier?utm_source=rss#top")
    assert (seen.url, seen.link) == ("https://example.com/pier", "https://example.com/pier?utm_source=rss#top")


@pytest.mark.parametrize(
    ("days", "fresh", "believed"), [(-8, False, True), (-1, True, True), (0.5, True, True), (2, True, False)]
)
def test_old_entries_are_not_news_and_future_times_are_not_believed(feed, days, fresh, believed):
    seen = sighting(feed, published=feed.now + timedelta(days=days))
    assert (seen.fresh, bool(seen.time)) == (fresh, believed)


@pytest.mark.parametrize(
    ("host", "own"), [("www.example.com", True), ("sport.example.com", True), ("myexample.com", False)]
)
def test_a_feed_is_the_own_feed_of_its_site_and_subdomains(feed, host, own):
    assert sighting(feed, f"https://{host}/pier").own_feed == own


def test_in_a_backlog_only_entries_with_a_recent_time_are_news(feed):
    entries = [Entry("https://example.com/1"), Entry("https://example.com/2", published=feed.now)]
    assert [seen.fresh for seen in sightings_of(entries, feed, "", "example.com", is_backlog=True)] == [False, True]


def test_the_operators_language_and_category_come_first(feed):
    assert sighting(feed, language="de").entry.language == "de"
    seen = sighting(replace(feed, language="nb", category="Local"), language="de", categories=("Sport", "Local"))
    assert (seen.entry.language, seen.labels) == ("nb", ("Local", "Sport"))
