"""From a template and its values to an answer, and from a request to its parameters."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined

from ingest.web.urls import web_link
from worker.terminal import one_line, printable

MAX_TEXT, MAX_PAGE = 200, 10_000


def href(url: str) -> str:
    """Return the address if it may be a link: one of the web, with no secret in it."""
    return web_link(url) if printable(url) == url else ""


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
TEMPLATES.filters.update(href=href, ago=ago, printable=printable, zip=zip, number="{:,}".format)


def page(name: str, request: web.Request, /, **values: object) -> web.Response:
    html = TEMPLATES.get_template(f"{name}.html").render(here=request.rel_url, tab=name, **values)
    return web.Response(text=html, content_type="text/html")


def error_page(status: int, message: str) -> web.Response:
    html = TEMPLATES.get_template("error.html").render(tab="", heading=HTTPStatus(status).phrase, message=message)
    return web.Response(text=html, status=status, content_type="text/html")


def text_of(request: web.Request, name: str) -> str:
    if len(text := request.query.get(name, "")) > MAX_TEXT:
        raise web.HTTPBadRequest(text=f"The parameter {name} may have at most {MAX_TEXT} characters.")
    return " ".join(one_line(text).split())


def choice_of(request: web.Request, name: str, choices: Collection[str], default: str) -> str:
    if (chosen := text_of(request, name) or default) not in choices:
        raise web.HTTPBadRequest(text=f"The parameter {name} must be one of {', '.join(choices)}.")
    return chosen


@dataclass(frozen=True)
class Paging:
    number: int
    size: int

    @classmethod
    def of(cls, request: web.Request, size: int) -> "Paging":
        number = text_of(request, "page") or "1"
        if not number.isdecimal() or not 1 <= int(number) <= MAX_PAGE:
            raise web.HTTPBadRequest(text=f"The parameter page must be a number from 1 to {MAX_PAGE}.")
        return cls(int(number), size)

    @property
    def window(self) -> tuple[int, int]:
        """The offset and limit. One row more than is shown tells whether a next page exists."""
        return (self.number - 1) * self.size, self.size + 1
