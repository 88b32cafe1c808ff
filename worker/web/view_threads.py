"""Running a view, which reads the database, away from the web server's loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from aiohttp.typedefs import Handler
from sqlalchemy import Engine

from schema.database import explain_error, is_outage
from schema.reports.dashboard import reading
from worker.terminal import printable
from worker.web.routes import View


class ViewThreads:
    """Each kind of view has threads of its own, so that slow pages cannot make the service look dead."""

    def __init__(self, engine: Engine, threads: int, seconds: int) -> None:
        self._engine, self._threads, self._seconds = engine, ThreadPoolExecutor(threads), seconds

    def handler(self, view: View, when_down: Callable[[str], web.Response]) -> Handler:
        def answer(request: web.Request) -> web.Response:
            with reading(self._engine) as db:
                return view(db, request)

        async def handle(request: web.Request) -> web.Response:
            try:
                return await asyncio.wait_for(asyncio.wrap_future(self._threads.submit(answer, request)), self._seconds)
            except TimeoutError:
                return when_down(f"PostgreSQL gave no answer in {self._seconds} seconds")
            except Exception as error:
                if not is_outage(error):
                    raise
                return when_down(printable(f"PostgreSQL is unavailable: {explain_error(error)}"))

        return handle
