import asyncio

import pytest

from ingest.web.client import Journey
from ingest.web.faults import HostPausedError
from worker.coordinator.polling.downloading import download


@pytest.mark.parametrize(
    ("redirected", "pauses", "waits"),
    [
        (False, [10, 10], 2),
        (False, [120], 0),
        (False, [30, 30], 1),
        (True, [302, 298], 2),
        (True, [3600], 0),
        (True, [300] * 9, 4),
    ],
)
def test_a_near_turn_is_waited_for_and_after_a_redirect_a_further_one(redirected, pauses, waits):
    journey, waited = Journey("https://example.com/rss", "feed"), []
    if redirected:
        journey.redirect(302, "/feed.xml")

    class Client:
        async def follow(self, journey):
            if len(waited) < len(pauses):
                raise HostPausedError("example.com", pauses[len(waited)])

    async def wait(seconds):
        waited.append(seconds)

    if waits == len(pauses):
        asyncio.run(download(Client(), journey, wait))
    else:
        with pytest.raises(HostPausedError):
            asyncio.run(download(Client(), journey, wait))
    assert waited == pauses[:waits]
