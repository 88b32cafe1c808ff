"""`POST /api/extract`, as far as the web process takes it: it reads the bytes, and leaves all else to an analyser."""

import asyncio

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from worker.web.api.analysers import Analysers
from worker.web.api.answers import RefusedError

MAX_POST_MB = 5
MAX_POST_BYTES = MAX_POST_MB * 2**20
UPLOAD_SECONDS = 10


async def extract(analysers: Analysers | None, request: web.Request) -> web.Response:
    if analysers is None:
        raise RefusedError("unavailable", "this server has no analysers")
    # A page cannot send this type to another site without the browser first asking leave, which is never given.
    if request.content_type != "application/json":
        raise RefusedError("not_json", "send the article as JSON, with the header Content-Type: application/json")
    return web.json_response(body=await analysers.analyse(await _read(request)))


async def _read(request: web.Request) -> bytes:
    too_large = RefusedError("too_large", f"a post may have at most {MAX_POST_MB} MB")
    if (request.content_length or 0) > MAX_POST_BYTES:
        raise too_large
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            return await request.clone(client_max_size=MAX_POST_BYTES).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise RefusedError("slow_upload", f"the post did not arrive within {UPLOAD_SECONDS} s") from None
    except web.RequestPayloadError, HttpProcessingError, ConnectionError:
        raise RefusedError("bad_request", "the post is cut short, or not encoded as its headers say") from None
