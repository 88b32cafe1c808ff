"""The articles in tables, as records."""

import io
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from ingest.errors import InputError
from ingest.sources.json_rows import Row, rows_of
from ingest.sources.record import Record
from ingest.sources.tables.columns import Choice, Layout, choose
from ingest.sources.tables.delimited import HEADER_LINES, Delimited, find_header
from ingest.sources.tables.fields import fields_of, no_body
from ingest.sources.tables.names import UNNAMED, folded
from ingest.sources.tables.parquet import Parquet

MAX_NAMED_COLUMNS = 200


class NoArticlesError(InputError):
    """A table that has no column of text."""


class TableReader:
    """Reads the tables of one run, and has `note` name each column that is not used, once."""

    def __init__(self, layout: Layout, note: Callable[[str], object]) -> None:
        self._layout, self._note = layout, note
        self._named: set[str] = set()
        self._choose = lru_cache(maxsize=256)(partial(choose, layout=layout))

    def has_header(self, head: str) -> bool:
        """Say whether a file that starts so is a table of articles."""
        header = find_header(head.splitlines()[:HEADER_LINES], self._layout.expected)
        return header is not None and len(header.cells) > 1 and "body" in choose(header.cells, self._layout).columns

    def delimited(self, stream: io.BufferedReader, name: str) -> Iterator[Record]:
        table = Delimited(stream, name, self._layout.expected, self._layout.encoding)
        choice = self._choice_for(table.columns, name)
        for place, row in table.rows():
            yield self._record(place, row, choice, is_typed=False)
            # Spreadsheets leave empty columns with no name, which are not worth a word.
            if choice.unused and isinstance(row, dict):
                self._name_unused([column for column in choice.unused if row.get(column, "").strip()], name)

    def parquet(self, stream: io.BufferedReader, name: str) -> Iterator[Record]:
        table = Parquet(stream, name)
        choice = self._choice_for(table.columns, name)
        for place, row in table.rows(only=set(table.columns) - set(choice.unused)):
            yield self._record(place, row, choice)

    def json(self, stream: io.BufferedReader, name: str) -> Iterator[Record]:
        """Each row may have fields of its own, so only at the end is it known that none has a named one."""
        missing, columns = self._layout.named, None
        for place, row in rows_of(stream, name):
            if isinstance(row, InputError):
                yield Record(place, None, row)
                continue
            choice, columns = self._choose(tuple(row)), list(row)
            missing = missing and _missing(missing, columns)
            if "body" in choice.columns:
                self._name_unused(choice.unused, name)
            yield self._record(place, row, choice)
        if missing and columns is not None:
            raise InputError(_no_such_column(name, missing[0], columns))

    def _choice_for(self, columns: list[str], name: str) -> Choice:
        choice = choose(columns, self._layout)
        missing = _missing(self._layout.named, columns)
        if missing or "body" not in choice.columns:
            why = _no_such_column(name, missing[0], columns) if missing else f"{name}: {no_body(columns, choice)}"
            raise InputError(why) if "body" in choice.columns else NoArticlesError(why)
        self._name_unused([column for column in choice.unused if not column.startswith(UNNAMED)], name)
        return choice

    def _record(self, place: str, row: Row | InputError, choice: Choice, is_typed: bool = True) -> Record:
        if isinstance(row, InputError):
            return Record(place, None, row)
        try:
            return Record(place, None, fields_of(row, place, choice, self._layout, is_typed))
        except InputError as error:
            return Record(place, None, error)

    def _name_unused(self, columns: list[str], name: str) -> None:
        new = [column for column in columns if folded(column) not in self._named]
        if new and len(self._named) < MAX_NAMED_COLUMNS:
            self._named.update(map(folded, new))
            listed = ", ".join(column[:60] for column in new[:MAX_NAMED_COLUMNS])
            self._note(f"{name}: not used: {listed} (--column FIELD=NAME reads a column into a field)")


def _missing(wanted: list[str], columns: list[str]) -> list[str]:
    present = set(map(folded, columns))
    return [name for name in wanted if folded(name) not in present]


def _no_such_column(name: str, wanted: str, columns: list[str]) -> str:
    return f'{name}: --column names "{wanted}", which is not among the fields ({", ".join(columns)[:200]})'
