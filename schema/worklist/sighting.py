"""An address as a feed or a list gives it."""

from dataclasses import dataclass
from datetime import datetime

from ingest.feeds.entry import Entry


@dataclass(frozen=True, slots=True)
class Sighting:
    url: str
    """The clean address."""
    link: str
    """The address as it was written."""
    fresh: bool = False
    entry: Entry | None = None
    own_feed: bool = False
    labels: tuple[str, ...] = ()
    time: datetime | None = None
