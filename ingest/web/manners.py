"""The rules of politeness, and the shared memory of hosts that the client needs in order to keep them."""

from dataclasses import dataclass
from typing import Protocol

FAILURES_BEFORE_BACKOFF = 5
LONGEST_BACKOFF = 1800.0


def backoff(failures: int) -> float:
    """Return how long to leave a host alone after this many failures in a row."""
    if failures < FAILURES_BEFORE_BACKOFF:
        return 0.0
    return min(2.0 ** min(failures - FAILURES_BEFORE_BACKOFF + 1, 20), LONGEST_BACKOFF)


@dataclass(frozen=True, slots=True)
class Visit:
    """How one request to a host went."""

    failed: bool = False
    pause: float | None = None


class Hosts(Protocol):
    """What all processes know of each host."""

    async def enter(self, host: str) -> None:
        """Wait for the turn to send one request; raise HostPausedError if the host is paused."""

    async def leave(self, host: str, visit: Visit) -> None:
        """End the turn: the host has begun to answer, or has failed to."""

    async def robots(self, origin: str) -> str | None:
        """Return the site's robots.txt, if a fresh copy is known."""

    async def remember_robots(self, host: str, origin: str, text: str, crawl_delay: float) -> None: ...
