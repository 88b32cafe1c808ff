"""Noticing a process that hangs, and making the page that hung or crashed it answer for it."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.sharedctypes import RawValue
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Have the kernel kill this process if the block overruns. No handler could interrupt a hang in C."""
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def cause_of_death(exit_code: int) -> tuple[str, str]:
    if exit_code == -signal.SIGALRM:
        return "parse_timeout", "reading the page took longer than parse_seconds"
    return "crashed", f"the process that was reading the page ended with {describe_exit(exit_code)}"


def describe_exit(exit_code: int) -> str:
    return (signal.strsignal(-exit_code) or "a signal").lower() if exit_code < 0 else f"status {exit_code}"


class CrashRecord:
    """Memory shared between a process, its supervisor and the process that replaces it."""

    def __init__(self) -> None:
        self.reading = RawValue("q", 0)
        self.exit_code = RawValue("i", 0)
        self._seen_at = RawValue("d", 0)
        self.loop: AbstractEventLoop | None = None
        """In a process that works on an event loop, the loop itself must show that it is alive."""

    def show_life(self) -> None:
        if self.loop:
            self.loop.call_soon_threadsafe(self._expect_in, 0)
        else:
            self._expect_in(0)

    def silent_for(self) -> float:
        return float(time.monotonic() - self._seen_at.value)

    def _expect_in(self, seconds: float) -> None:
        self._seen_at.value = time.monotonic() + seconds

    @contextmanager
    def watch(self, url_id: int, seconds: float) -> Iterator[None]:
        self.reading.value = url_id
        self._expect_in(seconds)
        try:
            with time_limit(seconds):
                yield
        finally:
            self.reading.value = 0
            self._expect_in(0)
