"""A feed's state after a poll, and what is due next. Nothing here reads a clock, the network or the database."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from ingest.errors import RejectedError
from ingest.feeds import pace
from ingest.feeds.sitemap_index import LEADING_SITEMAPS
from schema.feeds.polling import FeedState
from schema.feeds.sitemaps import Sitemap
from worker.coordinator.polling.listing import Listed
from worker.coordinator.polling.sightings import NEWS_AGE
from worker.terminal import printable

MAX_ERROR_LENGTH = 500
FEWEST_TO_OVERFLOW = 3
LONGEST_SILENCE = 3650 * pace.DAY
ACTIVE_SITEMAPS, OTHER_SITEMAPS = 5, 10
PARTLY_READ = "partly_read"


def with_no_future(feed: FeedState) -> FeedState:
    """Undo what a clock that was ahead has left in the feed's past."""

    def past(moment: datetime | None) -> datetime | None:
        return moment and min(moment, feed.now)

    return replace(
        feed,
        last_success_at=past(feed.last_success_at),
        last_new_at=past(feed.last_new_at),
        last_entry_at=past(feed.last_entry_at),
    )


def is_due_in_full(last_full_poll_at: datetime | None, now: datetime, full_poll_seconds: float) -> bool:
    """Some servers answer 304 for ever, so now and then a document is asked for without validators."""
    return not last_full_poll_at or not 0 <= (now - last_full_poll_at).total_seconds() < full_poll_seconds


def after_success(feed: FeedState, listed: Listed, read_anything: bool, bounds: pace.Bounds) -> FeedState:
    published = [min(moment, feed.now) for moment in listed.published]
    since_new = (feed.now - feed.last_new_at).total_seconds() if feed.last_new_at else None
    gap = pace.usual_gap([moment.timestamp() for moment in published], feed.gap, listed.new, since_new)
    last_entry_at = _last_entry_at(feed, published, listed.new)
    silence = (feed.now - last_entry_at).total_seconds()
    # When every entry was new, others may have come and gone unseen.
    overflowed = bool(feed.last_success_at) and listed.new >= max(FEWEST_TO_OVERFLOW, listed.entries)
    wait = bounds.shortest if listed.locked else pace.wait_after_success(gap, silence, overflowed, bounds)
    succeeded = replace(
        feed,
        gap=gap,
        failures=0,
        last_error=_what_was_left_out(feed, listed, read_anything),
        last_success_at=feed.now,
        last_new_at=feed.now if listed.new else feed.last_new_at,
        last_entry_at=last_entry_at,
        quiet_at=last_entry_at + timedelta(seconds=min(pace.unusual_silence(gap), LONGEST_SILENCE)),
    )
    return postponed(succeeded, wait, bounds)


def after_failure(feed: FeedState, error: RejectedError, bounds: pace.Bounds) -> FeedState:
    blamed = replace(feed, failures=feed.failures + 1, last_error=error_line(error))
    return postponed(blamed, pace.wait_after_failure(blamed.failures, bounds), bounds)


def after_fatal_reads(feed: FeedState, bounds: pace.Bounds) -> FeedState:
    """The feed stays a suspect, so that one more death is enough for the next, longer wait."""
    error = RejectedError("crashed", "the poller keeps ending while it reads this feed")
    return replace(after_failure(feed, error, bounds), unfinished_reads=1)


def after_hold_up(feed: FeedState, why: str, bounds: pace.Bounds) -> FeedState:
    """The service's own trouble is noted, and is no failure of the feed's."""
    last_error = feed.last_error if feed.failures else error_line(RejectedError("held_up", why))
    return postponed(replace(feed, last_error=last_error), bounds.shortest, bounds)


def postponed(feed: FeedState, seconds: float, bounds: pace.Bounds) -> FeedState:
    return replace(feed, next_poll_at=feed.now + timedelta(seconds=min(seconds, bounds.longest)), unfinished_reads=0)


def error_line(error: RejectedError) -> str:
    return printable(str(error))[:MAX_ERROR_LENGTH]


def _last_entry_at(feed: FeedState, published: Sequence[datetime], new: int) -> datetime:
    """All that a first poll finds is new to us, however old, so only the entries' own times tell."""
    is_first_poll = not feed.last_success_at
    if is_first_poll and published:
        return max(published)
    if new and not is_first_poll:
        return feed.now
    return feed.last_entry_at or feed.now


def _what_was_left_out(feed: FeedState, listed: Listed, read_anything: bool) -> str | None:
    if listed.locked:
        return f"held_up: another transaction has locked {listed.locked} of its addresses"
    if listed.faults:
        more = f"; and {len(listed.faults) - 1} more" if len(listed.faults) > 1 else ""
        return error_line(RejectedError(PARTLY_READ, listed.faults[0] + more))
    # An index's faults are found anew at each poll, from its sitemaps.
    still_holds = not read_anything and not feed.is_index and (feed.last_error or "").startswith(PARTLY_READ)
    return feed.last_error if still_holds else None


def is_resting(sitemap: Sitemap, now: datetime, longest: float) -> bool:
    return bool(sitemap.resting_until and 0 < (sitemap.resting_until - now).total_seconds() <= longest)


def sitemaps_to_ask(ranked: Sequence[Sitemap], now: datetime, longest: float) -> list[Sitemap]:
    """Choose the likeliest to hold news, those that lately had some, and in turn the others that may have changed."""
    awake = [sitemap for sitemap in ranked if not is_resting(sitemap, now, longest)]
    leading, rest = awake[:LEADING_SITEMAPS], awake[LEADING_SITEMAPS:]

    def age(moment: datetime | None) -> timedelta:
        return now - moment if moment and moment <= now else timedelta.max

    def may_have_changed(sitemap: Sitemap) -> bool:
        return not sitemap.lastmod or (sitemap.lastmod != sitemap.lastmod_read and now - sitemap.lastmod < NEWS_AGE)

    active = sorted((s for s in rest if age(s.last_new_at) < NEWS_AGE), key=lambda s: age(s.last_new_at))
    del active[ACTIVE_SITEMAPS:]
    others = [sitemap for sitemap in rest if sitemap not in active and may_have_changed(sitemap)]
    others.sort(key=lambda sitemap: age(sitemap.asked_at), reverse=True)
    return leading + active + others[:OTHER_SITEMAPS]
