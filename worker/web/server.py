"""The web process: its socket, its routes, and the guards that every answer passes."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ingest.errors import NewsrakeError
from schema.database import connect, explain_error, is_outage
from schema.reports.dashboard import reading
from worker.terminal import printable
from worker.web import probes
from worker.web.rendering import error_page
from worker.web.routes import PAGES, View

log = logging.getLogger(__name__)

PAGE_SECONDS, PROBE_SECONDS = 20, 4
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Server": "newsrake",
}


def bind(host: str, port: int) -> socket.socket:
    shown = f"[{host}]" if ":" in host else host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise NewsrakeError(f"cannot listen on {shown}:{port}: {cause.lower()}; choose another --listen") from None
    log.info("dashboard", extra={"url": f"http://{shown}:{listener.getsockname()[1]}/"})
    return listener


def serve_web(listener: socket.socket, database_url: str) -> None:
    """Serve until the process is ended. Nothing is written, so there is nothing to finish first."""
    app = application(database_url, local=ip_address(listener.getsockname()[0]).is_loopback)
    web.run_app(app, sock=listener, handle_signals=False, access_log=None, print=None)


def application(database_url: str, local: bool) -> web.Application:
    engine = connect(database_url, "report")
    # The probes have threads of their own, so that slow pages cannot make the service look dead.
    for_pages, for_probes = ThreadPoolExecutor(4), ThreadPoolExecutor(2)

    def handler(view: View, threads: ThreadPoolExecutor, seconds: int, down: Callable[[str], web.Response]) -> Handler:
        def answer(request: web.Request) -> web.Response:
            with reading(engine) as db:
                return view(db, request)

        async def handle(request: web.Request) -> web.Response:
            try:
                return await asyncio.wait_for(asyncio.wrap_future(threads.submit(answer, request)), seconds)
            except TimeoutError:
                return down(f"PostgreSQL gave no answer in {seconds} seconds")
            except Exception as error:
                if not is_outage(error):
                    raise
                return down(printable(f"PostgreSQL is unavailable: {explain_error(error)}"))

        return handle

    app = web.Application(middlewares=[_guard(local)])
    app.on_response_prepare.append(_add_headers)
    for path, view in PAGES.items():
        app.router.add_get(path, handler(view, for_pages, PAGE_SECONDS, lambda problem: error_page(503, problem)))
    app.router.add_get("/healthz", handler(probes.health, for_probes, PROBE_SECONDS, probes.health_when_down))
    app.router.add_get("/metrics", handler(probes.metrics, for_probes, PROBE_SECONDS, probes.metrics_when_down))
    app.router.add_static("/static", Path(__file__).with_name("static"))
    return app


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _guard(local: bool) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if local and not _names_this_machine(request):
            return error_page(421, "This dashboard answers only to localhost and to IP addresses.")
        try:
            return await handler(request)
        except web.HTTPNotFound:
            return error_page(404, "There is no such page or article.")
        except web.HTTPBadRequest as error:
            return error_page(400, error.text or "")

    return guard


def _names_this_machine(request: web.Request) -> bool:
    """Any other name may be a stranger's, pointed at loopback so that their page can read this one."""
    try:
        name = (request.url.host or "").removesuffix(".")
        return name == "localhost" or name.endswith(".localhost") or bool(ip_address(name))
    except ValueError:
        return False
