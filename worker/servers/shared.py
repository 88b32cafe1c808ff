"""Sharing a home's embedded servers: the first command that needs one starts it, and the last one out stops them."""

import fcntl
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from ingest.errors import NewsrakeError
from worker.servers.embedded.daemon import Daemon
from worker.servers.embedded.places import Places, exclusive
from worker.servers.embedded.postgres import READER, Postgres
from worker.servers.embedded.valkey import Valkey
from worker.settings import Settings

log = logging.getLogger(__name__)


class Servers:
    """The addresses of the two servers, embedded or outside."""

    def __init__(self, settings: Settings, needs_redis: bool) -> None:
        self.places = Places.of(settings)
        self.postgres, self.valkey = Postgres(self.places), Valkey(self.places)
        self._settings = settings
        wanted = [(self.postgres, not settings.database_url), (self.valkey, needs_redis and not settings.redis_url)]
        self.embedded: list[Daemon] = [daemon for daemon, needed in wanted if needed]
        self._control, self._kept = self.places.home / "control.lock", self.places.home / "keep-running"
        self._presence: IO[str] | None = None

    @property
    def database_url(self) -> str:
        return self._settings.database_url or self.postgres.url()

    @property
    def reader_url(self) -> str:
        return self._settings.database_url or self.postgres.url(READER)

    @property
    def redis_url(self) -> str:
        return self._settings.redis_url or self.valkey.url()

    def enter(self) -> None:
        try:
            self.places.home.mkdir(0o700, parents=True, exist_ok=True)
            self._presence = (self.places.home / "users.lock").open("a")
        except OSError as error:
            raise NewsrakeError(f"cannot use {self.places.home} as NEWSRAKE_HOME: {error.strerror}") from None
        with exclusive(self._control):
            fcntl.flock(self._presence, fcntl.LOCK_SH)
            if not self.postgres.process():
                self.keep_running(False)
            for daemon in self.embedded:
                daemon.start()

    def leave(self) -> None:
        if self._presence is None:
            return
        # A second Ctrl-C must not leave the servers behind.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            with exclusive(self._control), self._presence:
                with suppress(BlockingIOError):  # Another command is still using them.
                    fcntl.flock(self._presence, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    self.valkey.stop()
                    if not self._kept.exists():
                        self.postgres.stop()
                fcntl.flock(self._presence, fcntl.LOCK_UN)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def keep_running(self, keep: bool) -> None:
        """Say whether PostgreSQL stays up for outside programs when no command is using it."""
        self._kept.touch() if keep else self._kept.unlink(missing_ok=True)

    def revive(self) -> None:
        """Start again whichever server has died, without waiting for it, and keep the way to its socket open."""
        for daemon in self.embedded:
            daemon.trim_log()
            try:
                self.places.socket_folder(daemon.name)
                if not daemon.process():
                    self._relaunch(daemon)
            except (OSError, NewsrakeError) as error:
                log.error("cannot restart a server", extra={"server": daemon.name, "error": str(error)})

    def _relaunch(self, daemon: Daemon) -> None:
        with exclusive(self._control):
            if not daemon.process():
                log.warning("restarting a server", extra={"server": daemon.name, "said": daemon.last_words()})
                daemon.launch()


@contextmanager
def running(settings: Settings, needs_redis: bool = False) -> Iterator[Servers]:
    servers = Servers(settings, needs_redis)
    try:
        if servers.embedded:
            servers.enter()
        yield servers
    finally:
        servers.leave()
