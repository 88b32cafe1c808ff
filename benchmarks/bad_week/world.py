"""The truth: what each publisher has published, and when it is at fault. `at` and `now` are seconds of the week."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from aiohttp import web

from benchmarks.bad_week.prose import Text

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86_400, 7 * 86_400

Answer = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Version(NamedTuple):
    at: float
    text: Text


@dataclass(eq=False)
class Story:
    kind: str
    path: str
    guid: str
    versions: list[Version]
    """A version may repeat the text of the last, so that only the feed's time changes."""
    until: float = inf
    """When another story takes its address."""
    broken: Answer | None = None
    """What its page always answers. Such a story cannot be had."""
    entry_content: str = ""
    entry_date: str = ""
    canonical: str = ""
    listed: float | None = None
    """The real time at which a feed first gave it out."""
    requests: list[float] = field(default_factory=list)

    @property
    def at(self) -> float:
        return self.versions[0].at

    def version(self, now: float) -> Version:
        return next(version for version in reversed(self.versions) if version.at <= now)


@dataclass(eq=False)
class Spell:
    """A time in which a publisher gives one answer for all pages. It counts from the first request that meets it."""

    kind: str
    at: float
    length: float
    answer: Answer
    covers_feed: bool = False
    detail: str = ""
    ends: float = inf
    """In real time."""
    answers: int = 0

    def __str__(self) -> str:
        return f"{self.kind} {self.detail}".strip() + f" at hour {self.at / HOUR:.0f}, for {self.length / HOUR:.1f}"

    def meets(self, now: float, speed: float) -> bool:
        """It runs out even while the calendar stands still, as the service's tries do."""
        if now < self.at or time.monotonic() >= self.ends:
            return False
        if not self.answers:
            self.ends = time.monotonic() + self.length / speed
        self.answers += 1
        return True


@dataclass(eq=False)
class Site:
    number: int
    role: str
    language: str
    feed_format: str
    address_style: str
    dates_pages: bool
    has_teasers: bool
    has_etags: bool
    lastmod_advances: bool = False
    uses_redirector: bool = False
    crawl_delay: float = 0
    """In real seconds."""
    stories: list[Story] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)

    def __str__(self) -> str:
        dated = "dated" if self.dates_pages else "undated"
        spells = "".join(f"; {spell}" for spell in self.spells)
        return f"{self.role}, {self.language}, {self.feed_format}, {self.address_style}, {dated}{spells}"

    def current(self, now: float) -> list[Story]:
        return [story for story in self.stories if story.at <= now < story.until]


class Blow(NamedTuple):
    """Something is done to the service, with news just before it and just after."""

    kind: str
    at: float
    news: list[Story]
