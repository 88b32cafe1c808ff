"""The shared memory of hosts that the client needs in order to be polite."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Visit:
    """How one request to a host went."""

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
