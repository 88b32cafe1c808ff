"""Having posted texts analysed: the web process's side of its connections to the analysers."""

import asyncio
import logging
import pickle
import socket
import time
from dataclasses import dataclass

from worker.web.api.analyser import LENGTH, Reply, message
from worker.web.api.answers import RefusedError

log = logging.getLogger(__name__)

MOST_ANALYSERS = 4
SPARE_IDLE_SECONDS, LAST_IDLE_SECONDS = 30, 3600
GRACE_SECONDS = 5
"""An analyser ends itself at the time limit. One that is frozen, or never started, is given up on this much later."""


@dataclass(eq=False)
class _Connection:
    """Closing it ends its analyser."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    used_at: float = 0.0

    async def ask(self, post: bytes) -> Reply:
        self.used_at = time.monotonic()
        self.writer.write(message(post))
        (size,) = LENGTH.unpack(await self.reader.readexactly(LENGTH.size))
        reply: Reply = pickle.loads(await self.reader.readexactly(size))
        return reply

    def close(self) -> None:
        self.writer.transport.abort()


class Analysers:
    def __init__(self, orders: socket.socket, seconds: float) -> None:
        """`orders` leads to the launcher, and `seconds` is the time limit that its analysers have."""
        self._orders, self._seconds = orders, seconds
        self._orders.setblocking(False)
        self._turns = asyncio.Semaphore(MOST_ANALYSERS)
        self._idle: list[_Connection] = []

    async def analyse(self, post: bytes) -> bytes:
        """Return the answer as JSON, or raise RefusedError."""
        try:
            async with asyncio.timeout(self._seconds + GRACE_SECONDS):
                await self._turns.acquire()
        except TimeoutError:
            raise RefusedError("unavailable", "the analysers are all taken by slow texts") from None
        try:
            outcome = await self._outcome(post)
        finally:
            self._turns.release()
        if isinstance(outcome, RefusedError):
            raise outcome
        return outcome

    async def _outcome(self, post: bytes) -> bytes | RefusedError:
        if self._idle:
            # The one that was used last has the warmest caches, and the others may then retire.
            outcome = await self._ask(self._idle.pop(), post)
            may_have_died_idle = isinstance(outcome, RefusedError) and outcome.reason == "crashed"
            if not may_have_died_idle:
                return outcome
        return await self._ask(await self._launch(), post)

    async def _ask(self, connection: _Connection, post: bytes) -> bytes | RefusedError:
        is_reusable = False
        try:
            async with asyncio.timeout(self._seconds + GRACE_SECONDS):
                reply = await connection.ask(post)
            is_reusable = not reply.is_last
            return reply.outcome
        except TimeoutError, ConnectionError, asyncio.IncompleteReadError:
            if time.monotonic() - connection.used_at >= self._seconds:
                lost = RefusedError("parse_timeout", f"the analysis took more than {self._seconds:g} s (parse_seconds)")
            else:
                lost = RefusedError("crashed", "the process that was analysing the text died")
            log.warning("an analyser was lost", extra={"reason": lost.reason, "bytes": len(post)})
            return lost
        finally:
            if is_reusable:
                self._idle.append(connection)
            else:
                connection.close()

    async def _launch(self) -> _Connection:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                socket.send_fds(self._orders, [b"."], [theirs.fileno()])
            except OSError as error:
                ours.close()
                raise RefusedError("unavailable", f"no analyser can be started: {error.strerror}") from None
        return _Connection(*await asyncio.open_unix_connection(sock=ours))

    async def retire_idle(self) -> None:
        """Give back the memory of analysers that are not needed. Runs for ever."""
        while True:
            await asyncio.sleep(SPARE_IDLE_SECONDS)
            for connection in list(self._idle):
                patience = LAST_IDLE_SECONDS if connection is self._idle[-1] else SPARE_IDLE_SECONDS
                if time.monotonic() - connection.used_at > patience:
                    self._idle.remove(connection)
                    connection.close()
