"""Rows from CSV and TSV, as spreadsheets, databases and scripts write them."""

import csv
import io
import json
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from ingest.errors import InputError
from ingest.sources.json_rows import Row
from ingest.sources.record import MAX_RECORD_BYTES, TOO_LARGE
from ingest.sources.streams import is_text
from ingest.sources.tables.names import distinct, folded

DELIMITERS = ",;\t|"
# A table of one column is written with no regard to commas.
NO_DELIMITER = "\x1f"
# A title or the details of an export may stand above the names of the columns.
HEADER_LINES = 20
MAX_HEADER_LENGTH = 64 * 1024
NOT_UTF_8 = 'not UTF-8; save the file as UTF-8 (in Excel, as "CSV UTF-8")'
NAME_IT = ", or name its encoding, as in --encoding windows-1252"


class Header(NamedTuple):
    cells: list[str]
    delimiter: str
    lines_above: int


class Split(NamedTuple):
    """The lines that may be one row."""

    number: int
    """Of the first line."""
    text: str
    cells: list[str]
    fault: str = ""


class Delimited:
    """A table whose header is the line with most of the `expected` names, or else the first."""

    def __init__(
        self, stream: io.BufferedReader, name: str, expected: Collection[str], encoding: str | None = None
    ) -> None:
        """`encoding` is empty if the user could have named one, and None if the command has no such option."""
        self._undecodable = f"not {encoding}" if encoding else NOT_UTF_8 + ("" if encoding is None else NAME_IT)
        csv.field_size_limit(MAX_RECORD_BYTES)
        text = io.TextIOWrapper(stream, encoding or json.detect_encoding(stream.peek()), "surrogateescape", newline="")
        # Files that were joined with cat have a byte order mark in mid-stream.
        lines = (line.removeprefix("\ufeff") for line in iter(lambda: text.readline(MAX_RECORD_BYTES), ""))
        head = list(islice(lines, HEADER_LINES))
        header = find_header(head, expected)
        if header is None:
            raise InputError(f"{name}: the file is empty")
        if not is_text(head[header.lines_above]) or "\0" in head[header.lines_above]:
            raise InputError(f"{name}: {self._undecodable}")
        self.columns = distinct(header.cells)
        self._name, self._header = name, header
        self._spaced = f"{header.delimiter} " in head[header.lines_above]
        self._widths = {len(header.cells), _filled_width(header.cells)}
        self._lines = islice(chain(head, lines), header.lines_above + 1, None)
        self._put_back = deque[str]()

    def rows(self) -> Iterator[tuple[str, Row | InputError]]:
        """Yield each row with its place, and one error for each stretch of lines that holds no whole row."""
        damaged: Split | None = None
        last_damaged = 0
        for split in self._splits():
            if split.fault or (damaged and not self._starts_a_row(split)):
                damaged, last_damaged = damaged or split, split.number
                continue
            if damaged:
                yield self._error(damaged, last_damaged)
                damaged = None
            if not is_text(split.text):
                yield self._error(split._replace(fault=self._undecodable), split.number)
            elif split.cells != self._header.cells:
                yield f"{self._name}:{split.number}", dict(zip(self.columns, split.cells, strict=False))
        if damaged:
            yield self._error(damaged, last_damaged)

    def _splits(self) -> Iterator[Split]:
        """Yield what is not blank. A fault uses up only its first line, since an open quote takes in the next rows."""
        number, is_first = self._header.lines_above + 2, True
        while True:
            taken: list[str] = []
            cells, fault = self._parse(taken)
            if not taken:
                return
            is_blank = not fault and not _filled_width(cells)
            if not fault and not is_blank:
                if is_first and _filled_width(cells) <= len(self.columns) < len(cells):
                    self._widths.add(len(cells))  # Each row ends with a delimiter, though the header does not.
                is_first, fault = False, self._misfit(cells)
            if (fault or any("\t" in cell and "\n" in cell for cell in cells)) and (plain := self._unquoted(taken[0])):
                cells, fault = plain, ""
                self._keep_first(taken)
            elif fault:
                self._keep_first(taken)
            if not is_blank:
                yield Split(number, "".join(taken), cells, fault)
            number += len(taken)

    def _parse(self, taken: list[str]) -> tuple[list[str], str]:
        """Return the next row's cells, or why there are none. The lines that were read are added to `taken`."""

        def lines() -> Iterator[str]:
            size = 0
            while line := self._put_back.popleft() if self._put_back else next(self._lines, ""):
                taken.append(line)
                if (size := size + len(line)) >= MAX_RECORD_BYTES:
                    raise InputError(f"the row is {TOO_LARGE}, or a quote is never closed")
                yield line

        try:
            return next(
                csv.reader(lines(), delimiter=self._header.delimiter, skipinitialspace=True, strict=True), []
            ), ""
        except InputError as error:
            return [], str(error)
        except csv.Error:
            return [], 'a quote is never closed, or one inside a quoted text is not doubled as ""'

    def _keep_first(self, taken: list[str]) -> None:
        self._put_back.extendleft(reversed(taken[1:]))
        del taken[1:]

    def _misfit(self, cells: list[str]) -> str:
        width = len(self.columns)
        if len(cells) in self._widths and _filled_width(cells) <= width:
            return ""
        advice = "; put quotes around a text that holds a delimiter or a line break"
        return f"the row has {len(cells)} cell{'s' * (len(cells) > 1)} and the header {width}{advice}"

    def _unquoted(self, line: str) -> list[str] | None:
        """Many programs write TSV with no quoting, so that a quote which starts a cell is only text."""
        cells = line.rstrip("\r\n").split("\t")
        fits = self._header.delimiter == "\t" and len(line) < MAX_RECORD_BYTES and not self._misfit(cells)
        return cells if fits and not (cells[-1].startswith('"') and cells[-1].count('"') % 2) else None

    def _starts_a_row(self, split: Split) -> bool:
        """A damaged row's later paragraphs may have the right number of commas, but theirs are followed by spaces."""
        delimiter = self._header.delimiter
        in_prose = 0 if self._spaced else split.text.count(f"{delimiter} ")
        closes_a_quote = split.cells[0].endswith('"') and not split.text.startswith('"')
        return split.text.count(delimiter) - in_prose >= len(split.cells) - 1 and not closes_a_quote

    def _error(self, first: Split, last: int) -> tuple[str, InputError]:
        place = f"{self._name}:{first.number}"
        extent = f"; nothing is read up to line {last}" if last > first.number else ""
        return place, InputError(f"{place}: {first.fault}{extent}")


def find_header(lines: list[str], expected: Collection[str]) -> Header | None:
    def known(header: Header) -> int:
        return len({folded(cell) for cell in header.cells if len(cell) < 100}.intersection(expected))

    candidates = []
    for number, line in enumerate(lines):
        if line.strip(f'{DELIMITERS}" \r\n') and not line.lstrip('"').startswith("sep="):
            readings = [Header(_cells(line, delimiter), delimiter, number) for delimiter in DELIMITERS]
            candidates.append(max(readings, key=lambda header: (known(header), len(header.cells))))
    best = max(candidates, key=known, default=None)
    return best._replace(delimiter=NO_DELIMITER) if best and len(best.cells) == 1 else best


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line[:MAX_HEADER_LENGTH]], delimiter=delimiter, skipinitialspace=True))
    return []


def _filled_width(cells: list[str]) -> int:
    """Return the number of cells up to the last that is not blank."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)
