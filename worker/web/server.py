"""The web process: its socket, its routes, and the guards that every answer passes."""

import logging
import os
import socket
from functools import partial
from ipaddress import ip_address
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ingest.errors import NewsrakeError
from schema.database import connect
from worker.web import probes
from worker.web.access import WRONG_HOST, names_this_machine
from worker.web.api import routes as api_routes
from worker.web.api.analysers import Analysers
from worker.web.api.answers import PREFIX
from worker.web.rendering import error_page
from worker.web.routes import PAGES
from worker.web.view_threads import ViewThreads

log = logging.getLogger(__name__)

PAGE_SECONDS, PROBE_SECONDS = 20, 4
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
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


def serve_web(listener: socket.socket, database_url: str, analysers: Analysers | None = None) -> None:
    """Serve until the process is ended. Nothing is written, so there is nothing to finish first."""
    app = application(database_url, analysers, local=ip_address(listener.getsockname()[0]).is_loopback)
    web.run_app(app, sock=listener, handle_signals=False, access_log=None, print=None)


def application(database_url: str, analysers: Analysers | None, local: bool) -> web.Application:
    engine = connect(database_url, "report")
    for_pages = ViewThreads(engine, threads=4, seconds=PAGE_SECONDS)
    for_api = ViewThreads(engine, threads=3, seconds=PAGE_SECONDS)
    for_probes = ViewThreads(engine, threads=2, seconds=PROBE_SECONDS)
    app = web.Application(middlewares=[_guard(local)])
    app.on_response_prepare.append(_add_headers)
    for path, view in PAGES.items():
        app.router.add_get(path, for_pages.handler(view, partial(error_page, 503)))
    app.router.add_get("/healthz", for_probes.handler(probes.health, probes.health_when_down))
    app.router.add_get("/metrics", for_probes.handler(probes.metrics, probes.metrics_when_down))
    app.router.add_static("/static", Path(__file__).with_name("static"))
    app.add_subapp(PREFIX, api_routes.application(for_api, analysers, local))
    return app


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _guard(local: bool) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.match_info.apps[-1] is not request.app:  # The API has a guard of its own, which speaks JSON.
            return await handler(request)
        if local and not names_this_machine(request):
            return error_page(421, WRONG_HOST)
        try:
            return await handler(request)
        except web.HTTPNotFound:
            return error_page(404, "There is no such page or article.")
        except web.HTTPBadRequest as error:
            return error_page(400, error.text or "")

    return guard
