"""From a request to its parameters. One that cannot be read is refused with its name and what it should be."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from aiohttp import web

from worker.terminal import one_line

MAX_TEXT, MAX_PAGE, MAX_ID = 200, 10_000, 2**31 - 1
PERIODS = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(days=7),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
}


def text_of(request: web.Request, name: str, longest: int = MAX_TEXT) -> str:
    if len(text := request.query.get(name, "")) > longest:
        raise web.HTTPBadRequest(text=f"The parameter {name} may have at most {longest:,} characters.")
    return one_line(text).strip()


def choice_of(request: web.Request, name: str, choices: Collection[str], default: str = "") -> str:
    if (chosen := text_of(request, name).lower()) and chosen not in choices:
        raise web.HTTPBadRequest(text=f"The parameter {name} must be one of {', '.join(choices)}.")
    return chosen or default


def number_of(request: web.Request, name: str, most: int = MAX_ID) -> int | None:
    if not (number := text_of(request, name)):
        return None
    if not number.isdecimal() or not 1 <= int(number) <= most:
        raise web.HTTPBadRequest(text=f"The parameter {name} must be a number from 1 to {most:,}.")
    return int(number)


@dataclass(frozen=True)
class Paging:
    number: int
    size: int

    @classmethod
    def of(cls, request: web.Request, size: int) -> Paging:
        return cls(number_of(request, "page", MAX_PAGE) or 1, size)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def window(self) -> tuple[int, int]:
        """The offset and the limit."""
        return self.offset, self.size

    def last_page(self, total: int) -> int:
        return min(max(1, (total + self.size - 1) // self.size), MAX_PAGE)
