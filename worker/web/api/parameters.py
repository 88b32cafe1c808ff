"""The parameters of a listing. One that is unknown is refused, since a misspelt filter would give wrong results."""

import re
from collections.abc import Sequence
from typing import Literal

from aiohttp import web

from ingest.errors import UsageError
from schema.search.selection import Search
from worker.operations.search import search_of
from worker.terminal import one_line

FILTERS = ("language", "source", "label", "since", "until")
NAMES = ("q", *FILTERS, "order", "limit", "cursor")
ARTICLE_ORDERS: Sequence[Literal["best", "newest"]] = ("best", "newest")
EVENT_ORDERS: Sequence[Literal["breadth", "newest"]] = ("breadth", "newest")
DEFAULT_LIMIT, MAX_LIMIT = 25, 200
MAX_CHARACTERS = 300
LOST_PLUS = re.compile(r"(\d:\d\d(?:\.\d+)?) (?=\d\d(?::?\d\d)?$)")
"""A time's offset whose plus was not escaped, and so came as a space."""


class Parameters:
    """Each method raises UsageError for a value that it cannot use."""

    def __init__(self, request: web.Request) -> None:
        self._given = dict.fromkeys(NAMES, "")
        for name, value in request.query.items():
            if name not in NAMES:
                raise UsageError(f"there is no parameter {name[:MAX_CHARACTERS]!r}; there are {', '.join(NAMES)}")
            if len(request.query.getall(name)) > 1:
                raise UsageError(f"{name} may be given only once")
            if len(value) > MAX_CHARACTERS:
                raise UsageError(f"{name} may have at most {MAX_CHARACTERS} characters")
            self._given[name] = one_line(value).strip()

    def search(self) -> Search:
        filters = {name: self._given[name] for name in FILTERS}
        times = {name: LOST_PLUS.sub(r"\1+", filters[name]) for name in ("since", "until")}
        return search_of(self._given["q"], **filters | times)

    def order[Order: str](self, choices: Sequence[Order]) -> Order:
        """The first choice is the default."""
        for choice in choices:
            if self._given["order"].lower() in ("", choice):
                return choice
        raise UsageError(f"order must be {' or '.join(choices)}")

    def limit(self) -> int:
        limit = self._given["limit"] or str(DEFAULT_LIMIT)
        if not limit.isdecimal() or not 1 <= int(limit) <= MAX_LIMIT:
            raise UsageError(f"limit must be a number from 1 to {MAX_LIMIT}")
        return int(limit)

    def cursor(self) -> str:
        return self._given["cursor"]
