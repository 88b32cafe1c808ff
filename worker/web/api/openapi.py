"""The API's description of itself."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from worker.web.api import parameters
from worker.web.api.answers import PREFIX, STATUSES
from worker.web.api.guard import MOST_IN_HAND
from worker.web.api.posting import MAX_POST_MB
from worker.web.api.shapes import SHAPES, Schema, named

ALWAYS_POSSIBLE = ("other_site", "wrong_host", "too_many", "internal_error", "unavailable")
OF_POSTS = ("bad_request", "slow_upload", "too_large", "not_json", "parse_timeout", "crashed")
TEXT_PARAMETERS = {
    "q": 'Words in any inflection, all of them; "a phrase", a or b, -not, and prefix*.',
    "language": "A code, such as nb.",
    "source": "A publisher's host name, such as example.com.",
    "label": "A chosen label, as LABEL or CLASSIFIER:LABEL.",
    "since": "A time, such as 2026-03-01T08:00Z, or an age, such as 36h or 7d.",
    "until": "Likewise. That moment is left out, and a bare date is its midnight.",
    "cursor": "The `next_cursor` of the page before. Keep the other parameters as they were.",
}
ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer", "minimum": 1}}


@cache
def description() -> Schema:
    posted = {"anyOf": [named("PostedArticle"), named("PostedPage")]}
    extract = _operation("extract", "Analyse a text with the stored corpus and classifiers", "Extracted", OF_POSTS) | {
        "description": f"Stores and fetches nothing. A post may have at most {MAX_POST_MB} MB.",
        "requestBody": {"required": True, **_json(posted)},
    }
    paths = {
        "/extract": {"post": extract},
        "/articles": _listing("findArticles", "Search the stored articles", "Articles", parameters.ARTICLE_ORDERS),
        "/articles/{id}": _one("getArticle", "An article, with its keyphrases, terms and labels", "Article"),
        "/events": _listing(
            "findEvents", "The news events that have a matching article", "Events", parameters.EVENT_ORDERS
        ),
        "/events/{id}": _one("getEvent", "An event, with who wrote what and when", "CoveredEvent"),
    }
    about = f"At most {MOST_IN_HAND} posts and {MOST_IN_HAND} other requests are in hand at once. Times are in UTC."
    return {
        "openapi": "3.1.0",
        "info": {"title": "newsrake", "version": version("newsrake"), "description": about},
        "paths": {PREFIX + path: item for path, item in paths.items()},
        "components": {"schemas": SHAPES},
    }


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def _operation(name: str, summary: str, shape: str, reasons: Sequence[str]) -> Schema:
    by_status: dict[int, list[str]] = {}
    for reason in (*reasons, *ALWAYS_POSSIBLE):
        by_status.setdefault(STATUSES[reason], []).append(reason)
    responses = {"200": {"description": summary, **_json(named(shape))}}
    for status, its_reasons in sorted(by_status.items()):
        responses[str(status)] = {"description": " or ".join(its_reasons), **_json(named("Refusal"))}
    return {"operationId": name, "summary": summary, "responses": responses}


def _one(name: str, summary: str, shape: str) -> Schema:
    return {"get": _operation(name, summary, shape, ["not_found"]) | {"parameters": [ID]}}


def _listing(name: str, summary: str, shape: str, orders: Sequence[str]) -> Schema:
    text = {"type": "string", "maxLength": parameters.MAX_CHARACTERS}
    limit = {"type": "integer", "minimum": 1, "maximum": parameters.MAX_LIMIT, "default": parameters.DEFAULT_LIMIT}
    listed: list[Schema] = [
        *({"name": each, "description": says, "schema": text} for each, says in TEXT_PARAMETERS.items()),
        {"name": "order", "schema": {"type": "string", "enum": list(orders), "default": orders[0]}},
        {"name": "limit", "description": "How many a page holds.", "schema": limit},
    ]
    in_query = [parameter | {"in": "query"} for parameter in listed]
    return {"get": _operation(name, summary, shape, ["bad_request"]) | {"parameters": in_query}}
