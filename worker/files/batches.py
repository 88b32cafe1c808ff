"""Records in batches, which is how they go to the pool's processes."""

from collections.abc import Iterable, Iterator

from ingest.sources.record import Record

BATCH_BYTES = 4 * 2**20


def batches_of(records: Iterable[Record], most: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += record.size
        if len(batch) == most or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def singly[Item](batch: list[Item]) -> list[list[Item]]:
    return [[item] for item in batch]


def blame(place: str) -> str:
    return f"{place}: it hangs or crashes the process that reads it"
