"""Killing and freezing the service's processes."""

import time
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from subprocess import Popen

import psutil

from benchmarks.bad_week.clock import WAIT_SCALE
from tests.harness import Newsrake, children

KILLS = ("kill worker", "kill coordinator", "kill service", "kill valkey", "kill postgres", "freeze coordinator")
# The service cannot mend these by itself, so they show what `status` says.
LONG_STOPS = ("stop service", "freeze valkey")
STOP_SECONDS = 100 / WAIT_SCALE
FROZEN_CHILD_SECONDS = 600 / WAIT_SCALE


class Service:
    """`newsrake run`, started again when it is killed, as a service manager would."""

    def __init__(self, newsrake: Newsrake, feeds: list[str], rng: Random) -> None:
        self._newsrake, self._rng = newsrake, rng
        self.process: Popen = newsrake.start("run", *feeds)
        self._frozen: list[psutil.Process] = []

    def suffer(self, blow: str) -> Iterator[bool]:
        """Deal a blow and undo it, in steps that take no time. Each step says whether it has been dealt."""
        action, victim = blow.split()
        while not (target := self._find(victim)):
            yield False
        with suppress(psutil.NoSuchProcess):
            if action == "freeze":
                self._frozen.append(target)
                target.suspend()
            else:
                target.kill()
        is_childs_turn = action == "freeze" and victim != "valkey"
        lasts = FROZEN_CHILD_SECONDS if is_childs_turn else STOP_SECONDS if blow in LONG_STOPS else 0
        ends = time.monotonic() + lasts
        while time.monotonic() < ends and (not is_childs_turn or target.is_running()):
            yield True
        self.thaw()
        if victim == "service":
            self.process.wait()
            self.process = self._newsrake.start("run")

    def thaw(self) -> None:
        while self._frozen:
            with suppress(psutil.NoSuchProcess):
                self._frozen.pop().resume()

    def _find(self, victim: str) -> psutil.Process | None:
        if victim == "service":
            return psutil.Process(self.process.pid)
        if victim in {"valkey", "postgres"}:
            return getattr(self._newsrake.servers, victim).process()
        return self._rng.choice(children(self.process, victim) or [None])
