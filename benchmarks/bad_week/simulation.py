"""Playing the week against `newsrake run`."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path
from random import Random

from benchmarks.bad_week import texts
from benchmarks.bad_week.blows import Service
from benchmarks.bad_week.clock import Calendar
from benchmarks.bad_week.plot import Plot
from benchmarks.bad_week.serving import Web
from benchmarks.bad_week.waits import LONGEST_WAIT
from benchmarks.bad_week.watching import Watcher
from benchmarks.bad_week.world import WEEK, Blow, Story
from tests.harness import Newsrake, eventually

TICK, CHECK_SECONDS = 0.05, 1.0


@dataclass(frozen=True)
class Form:
    seed: int
    publishers: int
    stories: int
    """Ordinary ones, for each publisher."""
    blows: Sequence[str]
    week_seconds: float
    """Real, and without the times at which the calendar stands still."""
    overtime_seconds: float
    """How long the service may go on after the week, with no new stories or faults."""
    slow_retries: bool = False


class Week:
    def __init__(self, form: Form) -> None:
        self.form, self._rng = form, Random(form.seed)
        self.plot = Plot(form.seed, form.publishers, form.stories, form.blows, form.week_seconds / 7)
        self.sites, self.calendar = self.plot.sites, Calendar(form.week_seconds)
        self.settings = self.calendar.settings(form.publishers, form.slow_retries)
        self.web = Web(self.sites, self.calendar)
        self.blows_dealt: list[tuple[str, float, float]] = []
        """Each with the real times at which it was dealt, and at which the news after it was stored."""

    def play(self, folder: Path) -> None:
        with self.web, Newsrake(folder, **self.settings) as newsrake:
            newsrake("db", "url")
            self._service = Service(newsrake, self.web.feeds, self._rng)
            eventually(lambda: self.web.polls)
            with Watcher(newsrake.database_url, self.sites) as self.watcher:
                try:
                    eventually(lambda: self.watcher.statuses)
                    self.began = time.monotonic()
                    for not_past in self._holds():
                        self.calendar.advance(not_past)
                        time.sleep(TICK)
                    self._overtime()
                finally:
                    self._service.thaw()
        logs = [line for run in newsrake.started[1:] for line in run.log.read_text().splitlines()]
        self.faults["faults that the service logged as its own"] = [line for line in logs if "fault in news" in line]

    def _holds(self) -> Iterator[float]:
        """Yield, for each tick, the moment that the calendar may not pass.

        It stands still during a blow, and before an unstored story's address is reused. Otherwise a restart of ten
        seconds would cost hours of the week. Waits are counted all the while.
        """
        perishable = [story for site in self.sites for story in site.stories if story.until < inf]
        stops = [(blow.at, self._deal(blow)) for blow in self.plot.blows]
        stops += [(story.until - 1, self._await([story], story.until - 1)) for story in perishable]
        for at, hold in [*sorted(stops, key=lambda stop: stop[0]), (WEEK + 1, iter(()))]:
            while self.calendar.now < at:
                yield at
            yield from hold

    def _deal(self, blow: Blow) -> Iterator[float]:
        strikes = time.monotonic() + self._rng.uniform(0, self.settings["poll_max_seconds"])
        while time.monotonic() < strikes:
            yield blow.at
        for is_dealt in self._service.suffer(blow.kind):
            yield blow.at + is_dealt
        yield blow.at + 1
        yield from self._await(blow.news, blow.at + 1)
        self.blows_dealt.append((blow.kind, strikes, time.monotonic()))

    def _await(self, stories: list[Story], moment: float) -> Iterator[float]:
        gives_up = time.monotonic() + LONGEST_WAIT
        while time.monotonic() < gives_up and not all(story in self.watcher.stored for story in stories):
            if self._service.process.poll() is not None:
                raise RuntimeError(f"the service has ended by itself:\n{self._service.process.log.read_text()[-3000:]}")
            yield moment

    def _overtime(self) -> None:
        self.week_ended = time.monotonic()
        while True:
            self.calendar.advance(inf)
            self.ended = time.monotonic()
            is_over = self.ended - self.week_ended > self.form.overtime_seconds
            if is_over or self.watcher.has_seen_all():
                self.faults = texts.faults_at_the_end(self.web, self.sites, self.watcher)
                if is_over or not any(self.faults.values()):
                    break
            time.sleep(CHECK_SECONDS)
        on_the_way, self.passing = texts.faults_on_the_way(self.web, self.sites, self.watcher)
        self.faults |= on_the_way
