"""Many byte strings as two parameters. In JSON they would be twice the size, and a parameter each costs more still."""

from collections.abc import Mapping

from schema.database import as_json

BLOBS = """(SELECT id, substr(CAST(:blobs AS bytea), start, size) AS blob
    FROM json_to_recordset(:blob_places) AS place (id bigint, start integer, size integer)) blobs"""
"""A table of id and blob, from the parameters that `joined` returns."""


def joined(by_id: Mapping[int, bytes]) -> dict[str, object]:
    places, start = [], 1
    for id_, blob in by_id.items():
        places.append({"id": id_, "start": start, "size": len(blob)})
        start += len(blob)
    return {"blobs": b"".join(by_id.values()), "blob_places": as_json(places)}
