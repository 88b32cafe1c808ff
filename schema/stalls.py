"""Noticing a connection that gives no answer and no error, as one through a hung proxy does.

A time limit cannot tell that from a long statement, so a second connection asks the server whether it is at work.
"""

import logging
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg.pq import TransactionStatus

log = logging.getLogger(__name__)

Driver = psycopg.Connection[Any]

CHECK_SECONDS = 8.0
STRIKES = 3

# The server is at work on the session's statement, or has lately begun or ended one.
_AT_WORK = """SELECT FROM pg_stat_activity WHERE pid = %s
    AND (wait_event_type IS DISTINCT FROM 'Client' OR coalesce(state_change > now() - %s * interval '1s', true))"""
_END_SESSION = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE pid = %s AND usename = session_user AND application_name = current_setting('application_name')"""


@dataclass
class _Watched:
    backend: int
    was_waiting: bool = False
    strikes: int = 0


class StallWatch:
    """Cuts those of an engine's connections that have stalled, so that whoever waits gets the error of an outage."""

    def __init__(self, open_connection: Callable[[], Driver]) -> None:
        self._open_connection = open_connection
        self._watched = WeakKeyDictionary[Driver, _Watched]()
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None

    def add(self, connection: Driver) -> None:
        with self._lock:
            self._watched[connection] = _Watched(connection.info.backend_pid)
            if not (self._thread and self._thread.is_alive()):
                self._stopping.clear()
                self._thread = threading.Thread(target=self._keep_checking, name="stalls", daemon=True)
                self._thread.start()

    def correct_backend(self, connection: Driver, backend: int) -> None:
        """A pooler makes up the process id that it gives at the start."""
        self._watched[connection].backend = backend

    def stop(self) -> None:
        """End the thread, so that the process can fork. The next connection starts it again."""
        self._stopping.set()
        if self._thread:
            self._thread.join(CHECK_SECONDS)

    def _keep_checking(self) -> None:
        while not self._stopping.wait(CHECK_SECONDS):
            with self._lock:
                watched = list(self._watched.items())
            for connection, state in watched:
                self._check(connection, state)

    def _check(self, connection: Driver, state: _Watched) -> None:
        waiting = connection.info.transaction_status == TransactionStatus.ACTIVE
        suspect = waiting and state.was_waiting and not self._ask(_AT_WORK, [state.backend, CHECK_SECONDS])
        state.was_waiting, state.strikes = waiting, state.strikes + 1 if suspect else 0
        if state.strikes >= STRIKES:
            log.warning("a connection to PostgreSQL has stalled; cutting it")
            _cut(connection)
            self._ask(_END_SESSION, [state.backend])  # Or it would keep its locks.

    def _ask(self, query: str, parameters: list[float]) -> bool:
        """Return whether a new connection gets a row in time."""
        try:
            second = self._open_connection()
        except psycopg.Error as error:
            # A refusal, as when the server has too many clients, says nothing of the first connection.
            return not isinstance(error, psycopg.errors.ConnectionTimeout)
        limit = threading.Timer(CHECK_SECONDS, _cut, [second])
        limit.daemon = True
        limit.start()
        try:
            return second.execute(query, parameters).fetchone() is not None
        except psycopg.Error:
            return False
        finally:
            limit.cancel()
            second.close()


def _cut(connection: Driver) -> None:
    with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(connection.fileno())) as wire:
        wire.shutdown(socket.SHUT_RDWR)
