"""Rows from Parquet, a few at a time."""

import io
from collections.abc import Collection, Iterator
from typing import Any

from ingest.errors import InputError, MissingExtraError
from ingest.sources.json_rows import Row
from ingest.sources.tables.names import distinct

MAGIC = b"PAR1"
BATCH_ROWS = 64
# Without a buffer, a row group's whole column is read at once, and pandas puts a million rows in a group.
BUFFER_BYTES = 2**20


class Parquet:
    def __init__(self, stream: io.BufferedReader, name: str) -> None:
        try:
            import pyarrow as pa
            import pyarrow.parquet as pq
        except ImportError:
            raise InputError(f"{name}: {MissingExtraError('parquet')}") from None

        if not stream.seekable():
            raise InputError(f"{name}: Parquet is read from its end, so it cannot be piped or gzipped")
        self._name, self._faults = name, (pa.ArrowException, OSError, ValueError, OverflowError)
        try:
            self._file = pq.ParquetFile(stream, buffer_size=BUFFER_BYTES, pre_buffer=False)
            self._stored: list[str] = self._file.schema_arrow.names
        except self._faults as error:
            raise InputError(f"{name}: not Parquet, or cut short ({_first_line(error)})") from None
        self.columns = distinct(self._stored)

    def rows(self, only: Collection[str] | None = None) -> Iterator[tuple[str, Row | InputError]]:
        """Yield each row with its place. Damage costs the rest of its row group."""
        names = {
            stored: name
            for stored, name in reversed(list(zip(self._stored, self.columns, strict=True)))
            if only is None or name in only
        }
        done = 0
        for group in range(self._file.num_row_groups):
            end = done + self._file.metadata.row_group(group).num_rows
            try:
                for batch in self._file.iter_batches(BATCH_ROWS, [group], list(names), use_threads=False):
                    for row in self._values(batch, names):
                        done += 1
                        place = f"{self._name}: row {done}"
                        yield place, row if isinstance(row, dict) else InputError(f"{place}: {row}")
            except self._faults as error:
                place = f"{self._name}: rows {done + 1} to {end}"
                yield place, InputError(f"{place}: the data is damaged ({_first_line(error)})")
            done = end

    def _values(self, batch: Any, names: dict[str, str]) -> list[Row | str]:
        """Return each row, or why Python cannot hold it, as for the year 0."""
        try:
            columns = [_plain(batch.column(batch.schema.names.index(stored))) for stored in names]
        except self._faults as error:
            if len(batch) == 1:
                return [f"a value cannot be read ({_first_line(error)})"]
            return [row for at in range(len(batch)) for row in self._values(batch.slice(at, 1), names)]
        return [dict(zip(names.values(), values, strict=True)) for values in zip(*columns, strict=True)]


def _plain(column: Any) -> list[object]:
    import pyarrow as pa

    if pa.types.is_timestamp(column.type):
        # Nanoseconds would need pandas. The values are in UTC, whatever zone the column names.
        column = column.cast(pa.timestamp("us"), safe=False)
    elif pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        column = column.cast(pa.large_string())  # Older writers do not mark their texts as such.
    values: list[object] = column.to_pylist()
    return values


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:200]
