"""From a row of any table to an article."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from ingest.article.model import Article
from ingest.errors import InputError, RejectedError
from ingest.sources.json_rows import Row
from ingest.sources.record import Record, bad_record
from ingest.sources.tables import values
from ingest.sources.tables.columns import TEXT_FIELDS, Choice, DateOrder, Layout, Maker, choose
from ingest.sources.tables.names import folded
from ingest.text.clean import clean, clean_line
from ingest.text.detect import normalise_language
from ingest.text.stray_markup import without_markup
from ingest.web.urls import clean_url, source_of

NO_LANGUAGE = ("", "und", "unknown", "auto")
BLANK = Article("", "", "", "")
STAND_IN_ADDRESS = re.compile(r"urn:newsrake:[0-9a-f]{24}")
DAY_NUMBER = re.compile(r"\d{5}(?:[.,]\d+)?")
# Where an object, such as an author or a source, has its text.
NAME_KEYS = ("name", "title", "label", "term", "text", "rendered")
# In other columns a comma is part of the one name, as in "Crime, law and justice".
COMMA_LISTS = ("categories", "topics", "labels", "kategorier")
TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "ja", "sann"], True)
TRUTHS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "nei", "usann", ""], False)


class Cell(NamedTuple):
    column: str
    value: str | int | list[str]


@dataclass(frozen=True, slots=True)
class Fields:
    """The cells of a row that an article needs. They are parsed apart, since that can be left to another process."""

    cells: dict[str, list[Cell]]
    maker: Maker
    is_typed: bool
    """False for CSV and TSV, where a number or a list is text too."""
    dates: DateOrder | None
    has_flags: bool

    @property
    def size(self) -> int:
        return sum(map(len, self._strings("body")))

    def parse(self, place: str) -> Record:
        """An export's row has its article's number for an id, while the article has the one it was imported with."""
        try:
            article = self._article()
            return Record(place, self._id("id"), article, self._time("first_seen"), self._first_reading(article))
        except ValueError as error:
            return bad_record(place, error)

    def _article(self) -> Article:
        """Its language is empty unless the row states one."""
        url = self._url()
        section = clean_line(self._text("section"))
        categories = self._labels("categories")
        if self.maker == "user" and section and section.casefold() not in map(str.casefold, categories):
            categories += (section,)
        source = clean_line(self._text("source"))
        article = Article(
            title=clean_line(self._text("title")),
            lead=tidy_text(self._text("lead")),
            body=tidy_text(self._text("body")),
            language=self._language(),
            url=url,
            id=self._id("external_id" if self.maker == "export" else "id"),
            published=self._time("published"),
            updated=self._time("updated"),
            authors=self._labels("authors"),
            section=section,
            tags=self._labels("tags"),
            categories=categories,
            partial=self._partial(),
            source="" if source_of(url) else source_of(source) or source,
        )
        if not self.is_typed and self.maker == "user" and not (article.title or article.lead or article.body):
            raise ValueError("the row has no text")
        return article

    def _first_reading(self, article: Article) -> Article:
        """The first release knew each field by one name, had no `source`, and took no section for a category."""
        renamed = {field for field, cells in self.cells.items() if folded(cells[0].column) not in (field, "category")}
        blanks = {field: getattr(BLANK, field) for field in renamed - {"body", "first_seen"}}
        return replace(replace(article, source="", categories=self._labels("categories")), **blanks)

    def _strings(self, field: str) -> Iterator[str]:
        for _, value in self.cells.get(field, ()):
            yield from value if isinstance(value, list) else [str(value)]

    def _first(self, field: str) -> str:
        return next(filter(None, map(clean_line, self._strings(field))), "")

    def _text(self, field: str) -> str:
        texts = list(self._strings(field))
        if self.maker != "user":
            return "\n\n".join(texts)
        if not self.is_typed and field != "title":
            texts = [part for text in texts for part in _paragraphs(text)]
        return without_markup("\n\n".join(texts))

    def _labels(self, field: str) -> tuple[str, ...]:
        labels: list[str] = []
        for column, value in self.cells.get(field, ()):
            if isinstance(value, list):
                labels += value
                continue
            text = without_markup(str(value)) if self.maker == "user" else str(value)
            labels += values.cell_list(text, _parts_at_commas(field, column, text))
        return tuple(dict.fromkeys(filter(None, map(clean_line, labels))))

    def _id(self, field: str) -> str | int | None:
        for _, value in self.cells.get(field, ()):
            if isinstance(value, list):
                raise ValueError(f"{self._column(field)} must be text or a number")
            if isinstance(value, int):
                return value
            return clean(value) if self.is_typed or field == "external_id" else values.id_of(value)
        return None

    def _language(self) -> str:
        tag = self._first("language")
        if tag.lower() in NO_LANGUAGE:
            return "und" if self.maker == "export" else ""
        code = normalise_language(tag)
        if code in NO_LANGUAGE:
            raise self._refusal("language", 'give a code such as "en"')
        return code

    def _url(self) -> str:
        url = next(filter(None, map(str.strip, self._strings("url"))), "")
        if not url or STAND_IN_ADDRESS.fullmatch(url):
            return url
        try:
            cleaned = clean_url(url)
        except RejectedError as error:
            raise self._refusal("url", error.detail) from None
        _, mark, anchor = clean_line(url).partition("#")
        # A stored address has an anchor only where that tells the stories of one page apart.
        return cleaned + mark + anchor if self.maker == "export" else cleaned

    def _time(self, field: str) -> datetime | None:
        text = " ".join(self._strings(field)).strip()
        time = values.time_of(text, self.dates)
        if text and not time:
            raise self._refusal(field, f"that is not one clear date; {self._date_advice(text)}")
        return time

    def _date_advice(self, text: str) -> str:
        if self.has_flags and not self.dates and values.DAY_AND_MONTH.search(text):
            return "pass --dates day-first or month-first"
        if DAY_NUMBER.fullmatch(text):
            return "if a spreadsheet wrote it, format the column as dates before saving"
        return "write it as 2026-03-02T08:00:00Z"

    def _partial(self) -> bool:
        if (partial := TRUTHS.get(self._first("partial").lower())) is None:
            raise self._refusal("partial", "write true or false")
        return partial

    def _column(self, field: str) -> str:
        return f'"{self.cells[field][0].column}"'

    def _refusal(self, field: str, why: str) -> ValueError:
        way_out = _way_out(field, self.has_flags)
        return ValueError(f"{self._column(field)} is {self._first(field)[:80]!r}: {why}{way_out}")


def fields_of(row: Row, place: str, choice: Choice, layout: Layout, is_typed: bool = True) -> Fields:
    if "body" not in choice.columns:
        raise InputError(f"{place}: {no_body(list(row), choice, layout.has_flags)}")
    cells: dict[str, list[Cell]] = {}
    for field, columns in choice.columns.items():
        for column in columns:
            try:
                value = _plain(row[column]) if is_typed else _unmarked(row.get(column, ""), choice.maker)
            except TypeError:
                way_out = _way_out(field, layout.has_flags)
                raise InputError(f'{place}: "{column}" must be text or a list of texts{way_out}') from None
            if value != "":
                cells.setdefault(field, []).append(Cell(column, value))
    return Fields(cells, choice.maker, is_typed, layout.dates, layout.has_flags)


def article_from_row(row: Row, place: str) -> Article:
    """Read a JSON object by the usual names. The language stays empty unless the row states one."""
    layout = Layout(has_flags=False)
    item = fields_of(row, place, choose(row, layout), layout).parse(place).item
    if isinstance(item, Article):
        return item
    raise InputError(str(item))


def no_body(names: list[str], choice: Choice, has_flags: bool = True) -> str:
    if choice.maker == "export":
        return "this export was made with --no-text, so it holds no articles"
    way_out = "; name the text with --column body=NAME" if has_flags else ""
    return f'no "body" among the fields ({", ".join(names)[:200]}){way_out}'


def tidy_text(text: str) -> str:
    """Clean the text, and give it the same line ends whatever system saved it."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(clean(line).rstrip() for line in lines).strip()


def _way_out(field: str, has_flags: bool) -> str:
    return f", or leave the column out with --column {field}=" if has_flags and field not in TEXT_FIELDS else ""


def _unmarked(cell: str, maker: Maker) -> str:
    if maker == "export":
        return values.unguarded(cell)
    return "" if cell.strip() in values.MISSING else cell


def _plain(value: object) -> str | int | list[str]:
    if isinstance(value, list):
        return [text for item in value if (text := str(_scalar(item)))]
    return _scalar(value)


def _scalar(value: object) -> str | int:
    if isinstance(value, dict) and (key := next((key for key in NAME_KEYS if key in value), None)):
        value = value[key]
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, float | Decimal):
        # A column of whole numbers with a gap in it comes out of pandas as floats.
        return _scalar(int(value)) if math.isfinite(value) and value == int(value) else str(value)
    if isinstance(value, date | UUID):
        return str(value)
    raise TypeError


def _paragraphs(cell: str) -> list[str]:
    is_list = cell.startswith(("['", '["', "[]"))
    listed = values.printed_list(cell) if is_list else None
    return [cell] if listed is None else listed


def _parts_at_commas(field: str, column: str, text: str) -> bool:
    if field == "authors":
        # "Quill, Mara" is one name.
        return all(" " in part.strip() for part in text.split(","))
    return field == "tags" or folded(column) in COMMA_LISTS
