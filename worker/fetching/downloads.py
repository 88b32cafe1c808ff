"""The download of one of a task's pages. A large body waits on disk, so that a worker's memory is bounded."""

import asyncio
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Self

from ingest.article.model import Article
from ingest.article.onward import Refresh
from ingest.errors import RejectedError
from ingest.web.client import Client, Journey
from ingest.web.faults import HostPausedError
from ingest.web.page import Page
from ingest.web.robots import LONGEST_CRAWL_DELAY
from ingest.web.urls import host_of
from schema.database import is_outage
from schema.worklist.hosts import TURN_SECONDS

BYTES_IN_MEMORY = 2**19
PERMANENT_REDIRECT, TEMPORARY_REDIRECT = 301, 302


def without_frames[Error: Exception](error: Error) -> Error:
    """They hold the response, or every page of a batch. Only a fault in newsrake needs them, for the log."""
    if isinstance(error, RejectedError | HostPausedError):
        error.__traceback__ = error.__context__ = error.__cause__ = None
    return error


class StorySoFar(NamedTuple):
    first_page: Page
    """Without its body."""
    article: Article
    pages: int


class Download:
    """From when it begins until its page has been read. `resumes_at` is where an earlier attempt's redirects led."""

    def __init__(self, url: str, resumes_at: str | None = None, story: StorySoFar | None = None) -> None:
        self.story = story
        """The earlier pages, if this is a later one."""
        self.awaits_turn = False
        """It cannot be handed back while it waits for its host, but costs nothing meanwhile."""
        self._journey = Journey(url, "page")
        self._redirect = (TEMPORARY_REDIRECT, resumes_at) if resumes_at else None
        self._result: Page | Exception = RejectedError("internal_error", "the download did not end")

    @property
    def reached(self) -> str | None:
        """Where redirects have led so far."""
        return self._journey.url if self._journey.redirects and not self.story else None

    def refreshed(self, refresh: Refresh) -> Self:
        """Go on as after any redirect. Search engines too take a refresh without a delay for a permanent one."""
        self._redirect = (TEMPORARY_REDIRECT if refresh.seconds else PERMANENT_REDIRECT, refresh.url)
        return self

    async def run(self, client: Client) -> None:
        self._journey.body = SpooledTemporaryFile(BYTES_IN_MEMORY, prefix="newsrake-")  # noqa: SIM115
        try:
            if self._redirect:
                self._journey.redirect(*self._redirect)
            self._result = await self._follow(client)
        except Exception as error:
            if is_outage(error):
                raise
            self._result = without_frames(error)

    async def _follow(self, client: Client) -> Page:
        while True:
            try:
                return (await client.follow(self._journey)).page
            except HostPausedError as pause:
                if self._can_be_handed_back() or pause.seconds > LONGEST_CRAWL_DELAY + TURN_SECONDS:
                    raise
                self.awaits_turn = True
                await asyncio.sleep(pause.seconds)
                self.awaits_turn = False

    def _can_be_handed_back(self) -> bool:
        """Another worker would lack the earlier pages, or the cookie of a host that the journey has come back to."""
        *earlier, latest = map(host_of, [self._journey.start, *self._journey.redirects])
        return not self.story and latest not in earlier

    def page(self) -> Page:
        """Return the page or raise the download's error. It can be called once."""
        with self._journey.body as body:
            if isinstance(self._result, Exception):
                raise self._result
            body.seek(0)
            return replace(self._result, body=body.read())
