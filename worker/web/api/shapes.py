"""The JSON Schemas of what the API takes and gives. A test holds the answers to them."""

from typing import Any

from worker.web.api.answers import STATUSES

Schema = dict[str, Any]


def named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _of(*types: str, says: str = "", **more: object) -> Schema:
    return {"type": types[0] if len(types) == 1 else list(types), **more} | ({"description": says} if says else {})


def _list(items: Schema, says: str = "") -> Schema:
    return _of("array", says=says, items=items)


def _record(**fields: Schema) -> Schema:
    """Every field is always there. A later release may add more."""
    return _of("object", properties=fields, required=list(fields))


def _listing(name: str, shape: str) -> Schema:
    total = _of("integer", says="How many there are on all pages.")
    cursor = _of("string", "null", says="The `cursor` of the next page; null on the last.")
    return _record(total=total, **{name: _list(named(shape))}, next_cursor=cursor)


TEXT, INTEGER, NUMBER = _of("string"), _of("integer"), _of("number")
TEXT_OR_NULL, INTEGER_OR_NULL, TEXTS = _of("string", "null"), _of("integer", "null"), _list(TEXT)
TIME, TIME_OR_NULL = _of("string", format="date-time"), _of("string", "null", format="date-time")
OWN_ID = _of("string", "integer", "null", says="The name that its sender gave it.")

_TEXT_PARTS = {
    "url": TEXT_OR_NULL,
    "source": TEXT_OR_NULL,
    "language": _of("string", says="An ISO 639 code, or `und`."),
    "title": TEXT,
    "lead": TEXT,
}
_WHOLE = _TEXT_PARTS | {
    "body": TEXT,
    "authors": TEXTS,
    "section": TEXT_OR_NULL,
    "tags": _list(TEXT, "The publisher's own. Those that newsrake finds are in `keyphrases`."),
    "categories": TEXTS,
    "partial": _of("boolean", says="Only the start of the story could be had."),
    "keyphrases": _list(named("Keyphrase"), "The best first."),
    "terms": _list(named("Term")),
    "labels": _list(named("Label"), "Each classifier's five likeliest."),
    "features_version": INTEGER,
    "stoplist_version": _of("integer", "null", says="Null if the language had no corpus yet."),
}
_STORED = {
    "published_at": TIME_OR_NULL,
    "updated_at": TIME_OR_NULL,
    "duplicate_of": _of("integer", "null", says="The article of which this is a copy."),
    "event_id": INTEGER_OR_NULL,
}
_TEASER = {"id": INTEGER, **_TEXT_PARTS, **_STORED} | {
    "lead": _of("string", says="Its first 300 characters."),
    "dated_at": _of("string", format="date-time", says="When it was published, or else first seen."),
    "stored_at": TIME,
    "tags": _list(TEXT, "The tags of its five best keyphrases."),
}
_EVENT = {
    "id": INTEGER,
    "title": TEXT_OR_NULL,
    "language": TEXT,
    "articles": _of("integer", says="How many articles it has."),
    "stories": _of("integer", says="The same, with copies counted once."),
    "sources": INTEGER,
    "first_at": TIME_OR_NULL,
    "last_at": TIME_OR_NULL,
    "tags": TEXTS,
}
_ABOUT_POST = {
    "id": OWN_ID,
    "url": _of("string", says="It is not fetched."),
    "language": _of("string", says="Detected, unless given."),
}

SHAPES: dict[str, Schema] = {
    "PostedArticle": _of(
        "object",
        says="The other fields and names that the `extract` command reads from JSON are taken too.",
        properties={"title": TEXT, "lead": TEXT, "body": TEXT, **_ABOUT_POST},
        required=["body"],
        examples=[{"title": "Council approves flood barrier", "body": "The flood barrier will shield Eastport."}],
    ),
    "PostedPage": _of(
        "object", properties={"html": _of("string", says="A whole page."), **_ABOUT_POST}, required=["html"]
    ),
    "Extracted": _record(
        id=OWN_ID,
        **_WHOLE,
        published=TIME_OR_NULL,
        updated=TIME_OR_NULL,
        skipped=_of("string", "null", says="For a page that holds no article, a code such as `consent_page`."),
        note=_of("string", "null", says="Why there are no keyphrases, when there are none."),
    ),
    "Article": _record(id=INTEGER, **_WHOLE, **_STORED, first_seen_at=TIME, external_id=OWN_ID, extractor_version=TEXT),
    "Teaser": _record(**_TEASER),
    "Hit": _record(**_TEASER, score=_of("number", "null", says="Higher for a better match.")),
    "Articles": _listing("articles", "Hit"),
    "Event": _record(**_EVENT),
    "CoveredEvent": _record(**_EVENT, coverage=_list(named("Teaser"), "Its first 500 articles, the oldest first.")),
    "Events": _listing("events", "Event"),
    "Keyphrase": _record(
        phrase=_of("string", says="A form that stands in the text."),
        tag=_of("string", says="The subject as an editor would print it."),
        kind={"enum": ["person", "organisation", "place", "name", "concept", None]},
        key=_of("string", says="Equal for one subject in any inflection."),
        score=NUMBER,
        rake_score=NUMBER,
        section={"enum": ["title", "lead", "body"]},
        offsets=_list(
            _of("array", items=INTEGER, minItems=2, maxItems=2),
            "The start and end of each occurrence in that section, in Unicode code points.",
        ),
    ),
    "Term": _record(term=TEXT, weight=NUMBER),
    "Label": _record(
        classifier=TEXT,
        rank=INTEGER,
        label=TEXT,
        score=_of("number", says="A probability."),
        chosen=_of("boolean", says="The classifier stands by it."),
    ),
    "Refusal": _record(reason={"enum": list(STATUSES)}, error=_of("string", says="The cause, in words.")),
}
