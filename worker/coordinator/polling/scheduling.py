"""A feed's state after a poll, and when it is due again. Nothing here reads a clock, the network or the database."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from ingest.errors import RejectedError
from ingest.feeds import pace
from ingest.web.urls import url_key
from schema.feeds.polling import FeedState
from schema.worklist.listing import Sighting
from worker.terminal import printable

MAX_ERROR_LENGTH = 500
FEWEST_TO_OVERFLOW = 3
LONGEST_SILENCE = 3650 * pace.DAY


def after_success(feed: FeedState, sightings: Sequence[Sighting], new: int, bounds: pace.Bounds) -> FeedState:
    published = [min(s.entry.published, feed.now) for s in sightings if s.entry and s.entry.published]
    since_new = (feed.now - feed.last_new_at).total_seconds() if feed.last_new_at else None
    gap = pace.usual_gap([moment.timestamp() for moment in published], feed.gap, new, since_new)
    last_entry_at = _last_entry_at(feed, published, new)
    silence = (feed.now - last_entry_at).total_seconds()
    wait = pace.wait_after_success(gap, silence, _overflowed(feed, sightings, new), bounds)
    return replace(
        feed,
        gap=gap,
        failures=0,
        last_error=None,
        last_success_at=feed.now,
        last_new_at=feed.now if new else feed.last_new_at,
        last_entry_at=last_entry_at,
        quiet_at=last_entry_at + timedelta(seconds=min(pace.unusual_silence(gap), LONGEST_SILENCE)),
        next_poll_at=feed.now + timedelta(seconds=wait),
    )


def after_failure(feed: FeedState, error: RejectedError, bounds: pace.Bounds) -> FeedState:
    failures = feed.failures + 1
    blamed = replace(feed, failures=failures, last_error=printable(str(error))[:MAX_ERROR_LENGTH])
    return postponed(blamed, pace.wait_after_failure(failures, bounds))


def postponed(feed: FeedState, seconds: float) -> FeedState:
    return replace(feed, next_poll_at=feed.now + timedelta(seconds=seconds))


def _last_entry_at(feed: FeedState, published: Sequence[datetime], new: int) -> datetime:
    """All that a first poll finds is new to us, however old, so only the entries' own times tell."""
    is_first_poll = not feed.last_success_at
    if is_first_poll and published:
        return max(published)
    if new and not is_first_poll:
        return feed.now
    return feed.last_entry_at or feed.now


def _overflowed(feed: FeedState, sightings: Sequence[Sighting], new: int) -> bool:
    """Tell whether every entry was new, so that others may have come and gone unseen."""
    if not feed.last_success_at or new < FEWEST_TO_OVERFLOW:
        return False
    return new >= len({url_key(sighting.url) for sighting in sightings})
