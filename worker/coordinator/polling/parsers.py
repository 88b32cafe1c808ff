"""Having feeds parsed in other processes, so that a slow or fatal one holds up no other.

One standing process takes the small documents, briefly each. Whatever is large, or too much for that one, gets a
process of its own. Bodies and entries wait in temporary files, so the poller's memory does not grow with them.
"""

import asyncio
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from subprocess import DEVNULL, PIPE
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, Any, Self, cast

from ingest.errors import RejectedError
from ingest.feeds.entry import Entry, Feed
from worker.coordinator.polling import parser_process
from worker.coordinator.polling.parser_process import MESSAGE_HEAD, Job, message, messages
from worker.supervision.watchdog import describe_exit

SPOOL_BYTES = 2**18
QUICK_BYTES, QUICK_SECONDS = 2_000_000, 2.0
QUICK_JOBS = 5000  # Then the process is replaced, since libxml2 keeps every name that it has seen.
SLOW_AT_ONCE, SLOW_WAITING = 2, 100
DOCUMENT_SHARE = 3  # A whole document has this many times the seconds of a page.
ENTRY_SHARE = 0.25
MOST_FATAL_ENTRIES = 3
START_SECONDS = 60


class FatalError(RejectedError):
    """The document hung or crashed its parser."""


class ParsersBusyError(Exception):
    """Too many slow documents are waiting already."""


def spool() -> IO[bytes]:
    return SpooledTemporaryFile(SPOOL_BYTES)


@dataclass(frozen=True)
class Parsed:
    head: Feed
    """All but the entries."""
    entry_count: int
    file: IO[bytes]

    def batches(self) -> Iterator[list[Entry]]:
        self.file.seek(0)
        return cast(Iterator[list[Entry]], messages(self.file))


class _Process:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self.jobs = 0

    @classmethod
    async def start(cls, *files: int) -> Self:
        command = [sys.executable, "-P", "-m", parser_process.__name__, *map(str, files)]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        # In a session of its own it is spared Ctrl-C. It ends when its input does.
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment, pass_fds=files, start_new_session=True
        )
        started = cls(process)
        try:
            async with asyncio.timeout(START_SECONDS):
                await started._answer(spool())
        except TimeoutError, asyncio.IncompleteReadError:
            how = describe_exit(await started.stop())
            raise RejectedError("internal_error", f"the feed parser could not be started ({how})") from None
        return started

    async def parse(self, job: Job, body: IO[bytes], into: IO[bytes]) -> Parsed:
        self.jobs += 1
        body.seek(0)
        into.seek(0)
        into.truncate()
        try:
            async with asyncio.timeout(job.seconds):
                self._input.write(message(tuple(job)))
                while piece := body.read(SPOOL_BYTES):
                    self._input.write(piece)
                    await self._input.drain()
                answer = await self._answer(into)
        except TimeoutError:
            raise FatalError("parse_timeout", f"reading it took more than {job.seconds:g} s") from None
        except ConnectionError, asyncio.IncompleteReadError:
            code = await self._process.wait()
            if code == -signal.SIGALRM:
                raise FatalError("parse_timeout", "reading it took too long") from None
            raise FatalError("crashed", f"the process that was reading it ended with {describe_exit(code)}") from None
        if isinstance(answer, RejectedError):
            raise FatalError(answer.reason, answer.detail) if answer.reason == "too_complex" else answer
        head, entry_count = answer
        return Parsed(head, entry_count, into)

    async def _answer(self, into: IO[bytes]) -> Any:
        """Return an answer's last message, and copy those before it unread."""
        while True:
            head = await self._output.readexactly(MESSAGE_HEAD.size)
            last, size = MESSAGE_HEAD.unpack(head)
            data = await self._output.readexactly(size)
            if last:
                return pickle.loads(data)
            into.write(head + data)

    async def stop(self) -> int:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._output.read()  # asyncio waits for the pipes to close as well.
        return await self._process.wait()


class Parsers:
    def __init__(self, parse_seconds: float) -> None:
        self._seconds, self._entry_seconds = parse_seconds * DOCUMENT_SHARE, parse_seconds * ENTRY_SHARE
        self._quick: _Process | None = None
        self._quick_turn, self._slow_turns = asyncio.Lock(), asyncio.Semaphore(SLOW_AT_ONCE)
        self._slow_waiting = 0

    async def __aenter__(self) -> Self:
        self._quick = await _Process.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stop_quick()

    async def parse(self, body: IO[bytes], url: str, content_type: str, into: IO[bytes], suspect: bool) -> Parsed:
        """Parse a body, with its entries written to `into`. A `suspect` is kept away from the standing process."""
        job = Job(url, content_type, body.seek(0, os.SEEK_END), self._seconds, self._entry_seconds, frozenset())
        if job.size <= QUICK_BYTES and not suspect:
            with suppress(FatalError):
                return await self._parse_quickly(job._replace(seconds=QUICK_SECONDS), body, into)
        if self._slow_waiting >= SLOW_WAITING:
            raise ParsersBusyError
        self._slow_waiting += 1
        try:
            async with self._slow_turns:
                return await _parse_alone(job, body, into)
        finally:
            self._slow_waiting -= 1

    async def _parse_quickly(self, job: Job, body: IO[bytes], into: IO[bytes]) -> Parsed:
        async with self._quick_turn:
            if self._quick and self._quick.jobs >= QUICK_JOBS:
                await self._stop_quick()
            self._quick = self._quick or await _Process.start()
            try:
                return await self._quick.parse(job, body, into)
            except FatalError, OSError:  # It may have stopped in the middle of an answer.
                await self._stop_quick()
                raise

    async def _stop_quick(self) -> None:
        quick, self._quick = self._quick, None
        if quick:
            await quick.stop()


async def _parse_alone(job: Job, body: IO[bytes], into: IO[bytes]) -> Parsed:
    """If one entry hangs or crashes the process, the document is read again with only that entry's link."""
    faults: dict[str, str] = {}
    while True:
        with TemporaryFile() as entry_note:
            process = await _Process.start(entry_note.fileno())
            try:
                parsed = await process.parse(job._replace(links_only=frozenset(faults)), body, into)
            except FatalError as error:
                link = entry_note.readline().decode().strip()
                if not link or link in faults or len(faults) >= MOST_FATAL_ENTRIES:
                    raise
                faults[link] = f"of {link} only the link can be read ({error})"
                continue
            finally:
                await process.stop()
        return replace(parsed, head=replace(parsed.head, faults=(*faults.values(), *parsed.head.faults)))
