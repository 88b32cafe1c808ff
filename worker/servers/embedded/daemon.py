"""A server process that outlives the command which started it, so that several commands can share it."""

import os
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

import psutil

from ingest.errors import NewsrakeError
from worker.servers.embedded.places import Places, server_user

MAX_LOG_BYTES = 5_000_000
START_SECONDS = 600  # Recovery after a crash can be slow.


def _is_frozen(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() == psutil.STATUS_STOPPED
    return False


class Daemon(ABC):
    name: str
    pid_file: str
    stop_signal: signal.Signals

    def __init__(self, places: Places) -> None:
        self.places = places
        self.data, self.log = places.home / self.name, places.home / f"{self.name}.log"
        self._child: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def command(self) -> list[str]:
        """Prepare the data folder, and return the command that serves it from there."""

    @abstractmethod
    def answers(self) -> bool: ...

    def process(self) -> psutil.Process | None:
        """Return the running server. After a reboot, the id in its file may be a stranger's."""
        if self._child and self._child.poll() is None:
            return psutil.Process(self._child.pid)
        try:
            found = psutil.Process(int((self.data / self.pid_file).read_text().partition("\n")[0]))
            return found if found.status() != psutil.STATUS_ZOMBIE and self._works_here(found) else None
        except OSError, ValueError, psutil.Error:
            return None

    def _works_here(self, process: psutil.Process) -> bool:
        try:
            return process.name().startswith(self.name) and Path(process.cwd()) == self.data
        except psutil.AccessDenied:  # Root in a container may not look into another user's process.
            return process.name().startswith(self.name)

    def launch(self) -> None:
        command = self.command()
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                command, cwd=self.data, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True,
                **server_user(),
            )  # fmt: skip

    def start(self) -> None:
        """Start the server unless it runs, and wait until it answers."""
        deadline, launches = time.monotonic() + START_SECONDS, 0
        while not (self.process() and self.answers()):
            if (process := self.process()) and _is_frozen(process):
                raise NewsrakeError(f"the embedded {self.name} is frozen; `kill -CONT {process.pid}` lets it go on")
            if not process:
                # The children of a killed server take a moment to notice, and keep a new one from starting.
                if (launches := launches + 1) > 5:
                    raise NewsrakeError(f"the embedded {self.name} does not start: {self.last_words()}; see {self.log}")
                time.sleep(0.4 * (launches - 1))
                self.launch()
            if time.monotonic() > deadline:
                raise NewsrakeError(f"the embedded {self.name} does not answer; see {self.log}")
            time.sleep(0.02)

    def stop(self) -> None:
        if process := self.process():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(self.stop_signal)
                process.resume()
                while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)
        if self._child:
            self._child.wait()

    def last_words(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()[-8:]
        return next((line for line in reversed(lines) if "FATAL" in line or "PANIC" in line), "".join(lines[-1:]))

    def trim_log(self) -> None:
        with suppress(OSError):
            if self.log.stat().st_size > MAX_LOG_BYTES:
                tail = self.log.read_bytes()[-MAX_LOG_BYTES:]
                os.truncate(self.log, 0)
                self.log.with_suffix(".log.1").write_bytes(tail)
