"""Fetching pages and feeds: each redirect is followed by hand, so that every request keeps the manners."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.cookies import Morsel
from typing import Literal, NamedTuple, Self
from urllib.parse import urljoin

from yarl import URL

from ingest.errors import NotArticleError, RejectedError
from ingest.web.faults import LastingError, PassingError, SkippedError, fault_of_status, pause_asked
from ingest.web.guard import Guard, Networks
from ingest.web.manners import Hosts, Robots, Visit
from ingest.web.page import Page
from ingest.web.transport import Body, Transport, read_body
from ingest.web.urls import clean_url, host_of

MAX_REDIRECTS = 10
MAX_ROBOTS_BYTES = 512_000
ROBOTS_CACHE_SECONDS, ROBOTS_CACHE_SITES = 600, 1000
REDIRECTS = {301, 302, 303, 307, 308}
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
    body: Body


class _KeptRobots(NamedTuple):
    expires: float
    task: asyncio.Task[Robots]


@dataclass
class _Journey:
    """What lasts from one redirect to the next. Some sites let a reader in only with a cookie that they just set."""

    kind: Kind
    seconds_left: float
    cookies: dict[str, dict[str, Morsel[str]]] = field(default_factory=dict)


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
        return (await self._download(url, "page", {})).page

    async def fetch_feed(self, url: str, etag: str = "", last_modified: str = "") -> Download:
        """Download a feed. The operator asked for it by name, so robots.txt is not consulted."""
        validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        return await self._download(url, "feed", {name: value for name, value in validators.items() if value})

    async def _download(self, start: str, kind: Kind, validators: Mapping[str, str]) -> Download:
        url, permanent, journey = start, True, _Journey(kind, self._limits.seconds)
        visits: dict[str, int] = {}
        for _ in range(MAX_REDIRECTS + 1):
            visits[url] = visits.get(url, 0) + 1
            if visits[url] > 2:
                break
            target = _target(url)
            if kind == "page" and not (await self._robots_of(str(target.origin()))).allows(url):
                raise SkippedError("robots", "robots.txt disallows it")
            status, headers, body = await self._request(host_of(url), target, validators, journey)
            if status in REDIRECTS and headers.get("Location"):
                url, permanent = _redirect(url, headers["Location"]), permanent and status in {301, 308}
            elif 200 <= status < 300 or (status == 304 and validators):
                page = Page(
                    body.plain, url, _header(headers, "Content-Type"), start if url != start else "", body.gzipped
                )
                moved_to = url if permanent and url != start else ""
                etag, modified = _header(headers, "ETag"), _header(headers, "Last-Modified")
                return Download(page, status == 304, etag, modified, moved_to)
            else:
                raise fault_of_status(status)
        raise LastingError("redirect_loop", f"the redirects go round, or are more than {MAX_REDIRECTS}")

    async def _request(self, host: str, url: URL, validators: Mapping[str, str], journey: _Journey) -> _Answer:
        headers = {"Accept": ACCEPT[journey.kind], **validators}
        if cookies := journey.cookies.setdefault(str(url.origin()), {}):
            headers["Cookie"] = "; ".join(f"{name}={cookie.coded_value}" for name, cookie in cookies.items())
        await self._hosts.enter(host)
        started, has_turn, visit = time.monotonic(), True, Visit()
        try:
            async with self._transport.get(url, headers, journey.seconds_left) as response:
                status, body, has_turn = response.status, Body(), False
                pause = pause_asked(status, response.headers.get("Retry-After", ""), datetime.now(UTC))
                await self._hosts.leave(host, Visit(failed=status >= 500, pause=pause))
                if status in REDIRECTS:
                    cookies.update(response.cookies)
                elif 200 <= status < 300:
                    if journey.kind == "page" and response.content_type.startswith(NOT_PAGES):
                        raise NotArticleError("not_html", response.content_type)
                    sizes = {"page": self._limits.page_bytes, "feed": self._limits.feed_bytes}
                    limit = sizes.get(journey.kind, MAX_ROBOTS_BYTES)
                    body = await read_body(response, limit, truncate=journey.kind == "robots")
                return _Answer(status, response.headers, body)
        except PassingError:
            visit = Visit(failed=True)
            raise
        finally:
            journey.seconds_left -= time.monotonic() - started
            if has_turn:
                await self._hosts.leave(host, visit)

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
            body = (await self._download(f"{origin}/robots.txt", "robots", {})).page.body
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
        return URL(url)
    except (RejectedError, ValueError) as error:
        raise LastingError("bad_url", getattr(error, "detail", str(error))) from None


def _redirect(url: str, location: str) -> str:
    try:
        return str(_target(urljoin(url, location)).with_fragment(None))
    except ValueError as error:
        raise LastingError("bad_url", f"redirect: {error}") from None


def _header(headers: Mapping[str, str], name: str) -> str:
    value = headers.get(name, "")
    return value if value.isascii() and value.isprintable() and len(value) <= 1000 else ""
