"""Fetching pages and feeds: each redirect is followed by hand, so that every request keeps the manners."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BytesIO
from typing import IO, Literal, NamedTuple, Self
from urllib.parse import urljoin

from yarl import URL

from ingest.errors import NotArticleError, RejectedError
from ingest.web.body import read_body
from ingest.web.cookies import Cookies
from ingest.web.faults import LastingError, PassingError, SkippedError, fault_of_status, pause_asked
from ingest.web.guard import Guard, Networks
from ingest.web.manners import Hosts, Visit
from ingest.web.page import Page
from ingest.web.robots import Robots
from ingest.web.transport import Transport
from ingest.web.urls import basic_authorization, clean_url, escaped, host_of, request_url, with_login_of

MAX_REDIRECTS = 10
MAX_ROBOTS_BYTES = 512_000
ROBOTS_CACHE_SECONDS, ROBOTS_CACHE_SITES = 600, 1000
REDIRECTS, PERMANENT_REDIRECTS = {301, 302, 303, 307, 308}, {301, 308}
MOST_VISITS = 2  # A site may send a reader away for a cookie, and back.
MAX_KEPT_HEADER_LENGTH = 1000
NOT_PAGES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")

Kind = Literal["page", "feed", "robots"]
ACCEPT: dict[Kind, str] = {
    "page": "text/html,application/xhtml+xml;q=0.9,*/*;q=0.1",
    "feed": "application/rss+xml,application/atom+xml,application/feed+json,application/xml;q=0.9,*/*;q=0.5",
    "robots": "text/plain,*/*;q=0.1",
}


@dataclass(frozen=True)
class Limits:
    user_agent: str
    seconds: float
    page_bytes: int
    feed_bytes: int
    allowed: Networks = ()


@dataclass(frozen=True, slots=True)
class Download:
    page: Page
    unchanged: bool = False
    """The server answered 304, and the page is empty."""
    etag: str = ""
    last_modified: str = ""
    moved_to: str = ""
    """The new address, if every redirect was permanent."""


class _Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    gzipped: bytes


class _KeptRobots(NamedTuple):
    expires: float
    task: asyncio.Task[Robots]


@dataclass
class Journey:
    """One download, from redirect to redirect. After a HostPausedError it can be followed on from where it stopped."""

    start: str
    kind: Kind
    etag: str = ""
    last_modified: str = ""
    body: IO[bytes] = field(default_factory=BytesIO)
    """Given a file, the body is written there, and the page's own stays empty."""
    redirects: list[str] = field(default_factory=list, init=False)
    permanent: bool = field(default=True, init=False)
    seconds_spent: float = field(default=0.0, init=False)
    cookies: Cookies = field(default_factory=Cookies, init=False)

    @property
    def url(self) -> str:
        return self.redirects[-1] if self.redirects else self.start

    def headers(self, target: URL) -> dict[str, str]:
        headers = {
            "Accept": ACCEPT[self.kind],
            "If-None-Match": self.etag,
            "If-Modified-Since": self.last_modified,
            "Authorization": basic_authorization(with_login_of(self.start, self.url)),
            "Cookie": self.cookies.header_for(str(target)),
        }
        return {name: value for name, value in headers.items() if value}

    def redirect(self, status: int, location: str) -> None:
        try:
            url = escaped(urljoin(self.url, escaped(location.strip()))).partition("#")[0]
        except ValueError as error:
            raise LastingError("bad_url", f"redirect: {error}") from None
        if len(self.redirects) >= MAX_REDIRECTS or [self.start, *self.redirects].count(url) >= MOST_VISITS:
            raise LastingError("redirect_loop", f"the redirects go round, or are more than {MAX_REDIRECTS}")
        self.redirects.append(url)
        self.permanent &= status in PERMANENT_REDIRECTS

    def download(self, answer: _Answer) -> Download:
        moved = self.url != self.start
        page = Page(
            body=self.body.getvalue() if isinstance(self.body, BytesIO) else b"",
            url=self.url,
            content_type=_header(answer.headers, "Content-Type"),
            requested_url=self.start if moved else "",
            gzipped=answer.gzipped,
            temporary_redirect=moved and not self.permanent,
        )
        moved_to = with_login_of(self.start, self.url) if moved and self.permanent else ""
        etag, modified = _header(answer.headers, "ETag"), _header(answer.headers, "Last-Modified")
        return Download(page, answer.status == 304, etag, modified, moved_to)


class Client:
    def __init__(self, limits: Limits, hosts: Hosts) -> None:
        self._limits, self._hosts = limits, hosts
        self._transport = Transport(Guard(limits.allowed), limits.user_agent)
        self._robots: dict[str, _KeptRobots] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for kept in self._robots.values():
            kept.task.cancel()
        await self._transport.close()

    async def fetch(self, url: str) -> Page:
        """Download an article's page, if robots.txt allows."""
        return (await self.follow(Journey(url, "page"))).page

    async def follow(self, journey: Journey) -> Download:
        """Download. The operator asked for a feed by name, so robots.txt is consulted only for pages."""
        while True:
            target = _target(journey.url)
            if journey.kind == "page" and not (await self._robots_of(str(target.origin()))).allows(str(target)):
                raise SkippedError("robots", "robots.txt disallows it")
            answer = await self._request(target, journey)
            if answer.status in REDIRECTS and answer.headers.get("Location"):
                journey.redirect(answer.status, answer.headers["Location"])
            elif 200 <= answer.status < 300 or (answer.status == 304 and (journey.etag or journey.last_modified)):
                return journey.download(answer)
            else:
                raise fault_of_status(answer.status)

    async def _request(self, target: URL, journey: Journey) -> _Answer:
        host, headers = host_of(journey.url), journey.headers(target)
        await self._hosts.enter(host)
        started, has_turn = time.monotonic(), True
        try:
            async with self._transport.get(target, headers, self._limits.seconds - journey.seconds_spent) as response:
                status, gzipped, has_turn = response.status, b"", False
                pause = pause_asked(status, response.headers.get("Retry-After", ""), datetime.now(UTC))
                await self._hosts.leave(host, Visit(pause=pause))
                if status in REDIRECTS:
                    journey.cookies.take(str(target), response.headers.getall("Set-Cookie", ()))
                elif 200 <= status < 300:
                    if journey.kind == "page" and response.content_type.startswith(NOT_PAGES):
                        raise NotArticleError("not_html", response.content_type)
                    sizes = {"page": self._limits.page_bytes, "feed": self._limits.feed_bytes}
                    limit = sizes.get(journey.kind, MAX_ROBOTS_BYTES)
                    gzipped = await read_body(response, journey.body, limit, truncate=journey.kind == "robots")
                return _Answer(status, response.headers, gzipped)
        finally:
            journey.seconds_spent += time.monotonic() - started
            if has_turn:
                await self._hosts.leave(host, Visit())

    async def _robots_of(self, origin: str) -> Robots:
        kept = self._robots.pop(origin, None)
        if kept is None or kept.expires < time.monotonic() or (kept.task.done() and kept.task.exception()):
            kept = _KeptRobots(time.monotonic() + ROBOTS_CACHE_SECONDS, asyncio.create_task(self._load_robots(origin)))
        self._robots[origin] = kept
        if len(self._robots) > ROBOTS_CACHE_SITES:
            del self._robots[next(iter(self._robots))]
        return await asyncio.shield(kept.task)

    async def _load_robots(self, origin: str) -> Robots:
        if (text := await self._hosts.robots(origin)) is not None:
            return Robots(text, self._limits.user_agent)
        try:
            body = (await self.follow(Journey(f"{origin}/robots.txt", "robots"))).page.body
        except PassingError as error:  # RFC 9309: a robots.txt that is unreachable forbids; a missing one allows.
            raise PassingError(error.reason, f"robots.txt: {error.detail}") from None
        except RejectedError as error:
            if error.reason == "private_address":
                raise
            body = b""
        text = body.decode("utf-8-sig", "replace").replace("\0", "")
        robots = Robots(text, self._limits.user_agent)
        await self._hosts.remember_robots(host_of(origin), origin, text, robots.crawl_delay)
        return robots


def _target(url: str) -> URL:
    try:
        clean_url(url)
        return URL(request_url(url), encoded=True)
    except (RejectedError, ValueError) as error:
        raise LastingError("bad_url", getattr(error, "detail", str(error))) from None


def _header(headers: Mapping[str, str], name: str) -> str:
    value = headers.get(name, "")
    return value if value.isascii() and value.isprintable() and len(value) <= MAX_KEPT_HEADER_LENGTH else ""
