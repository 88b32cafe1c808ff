"""From a template and its values to an answer."""

import re
import shlex
from datetime import UTC, datetime
from http import HTTPStatus
from urllib.parse import urlencode

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined

from ingest.web.urls import web_link
from schema.reports.pulse import duration
from worker.terminal import printable
from worker.web.operations import advice


def href(url: str) -> str:
    """Return the address if it may be a link: one of the web, with no secret in it."""
    return web_link(url) if printable(url) == url else ""


def link(path: str, /, **parameters: object) -> str:
    """Return the address of one of the dashboard's pages, without the parameters that are empty."""
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"{path}?{query}" if query else path


def ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    if abs(seconds) >= 14 * 86400:
        return f"{moment.day} {moment:%b %Y}"
    for unit, length, least in (("days", 86400, 2), ("h", 3600, 1), ("min", 60, 1)):
        if (count := int(abs(seconds) // length)) >= least:
            return f"{count} {unit} ago" if seconds > 0 else f"in {count} {unit}"
    return "just now" if seconds > 0 else "soon"


TEMPLATES = Environment(
    loader=PackageLoader("worker.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(href=href, ago=ago, duration=duration, number="{:,}".format)
TEMPLATES.filters.update(printable=printable, quoted=shlex.quote, zip=zip)
TEMPLATES.tests.update(past=lambda moment: moment <= datetime.now(UTC))
TEMPLATES.tests.update(plain_date=re.compile(r"(\d{4}-\d\d-\d\d)?").fullmatch)
TEMPLATES.globals.update(link=link, advice=advice, program="newsrake")


def name_program(command: str) -> None:
    """Say what stands for `newsrake` in the pages' hints, where the plain command would reach another database."""
    TEMPLATES.globals["program"] = command


def page(name: str, request: web.Request, /, **values: object) -> web.Response:
    html = TEMPLATES.get_template(f"{name}.html").render(here=request.rel_url, **values)
    return web.Response(text=html, content_type="text/html")


def error_page(status: int, message: str) -> web.Response:
    html = TEMPLATES.get_template("error.html").render(heading=HTTPStatus(status).phrase, message=message)
    return web.Response(text=html, status=status, content_type="text/html")
