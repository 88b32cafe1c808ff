"""What a publisher at fault answers."""

import asyncio
import gzip
from random import Random

from aiohttp import web

from benchmarks.bad_week import markup, prose
from benchmarks.bad_week.world import Answer

NOTICE_PATH = "/maintenance.html"
HANG_SECONDS = 600


def html(body: str | bytes, status: int = 200, **headers: str) -> web.Response:
    content = body.encode() if isinstance(body, str) else body
    return web.Response(body=content, status=status, content_type="text/html", headers=headers)


def fixed(body: str | bytes, status: int = 200, **headers: str) -> Answer:
    async def answer(request: web.Request) -> web.Response:
        return html(body, status, **headers)

    return answer


def redirect_to_notice(notice: str) -> Answer:
    async def answer(request: web.Request) -> web.Response:
        return html(notice) if request.path == NOTICE_PATH else html("", 302, Location=NOTICE_PATH)

    return answer


async def drop(request: web.Request) -> web.Response:
    if request.transport:
        request.transport.abort()
    return html("")


async def cut_short(request: web.Request) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/html", "Content-Length": "90000"})
    await response.prepare(request)
    await response.write(markup.page(prose.text(Random(0), "en", 6), "en").encode())
    if request.transport:
        request.transport.close()
    return response


async def hang(request: web.Request) -> web.Response:
    await asyncio.sleep(HANG_SECONDS)
    return html("")


async def loop(request: web.Request) -> web.Response:
    return html("", 302, Location=str(request.rel_url))


REFUSALS = {
    "403": fixed("Forbidden", 403),
    "404": fixed(markup.page(prose.NOT_FOUND, "en"), 404),
    "not-found page with 200": fixed(markup.page(prose.NOT_FOUND, "en")),
    "challenge with 403": fixed(markup.page(prose.CHALLENGE, "en"), 403),
    "challenge with 200": fixed(markup.page(prose.CHALLENGE, "en")),
    "consent wall": fixed(markup.page(prose.CONSENT, "en")),
    "empty body": fixed(""),
}
OUTAGES = {
    "503": fixed("Service unavailable", 503),
    "dropped connection": drop,
    "body cut short": cut_short,
    "no answer": hang,
}
POISONOUS_PAGES = [
    fixed("<html><body>" + "<div>" * 20_000),
    fixed(gzip.compress(b" " * 30_000_000, 1), **{"Content-Encoding": "gzip"}),
    fixed(b"not gzip", **{"Content-Encoding": "gzip"}),
    loop,
]
