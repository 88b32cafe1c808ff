"""The dashboard's addresses, and the view that answers each."""

from collections.abc import Callable

from aiohttp import web
from sqlalchemy import Connection

from worker.web import news, operations

View = Callable[[Connection, web.Request], web.Response]
PAGES: dict[str, View] = {
    "/": operations.overview,
    "/feeds": operations.feeds,
    "/failures": operations.failures,
    "/stoplist": operations.stoplist,
    "/rising": news.rising,
    "/search": news.search,
    "/articles/{id:[0-9]{1,18}}": news.article,
}
