"""The API's answers, and its refusals."""

from aiohttp import web

from worker.files.json_lines import json_line
from worker.terminal import printable

PREFIX = "/api"
RETRY_SECONDS = 1
STATUSES = {
    "bad_request": 400,
    "other_site": 403,
    "not_found": 404,
    "wrong_method": 405,
    "slow_upload": 408,
    "too_large": 413,
    "not_json": 415,
    "wrong_host": 421,
    "parse_timeout": 422,
    "crashed": 422,
    "too_many": 429,
    "internal_error": 500,
    "unavailable": 503,
}
WORTH_RETRYING = ("too_many", "unavailable")


class RefusedError(Exception):
    """`reason` is one of `STATUSES`, for programs; `message` names the cause, for people."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason, self.message = reason, message


def answer(value: object, status: int = 200) -> web.Response:
    return web.json_response(body=json_line(value), status=status)


def refusal(reason: str, message: str) -> web.Response:
    response = answer({"reason": reason, "error": printable(message)}, STATUSES[reason])
    if reason in WORTH_RETRYING:
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response
