"""The API's addresses."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

from aiohttp import web

from worker.web.api import posting, reading
from worker.web.api.analysers import Analysers
from worker.web.api.answers import answer, refusal
from worker.web.api.guard import guard
from worker.web.api.openapi import description
from worker.web.routes import View
from worker.web.view_threads import ViewThreads

VIEWS: dict[str, View] = {
    "/articles": reading.articles,
    "/articles/{id:[0-9]{1,18}}": reading.article,
    "/events": reading.events,
    "/events/{id:[0-9]{1,18}}": reading.event,
}


def application(threads: ViewThreads, analysers: Analysers | None, local: bool) -> web.Application:
    app = web.Application(middlewares=[guard(local)])
    for path, view in VIEWS.items():
        app.router.add_get(path, threads.handler(view, partial(refusal, "unavailable")))
    app.router.add_get("/openapi.json", _describe)
    app.router.add_post("/extract", partial(posting.extract, analysers))
    if analysers:
        app.cleanup_ctx.append(partial(_retiring_idle, analysers))
    return app


async def _describe(request: web.Request) -> web.Response:
    return answer(description())


async def _retiring_idle(analysers: Analysers, app: web.Application) -> AsyncIterator[None]:
    retiring = asyncio.create_task(analysers.retire_idle())
    yield
    retiring.cancel()
