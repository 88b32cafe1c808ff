"""The week's time, and the settings that go with it.

Two scales are at work. The calendar, on which stories appear and faults last, runs about a thousand times too fast, and
so do the service's polls and retries. Five minutes of it would be less than any restart takes. So all else that a story
can wait for is only ten times too fast, and waits are counted at that scale: five minutes are thirty real seconds.
"""

import time
from bisect import bisect_left
from math import inf

from benchmarks.bad_week.world import WEEK
from worker.settings import Settings

WAIT_SCALE = 10
LEAST_RETRY_SECONDS, LEAST_POLL_SECONDS = 0.01, 0.1
MOST_POLLS_A_SECOND = 30
"""The processor is no faster for the calendar, so with many publishers the polls are further apart."""


class Calendar:
    def __init__(self, week_seconds: float) -> None:
        self.speed, self.now = WEEK / week_seconds, 0.0
        self._moments: list[float] = []
        self._real_times: list[float] = []

    def advance(self, not_past: float) -> None:
        real = time.monotonic()
        passed = real - self._real_times[-1] if self._real_times else 0.0
        self.now = max(self.now, min(self.now + passed * self.speed, not_past))
        self._moments.append(self.now)
        self._real_times.append(real)

    def real_time(self, moment: float) -> float:
        """Return when the calendar reached a moment."""
        at = bisect_left(self._moments, moment)
        return self._real_times[at] if at < len(self._real_times) else inf

    def settings(self, publishers: int, slow_retries: bool) -> dict[str, float]:
        usual = Settings()
        retry_speed = WAIT_SCALE if slow_retries else self.speed
        return {
            "poll_min_seconds": max(usual.poll_min_seconds / self.speed, LEAST_POLL_SECONDS),
            "poll_max_seconds": max(usual.poll_max_seconds / self.speed, publishers / MOST_POLLS_A_SECOND),
            "full_poll_seconds": usual.full_poll_seconds / self.speed,
            "retry_seconds": max(usual.retry_seconds / retry_speed, LEAST_RETRY_SECONDS),
            "host_delay": usual.host_delay / WAIT_SCALE,
            "lease_seconds": usual.lease_seconds / WAIT_SCALE,
            "download_seconds": usual.download_seconds / WAIT_SCALE,
        }
