"""What a feed's new entry for a known address says has happened there. It needs no database."""

from datetime import datetime, timedelta
from typing import NamedTuple

from ingest.feeds.entry import Entry
from schema.worklist.states import Change

REPUBLISHED_AFTER = timedelta(hours=1)
"""Some feeds compute each entry's time anew for each request, so a smaller step alone means nothing."""
NEXT_ISSUE_AFTER = timedelta(hours=12)
"""Two feeds of a site give one story different ids, and times that differ a little."""


class Listed(NamedTuple):
    """What is kept of the last entry."""

    title: str
    guid: str | None
    """None if the entry was listed before these were kept."""
    time: datetime | None


def change_of(before: Listed, entry: Entry, same_feed: bool) -> Change | None:
    """The entry is from the site's own feed, or from the feed that listed the address first."""
    time = entry.updated or entry.published
    step = time - before.time if time and before.time else None
    later = step is not None and step > timedelta(0)
    renamed = bool(entry.guid) and entry.guid != before.guid
    if not same_feed:
        if renamed and step is not None and step >= NEXT_ISSUE_AFTER and entry.published == time:
            return "entry"
        return "time" if entry.updated and (later or not before.time) else None
    if renamed and (later or (step is None and before.guid)):
        return "entry"
    retitled = bool(entry.title and before.title) and entry.title != before.title
    if entry.updated:
        if later or not before.time:
            return "title" if retitled else "time"
        return None
    if retitled and (step is None or step >= timedelta(0)):
        return "title"
    return "time" if step is not None and step >= REPUBLISHED_AFTER else None
