"""How long stories waited, when work stood still, and whether `status` said so. Times are real unless they say not."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from benchmarks.bad_week.clock import WAIT_SCALE, Calendar
from benchmarks.bad_week.world import MINUTE, Site, Story
from schema.worklist.retries import Retries
from worker.settings import Settings

LONGEST_WAIT = 5 * MINUTE / WAIT_SCALE
STANDSTILL = 1.5 * MINUTE / WAIT_SCALE
USUAL_RETRIES = Retries(Settings().max_attempts, Settings().retry_seconds)


class Wait(NamedTuple):
    site: Site
    story: Story
    began: float
    ended: float

    @property
    def minutes(self) -> float:
        """Of the week. Retries run too fast here, so each repeated request adds the whole of its default wait."""
        requests = sum(at < self.ended for at in self.story.requests)
        retries = sum(USUAL_RETRIES.wait_after(attempts) for attempts in range(1, requests))
        return ((self.ended - self.began) * WAIT_SCALE + retries) / MINUTE


class Standstill(NamedTuple):
    of: str
    began: float
    ended: float


def healthy_waits(
    sites: list[Site], calendar: Calendar, stored: dict[Story, float], longest_poll: float, end: float
) -> Iterator[Wait]:
    """A wait begins when a poll finds the story, or should have, and ends when the story can be read in SQL.

    Left out are backlogs, hosts that ask for a delay, and stories whose publisher was at fault in their five minutes.
    """
    for site in sites:
        spells = [(calendar.real_time(spell.at), spell.ends) for spell in site.spells]
        for story in site.stories:
            if story.broken or story.kind == "backlog" or site.crawl_delay:
                continue
            published, ended = calendar.real_time(story.at), stored.get(story, end)
            began = min(story.listed or end, published + longest_poll)
            if not any(since <= min(ended, began + LONGEST_WAIT) and until >= published for since, until in spells):
                yield Wait(site, story, began, ended)


def standstills(polls: list[float], waits: list[Wait], stored: list[float], end: float) -> Iterator[Standstill]:
    """No feed was asked for; or a healthy story had been listed, and no story at all was stored.

    A story that is never stored counts as missing and as late, and does not make each quiet time a standstill too.
    """
    for earlier, later in pairwise([*polls, end]):
        if later - earlier > STANDSTILL:
            yield Standstill("polling", earlier, later)
    for earlier, later in pairwise([*sorted(stored), end]):
        if later - earlier > STANDSTILL:
            listed = [wait.story.listed or end for wait in waits if later <= wait.ended < end]
            if later - (began := max(earlier, min(listed, default=end))) > STANDSTILL:
                yield Standstill("storing", began, later)


def wording(problem: str) -> str:
    return re.sub(r"\d[\d.,]*", "N", problem)


def reports_of(standstill: Standstill, statuses: list[tuple[float, list[str]]]) -> list[tuple[float, str]]:
    """Return the seconds after which `status` named each problem. One that it had named all along does not count."""
    before = [set(map(wording, problems)) for at, problems in statuses if 0 < standstill.began - at < STANDSTILL]
    standing = set.intersection(*before) if before else set()
    during = [(at, problems) for at, problems in statuses if standstill.began <= at <= standstill.ended]
    return [(at - standstill.began, p) for at, problems in during for p in problems if wording(p) not in standing]
