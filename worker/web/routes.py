"""The dashboard's addresses, and the view that answers each."""

from collections.abc import Callable

from aiohttp import web
from sqlalchemy import Connection

from ingest.errors import UsageError
from worker.terminal import printable
from worker.web.news import article, atom, events, rising, search
from worker.web.operations import addresses, failures, feeds, overview, stoplist

View = Callable[[Connection, web.Request], web.Response]


def _refusing_bad_input(view: View) -> View:
    def answer(db: Connection, request: web.Request) -> web.Response:
        try:
            return view(db, request)
        except UsageError as error:
            raise web.HTTPBadRequest(text=printable(str(error))) from None

    return answer


_ID = "{id:[0-9]{1,18}}"
_VIEWS: dict[str, View] = {
    "/": overview.view,
    "/events": events.listing,
    f"/events/{_ID}": events.one,
    "/rising": rising.view,
    "/search": search.view,
    "/search.atom": atom.view,
    f"/articles/{_ID}": article.view,
    "/feeds": feeds.view,
    "/failures": failures.view,
    f"/addresses/{_ID}": addresses.view,
    "/stoplist": stoplist.view,
}
PAGES = {path: _refusing_bad_input(view) for path, view in _VIEWS.items()}
