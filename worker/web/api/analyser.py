"""The processes in which posted texts are analysed, so that none can hold up, crash or swell the web process.

The web process has threads, and so cannot fork. It sends one end of a new connection to the launcher, which forks an
analyser to serve it. Both share what the service has loaded already, and until the first post there is no analyser.
"""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple

import psutil
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ingest.analysis import analyse
from ingest.article import split
from ingest.errors import InputError
from ingest.keyphrases.extractor import Extractor
from ingest.labels.classifier import Classifier, label_rows
from ingest.sources.given import read_given
from ingest.sources.json_rows import row_of_json
from schema.database import connect, explain_error, is_held_up, is_outage, transact
from schema.labels import classifiers
from worker.corpora import Corpora
from worker.files.extract_rows import row_of
from worker.files.json_lines import json_line
from worker.servers.embedded.places import Places
from worker.settings import Settings
from worker.supervision.child import live
from worker.supervision.watchdog import time_limit
from worker.web.api.answers import RefusedError

log = logging.getLogger(__name__)

# A message, in either direction, is its length and then its bytes.
LENGTH = struct.Struct("!I")
MOST_GROWTH_MB = 250
PLACE = "the post"


class Reply(NamedTuple):
    outcome: bytes | RefusedError
    is_last: bool
    """The analyser has grown too large to be used again."""


def message(content: bytes) -> bytes:
    return LENGTH.pack(len(content)) + content


def launch_analysers(orders: socket.socket, database_url: str, extractor: Extractor, settings: Settings) -> None:
    """Be the launcher: fork an analyser for each connection that arrives over `orders`."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # An orderly exit ends the analysers too.
    wait([orders])
    # A service without workers has not loaded these yet.
    split.preload()
    extractor.preload()
    gc.freeze()
    while True:
        # Asking for the active children also reaps those that have ended.
        if orders in wait([orders, *(child.sentinel for child in multiprocessing.active_children())]):
            _, (descriptor,), *_ = socket.recv_fds(orders, bufsize=1, maxfds=1)
            with socket.socket(fileno=descriptor) as connection:
                arguments = ("analyser", os.getpid(), partial(_serve, connection, database_url, extractor, settings))
                multiprocessing.get_context("fork").Process(None, live, "analyser", arguments, daemon=True).start()


def _serve(connection: socket.socket, database_url: str, extractor: Extractor, settings: Settings) -> None:
    """Answer posts until the web process closes the connection."""
    connection.setblocking(True)
    analyser, posts = _Analyser(database_url, extractor, Places.of(settings).home), connection.makefile("rb")
    memory = psutil.Process().memory_info
    most_bytes = memory().rss + MOST_GROWTH_MB * 10**6
    with suppress(ConnectionError):
        while head := posts.read(LENGTH.size):
            post = posts.read(*LENGTH.unpack(head))
            with time_limit(settings.parse_seconds):
                outcome = analyser.outcome(post)
            connection.sendall(message(pickle.dumps(Reply(outcome, memory().rss > most_bytes))))


class _Analyser:
    def __init__(self, database_url: str, extractor: Extractor, home: Path) -> None:
        self._extractor = extractor
        # It only reads, and on a busy machine each exchange with the server means a wait for the processor.
        self._engine = connect(database_url).execution_options(isolation_level="AUTOCOMMIT")
        self._corpora = Corpora(self._engine, home)

    def outcome(self, post: bytes) -> bytes | RefusedError:
        try:
            return json_line(self._row(post))
        except RefusedError as error:
            return error
        except Exception as error:
            if is_outage(error) or is_held_up(error):
                return RefusedError("unavailable", f"PostgreSQL is unavailable: {explain_error(error)}")
            log.error("fault in newsrake", exc_info=error)
            return RefusedError("internal_error", f"the analysis failed with {type(error).__name__}; the log has more")

    def _row(self, post: bytes) -> dict[str, object]:
        try:
            article, skipped = read_given(row_of_json(post, PLACE), PLACE)
        except InputError as error:
            raise RefusedError("bad_request", str(error)) from None
        current = self._refresh()
        knowledge = self._corpora.knowledge(article.language)._replace(classifiers=() if skipped else current)
        analysis = analyse(article, self._extractor, knowledge)
        if skipped:
            analysis = replace(analysis, note=skipped.detail)
        row = row_of(article, analysis, skipped.reason if skipped else None)
        labels = label_rows(knowledge.classifiers, analysis.labels)
        return row | {"labels": labels, "stoplist_version": knowledge.stoplist_version}

    def _refresh(self) -> Sequence[Classifier]:
        """Take up the current stoplists and classifiers, on a new connection if the last has died since it was used."""

        def refresh(db: Connection) -> Sequence[Classifier]:
            self._corpora.refresh(db)
            return classifiers.current(db)

        try:
            return transact(self._engine, refresh)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            return transact(self._engine, refresh)
