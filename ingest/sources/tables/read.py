"""The rows of a small table of any kind, such as a file of labels."""

import io
from collections.abc import Collection, Iterator
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.json_rows import Row, rows_of
from ingest.sources.streams import head_of, name_of, opened
from ingest.sources.tables.delimited import Delimited
from ingest.sources.tables.names import folded
from ingest.sources.tables.parquet import MAGIC, Parquet

ZIP_MAGIC, OLD_EXCEL_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_table(path: Path, columns: Collection[str]) -> Iterator[tuple[str, Row]]:
    """Yield each row with its place, under folded names such as `article_id`. The first bad one raises InputError.

    `columns` are the names that may be wanted, by which the header of a CSV or TSV file is found. The cells of such a
    file are text, as written; those of Parquet and JSON have their own types.
    """
    with opened(path) as stream:
        for place, row in _rows(stream, name_of(path), columns):
            if isinstance(row, InputError):
                raise row
            yield place, {folded(name): value for name, value in row.items()}


def refuse_workbook(stream: io.BufferedReader, name: str) -> None:
    if stream.peek().startswith((ZIP_MAGIC, OLD_EXCEL_MAGIC)):
        raise InputError(f'{name}: this is a workbook or a zip file; unpack it, or save its sheet as "CSV UTF-8"')


def _rows(stream: io.BufferedReader, name: str, columns: Collection[str]) -> Iterator[tuple[str, Row | InputError]]:
    refuse_workbook(stream, name)
    if stream.peek().startswith(MAGIC):
        return Parquet(stream, name).rows()
    if head_of(stream).removeprefix("[").lstrip().startswith("{"):
        return rows_of(stream, name)
    return Delimited(stream, name, columns).rows()
