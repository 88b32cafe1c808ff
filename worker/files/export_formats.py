"""The file formats, and the way in which a finished file takes its place."""

import csv
import io
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from ingest.errors import MissingExtraError, NewsrakeError, UsageError
from ingest.sources.tables.values import guarded
from schema.reports.export import Snapshot
from worker.files.json_lines import json_line

Writer = Callable[[BinaryIO, Snapshot], None]


def write_json_lines(file: BinaryIO, snapshot: Snapshot) -> None:
    for batch in snapshot.batches:
        file.writelines(map(json_line, batch))


def csv_cell(value: object) -> object:
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, list | datetime | bool):
        return json_line(value).decode().strip('"\n')
    return value


def write_csv(file: BinaryIO, snapshot: Snapshot) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(snapshot.columns)
    for batch in snapshot.batches:
        writer.writerows(map(csv_cell, row.values()) for row in batch)
    text.detach()


def writer_for(path: Path) -> Writer:
    match path.suffix.lower():
        case ".jsonl" | ".ndjson":
            return write_json_lines
        case ".csv":
            return write_csv
        case ".parquet":
            try:
                from worker.files.export_parquet import write_parquet
            except ImportError:
                raise MissingExtraError("parquet") from None
            return write_parquet
    raise UsageError(f"{path} must end in .parquet, .jsonl or .csv")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write under another name, and take the path's place only once the file is whole and on the disk."""
    target = path.resolve()
    partial = target.with_name(f".newsrake-{uuid4().hex[:8]}.partial")
    try:
        with partial.open("xb") as file:
            try:
                if target.exists():
                    shutil.copymode(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise NewsrakeError(f"cannot write {path}: {error.strerror or error}") from None
