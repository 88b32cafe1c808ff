"""The process in which feeds are parsed, so that none can hang, crash or swell the poller.

It takes a job and a body on standard input, and answers with batches of entries and then the rest of the feed.
"""

import os
import pickle
import resource
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from signal import ITIMER_REAL, setitimer
from typing import IO, NamedTuple

from setproctitle import setproctitle

from ingest.errors import RejectedError
from ingest.feeds.entry import Entry, Feed
from ingest.web.page import Page

MEMORY_MB = 600
BATCH_ENTRIES, BATCH_CHARACTERS = 1000, 2_000_000

# Each message is whether it is the last of its answer, its length, and a pickle.
MESSAGE_HEAD = struct.Struct("!?I")


class Job(NamedTuple):
    url: str
    content_type: str
    size: int
    seconds: float
    entry_seconds: float
    links_only: frozenset[str]
    """The entries of which nothing else is to be read."""


def message(content: object, last: bool = True) -> bytes:
    data = pickle.dumps(content)
    return MESSAGE_HEAD.pack(last, len(data)) + data


def messages(stream: IO[bytes]) -> Iterator[object]:
    while head := stream.read(MESSAGE_HEAD.size):
        yield pickle.loads(stream.read(MESSAGE_HEAD.unpack(head)[1]))


def serve(entry_note: int | None) -> None:
    """Answer jobs until the input ends. The link in hand is kept in the file `entry_note`, for after a crash."""
    from ingest.feeds.parse import parse_feed

    setproctitle("newsrake feed-parser")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # The limit is lower already, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MB * 2**20,) * 2)

    def watch(link: str) -> bool:
        if entry_note is not None:
            os.pwrite(entry_note, f"{link}\n".encode(), 0)
            setitimer(ITIMER_REAL, job.entry_seconds)
        return link not in job.links_only

    jobs, answers = sys.stdin.buffer, sys.stdout.buffer
    answers.write(message(None))
    answers.flush()
    for fields in messages(jobs):
        job = Job._make(fields)  # type: ignore[arg-type]
        setitimer(ITIMER_REAL, job.seconds)  # The kernel ends a hang, also when the poller is no longer there to.
        try:
            feed = parse_feed(Page(jobs.read(job.size), job.url, job.content_type), watch)
            watch("")
        except Exception as error:
            answers.write(message(_as_rejection(error)))
        else:
            setitimer(ITIMER_REAL, job.seconds)
            answers.writelines(_answer(feed))
            del feed
        answers.flush()
        setitimer(ITIMER_REAL, 0)


def _answer(feed: Feed) -> Iterator[bytes]:
    for batch in _batches(feed.entries):
        yield message(batch, last=False)
    yield message((replace(feed, entries=()), len(feed.entries)))


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch, characters = [], 0
    for entry in entries:
        batch.append(entry)
        characters += sum(map(len, (entry.url, entry.title, entry.summary, entry.content)))
        characters += sum(map(len, entry.authors + entry.categories))
        if len(batch) >= BATCH_ENTRIES or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _as_rejection(error: Exception) -> RejectedError:
    if isinstance(error, RejectedError):
        return error
    if isinstance(error, MemoryError):
        return RejectedError("too_complex", f"reading it takes more than {MEMORY_MB} MB of memory")
    return RejectedError("internal_error", f"{type(error).__name__}: {error}"[:500])


if __name__ == "__main__":
    serve(int(sys.argv[1]) if sys.argv[1:] else None)
