"""Parquet, written a row group at a time."""

from importlib.metadata import version
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from schema.reports.export import Snapshot

GROUP_BYTES = 16 * 2**20

_TEXTS, _TIME = pa.list_(pa.string()), pa.timestamp("us", "UTC")
_KEYPHRASE = {
    "phrase": pa.string(),
    "key": pa.string(),
    "score": pa.float64(),
    "rake_score": pa.float64(),
    "section": pa.string(),
    "offsets": pa.list_(pa.list_(pa.int32())),
    "tag": pa.string(),
    "kind": pa.string(),
}
_LABEL = {
    "classifier": pa.string(),
    "rank": pa.int32(),
    "label": pa.string(),
    "score": pa.float64(),
    "chosen": pa.bool_(),
}
_OTHER_THAN_TEXT = {
    "id": pa.int64(),
    "published_at": _TIME,
    "first_seen_at": _TIME,
    "updated_at": _TIME,
    "categories": _TEXTS,
    "tags": _TEXTS,
    "authors": _TEXTS,
    "partial": pa.bool_(),
    "duplicate_of": pa.int64(),
    "event_id": pa.int64(),
    "stoplist_version": pa.int32(),
    "features_version": pa.int32(),
    "labels": pa.list_(pa.struct(_LABEL)),
    "keyphrases": pa.list_(pa.struct(_KEYPHRASE)),
    "terms": pa.list_(pa.struct({"term": pa.string(), "weight": pa.float64()})),
}


def write_parquet(file: BinaryIO, snapshot: Snapshot) -> None:
    schema = pa.schema(
        {name: _OTHER_THAN_TEXT.get(name, pa.string()) for name in snapshot.columns},
        metadata={"newsrake_version": version("newsrake"), "newsrake_cursor": str(snapshot.cursor)},
    )
    # The writer keeps each group's statistics until the end, and those of long texts are large and of no use.
    searched = ["id", "language", "source", "published_at", "first_seen_at"]
    with pq.ParquetWriter(file, schema, compression="zstd", write_statistics=searched) as writer:
        group, size = [], 0
        for batch in snapshot.batches:
            group.append(pa.RecordBatch.from_pylist(batch, schema))
            size += group[-1].nbytes
            if size >= GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))
