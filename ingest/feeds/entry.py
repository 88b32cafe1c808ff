"""What every feed format is read into."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Entry:
    """Times are in UTC. No text holds a NUL or a lone surrogate."""

    url: str
    """Absolute, and otherwise as the feed writes it."""
    title: str = ""
    published: datetime | None = None
    """The publication time, else the update time."""
    updated: datetime | None = None
    summary: str = ""
    """Plain text."""
    content: str = ""
    """The story as HTML, when the feed carries it."""
    authors: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    language: str = ""
    guid: str = ""
    """The feed's own id for the entry, if it gives one."""


@dataclass(frozen=True, slots=True)
class Feed:
    entries: tuple[Entry, ...]
    title: str = ""
    language: str = ""
    children: tuple[Entry, ...] = ()
    """The sitemaps that a sitemap index lists, those most likely to hold news first."""
    faults: tuple[str, ...] = ()
    """What could not be read, though the rest could."""
