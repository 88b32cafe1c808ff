"""What every request to the API passes: who may ask, how many at once, and that each failure is answered in JSON."""

import logging
from collections import Counter

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ingest.errors import UsageError
from worker.web.access import WRONG_HOST, is_from_another_site, names_this_machine
from worker.web.api.answers import PREFIX, RefusedError, refusal

log = logging.getLogger(__name__)

MOST_IN_HAND = 32
"""Of posts, and apart from them of other requests, so that neither kind can shut the other out."""


def guard(local: bool) -> Middleware:
    in_hand = Counter[bool]()

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        if local and not names_this_machine(request):
            return refusal("wrong_host", WRONG_HOST)
        if is_from_another_site(request):
            return refusal("other_site", "a page from another site may not use this API; call it from a server")
        is_post = request.method == "POST"
        if in_hand[is_post] >= MOST_IN_HAND:
            return refusal("too_many", f"{MOST_IN_HAND} requests are in hand already; send fewer at a time")
        in_hand[is_post] += 1
        try:
            return await _answer(request, handler)
        finally:
            in_hand[is_post] -= 1

    return admit


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RefusedError as error:
        return refusal(error.reason, error.message)
    except UsageError as error:
        return refusal("bad_request", str(error))
    except web.HTTPNotFound:
        return refusal("not_found", f"there is no such address; {PREFIX}/openapi.json lists them")
    except web.HTTPMethodNotAllowed as error:
        response = refusal("wrong_method", f"this address takes {' or '.join(sorted(error.allowed_methods))}")
        response.headers["Allow"] = error.headers["Allow"]
        return response
    except Exception as error:
        log.error("fault in newsrake", exc_info=error, extra={"path": request.path})
        return refusal("internal_error", f"the request failed with {type(error).__name__}; the log has more")
