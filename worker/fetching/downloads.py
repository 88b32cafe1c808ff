"""The download of one task's page. A large body waits on disk, so that a worker's memory is bounded."""

import asyncio
from dataclasses import replace
from tempfile import SpooledTemporaryFile

from ingest.errors import RejectedError
from ingest.web.client import Client, Journey
from ingest.web.faults import HostPausedError
from ingest.web.page import Page
from ingest.web.robots import LONGEST_CRAWL_DELAY
from ingest.web.urls import host_of
from schema.database import is_outage
from schema.worklist.hosts import TURN_SECONDS
from schema.worklist.tasks import Task

BYTES_IN_MEMORY = 2**19
TEMPORARY_REDIRECT = 302


class Downloaded:
    """A download, from when it begins until its page has been read."""

    def __init__(self, task: Task) -> None:
        self._body = SpooledTemporaryFile(BYTES_IN_MEMORY, prefix="newsrake-")  # noqa: SIM115
        self._journey = Journey(task.url, "page", body=self._body)
        self._resumes_at = task.redirect
        self._result: Page | Exception = RejectedError("internal_error", "the download did not end")
        self.awaits_turn = False
        """It is between two redirects of one host, and costs nothing meanwhile."""

    @property
    def reached(self) -> str | None:
        """Where redirects have led so far."""
        return self._journey.url if self._journey.redirects else None

    async def run(self, client: Client) -> None:
        try:
            if self._resumes_at:
                self._journey.redirect(TEMPORARY_REDIRECT, self._resumes_at)
            self._result = await self._follow(client)
        except RejectedError as error:
            self._result = error.with_traceback(None)  # Its frames hold the response.
        except Exception as error:
            if is_outage(error):
                raise
            self._result = error

    async def _follow(self, client: Client) -> Page:
        while True:
            try:
                return (await client.follow(self._journey)).page
            except HostPausedError as pause:
                if not self._is_back_at_a_host() or pause.seconds > LONGEST_CRAWL_DELAY + TURN_SECONDS:
                    raise
                self.awaits_turn = True
                await asyncio.sleep(pause.seconds)
                self.awaits_turn = False

    def _is_back_at_a_host(self) -> bool:
        """Such a journey may carry a cookie, so it cannot be handed back and taken up by another worker."""
        *earlier, latest = map(host_of, [self._journey.start, *self._journey.redirects])
        return latest in earlier

    def page(self) -> Page:
        """Return the page or raise the download's error. It can be called once."""
        with self._body:
            if isinstance(self._result, Exception):
                raise self._result
            self._body.seek(0)
            return replace(self._result, body=self._body.read())
