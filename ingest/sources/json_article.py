"""An article from a JSON object."""

from datetime import datetime

from ingest.article.model import Article
from ingest.dates import parse_time
from ingest.errors import InputError, RejectedError
from ingest.sources.json_rows import Row
from ingest.text.clean import clean, clean_line
from ingest.text.detect import normalise_language
from ingest.text.stray_markup import without_markup
from ingest.web.urls import clean_url

NO_LANGUAGE = ("", "und", "unknown", "auto")


def article_from_row(row: Row, place: str) -> Article:
    """The language stays empty unless the row states one. Other fields than an article's are ignored."""
    row = {name.strip().lower(): value for name, value in row.items()}
    try:
        if "body" not in row:
            raise ValueError(f'no "body" among the fields ({", ".join(row)[:200]})')
        return Article(
            title=clean_line(without_markup(_text(row, "title"))),
            lead=tidy_text(without_markup(_text(row, "lead"))),
            body=tidy_text(without_markup(_text(row, "body"))),
            language=_language(_text(row, "language").strip()),
            url=_url(_text(row, "url").strip()),
            id=_id(row.get("id")),
            published=_time(row, "published"),
            updated=_time(row, "updated"),
            authors=_labels(row, "authors"),
            section=clean_line(_text(row, "section")),
            tags=_labels(row, "tags"),
            categories=tuple(dict.fromkeys(_labels(row, "category") + _labels(row, "categories"))),
            partial=row.get("partial") is True,
        )
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def tidy_text(text: str) -> str:
    """Clean the text, and give it the same line ends whatever system saved it."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(clean(line).rstrip() for line in lines).strip()


def _strings(row: Row, name: str) -> list[str]:
    value = row.get(name)
    values = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
    if not all(type(item) in (str, int, float) for item in values):
        raise ValueError(f'"{name}" must be text or a list of texts')
    return list(map(str, values))


def _text(row: Row, name: str) -> str:
    return "\n\n".join(_strings(row, name))


def _labels(row: Row, name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean_line, _strings(row, name)))))


def _id(value: object) -> str | int | None:
    # A column of whole numbers with a gap in it comes out of pandas as floats.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is None or (type(value) is int and abs(value) < 2**63):
        return value
    if type(value) not in (str, int, float):
        raise ValueError('"id" must be text or a number')
    return clean(str(value))


def _language(tag: str) -> str:
    if tag.lower() in NO_LANGUAGE:
        return ""
    code = normalise_language(tag)
    if code in NO_LANGUAGE:
        raise ValueError(f'"language" is {tag[:40]!r}; give a code such as "en", or leave it out')
    return code


def _url(url: str) -> str:
    try:
        return url and clean_url(url)
    except RejectedError as error:
        raise ValueError(f'"url" is {url[:80]!r}: {error.detail}') from None


def _time(row: Row, name: str) -> datetime | None:
    value = row.get(name)
    text = str(int(value)) if isinstance(value, float) and abs(value) < 1e15 else _text(row, name).strip()
    time = parse_time(text) if text else None
    if text and not time:
        raise ValueError(f'"{name}" is {text[:40]!r}, which is not one clear date; write it as 2026-03-02T08:00:00Z')
    return time
