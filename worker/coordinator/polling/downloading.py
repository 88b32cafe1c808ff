"""Downloading a feed from a host whose turn may be some way off."""

import asyncio
from collections.abc import Awaitable, Callable

from ingest.web.client import Client, Download, Journey
from ingest.web.faults import HostPausedError
from ingest.web.robots import LONGEST_CRAWL_DELAY

PATIENCE_SECONDS = 45.0
# To give up after a redirect is to begin again with the first request, whose turn is followed by the same wait.
PATIENCE_AFTER_REDIRECT = LONGEST_CRAWL_DELAY + PATIENCE_SECONDS
MOST_WAIT_AFTER_REDIRECT = 4 * PATIENCE_AFTER_REDIRECT  # Pages and other feeds may take the turns between.
SHORTEST_WAIT = 0.05

Wait = Callable[[float], Awaitable[object]]


async def download(client: Client, journey: Journey, wait: Wait = asyncio.sleep) -> Download:
    """Wait for turns that are near. Raise HostPausedError for one that is far off."""
    waited: dict[int, float] = {}
    while True:
        try:
            return await client.follow(journey)
        except HostPausedError as pause:
            redirects, seconds = len(journey.redirects), max(pause.seconds, SHORTEST_WAIT)
            waited[redirects] = waited.get(redirects, 0) + seconds
            if redirects:
                too_long = seconds > PATIENCE_AFTER_REDIRECT or waited[redirects] > MOST_WAIT_AFTER_REDIRECT
            else:
                too_long = waited[redirects] > PATIENCE_SECONDS
            if too_long:
                raise
        await wait(seconds)
