"""Ids, lists and times, as they are written in cells."""

import ast
import csv
import re
from contextlib import suppress
from datetime import datetime

import orjson

from ingest.sources.tables.columns import DateOrder
from ingest.text.clean import clean
from ingest.times.parse import parse_time

# What R, pandas, databases and spreadsheets write in an empty cell.
MISSING = frozenset({"NA", "N/A", "#N/A", "<NA>", "NULL", "null", "\\N", "NaN", "nan", "NaT"})
# Spreadsheets skip blanks before a formula, and some also take the full-width signs. A text whose own apostrophes
# stand before one gets another too, so that taking one away always gives the text back.
FORMULA = re.compile(r"'*(?:[\t\r\n]|[\s\ufeff\u200b]*[=+\-@＝＋－＠])")

# A column of whole numbers with a gap in it comes out of pandas as floats.
WHOLE_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:\.0)?")
_QUOTED = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
QUOTED = re.compile(_QUOTED)
# NumPy prints no commas between the items.
PRINTED_LIST = re.compile(rf"[\[({{]\s*+(?>(?:(?:{_QUOTED})[\s,]*+)*)[\])}}]")
SEPARATOR = re.compile(r"[;|\n]")
DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")


def guarded(text: str) -> str:
    """Return the text so that no spreadsheet takes it for a formula."""
    return "'" + text if FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def id_of(cell: str) -> str | int | None:
    """Return an id from a file that has no types: `12` and `12.0` are the number, while `007` is text."""
    text = clean(cell).strip()
    number = WHOLE_NUMBER.fullmatch(text)
    return int(number[1]) if number else text or None


def printed_list(cell: str) -> list[str] | None:
    """Return the items of a list as JSON, Python or NumPy prints it, or None if the cell is no such list."""
    cell = cell.strip()
    if cell.startswith("["):
        with suppress(orjson.JSONDecodeError):
            items = [item for item in orjson.loads(cell) if item is not None]
            if all(type(item) in (str, int) for item in items):
                return list(map(str, items))
    if PRINTED_LIST.fullmatch(cell):
        with suppress(SyntaxError, ValueError):
            return [ast.literal_eval(item) for item in QUOTED.findall(cell)]
    return None


def cell_list(cell: str, at_commas: bool = False) -> list[str]:
    """Return the items of a printed list or a PostgreSQL array, or those between semicolons, bars or else commas."""
    if (items := printed_list(cell)) is not None:
        return items
    cell = cell.strip()
    if cell[:1] + cell[-1:] in ("{}", "[]"):
        return next(csv.reader([" ".join(cell[1:-1].split())], escapechar="\\", skipinitialspace=True))
    items = SEPARATOR.split(cell)
    return [item.strip() for item in (cell.split(",") if at_commas and len(items) == 1 else items) if item.strip()]


def time_of(cell: str, order: DateOrder | None) -> datetime | None:
    if order:
        # With dots, the day comes first.
        cell = DAY_AND_MONTH.sub(r"\1.\3.\4" if order == "day-first" else r"\3.\1.\4", cell, count=1)
    number = WHOLE_NUMBER.fullmatch(cell)
    return parse_time(number[1] if number else cell)
