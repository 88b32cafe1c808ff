"""Keeping child processes and the embedded servers alive. It has no threads and no connections, so it can fork."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from ingest.errors import NewsrakeError
from worker.servers.shared import Servers
from worker.supervision.allocator import give_back_freed_memory, reuse_freed_memory
from worker.supervision.child import BUG, OUTAGE, live
from worker.supervision.watchdog import CrashRecord, describe_exit

log = logging.getLogger(__name__)

STOPPING = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
GRACE_SECONDS = 15
FINISHED = 64  # The exit status by which a child says that the whole service is done.
MAX_QUICK_BUGS, QUICK_SECONDS = 5, 60


@dataclass
class Child:
    title: str
    work: Callable[[], object]
    record: CrashRecord = field(default_factory=CrashRecord)
    process: BaseProcess | None = None
    started: float = float("-inf")
    bugs: int = 0

    def start(self) -> None:
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOPPING)
        try:
            arguments = (self.title, os.getpid(), self.work, self.record)
            self.process = multiprocessing.get_context("fork").Process(target=live, args=arguments, name=self.title)
            self.process.start()
            self.started = time.monotonic()
            self.record.show_life()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def kill_if_silent(self, seconds: float) -> None:
        if self.process and (silent := self.record.silent_for()) > seconds:
            log.warning("a process is frozen; replacing it", extra={"child": self.title, "seconds": round(silent)})
            self.process.kill()
            self.record.reading.value = 0  # A page that hangs is caught sooner, by its own time limit.

    def reap(self) -> int | None:
        """Return the exit code if the process has ended."""
        if self.process is None or (code := self.process.exitcode) is None:
            return None
        self.process.close()
        self.process = None
        self.record.exit_code.value = code
        self.bugs = self.bugs + 1 if code == BUG and time.monotonic() - self.started < QUICK_SECONDS else 0
        if code not in {0, FINISHED, OUTAGE}:
            log.warning("a process ended", extra={"child": self.title, "how": describe_exit(code)})
        if self.bugs >= MAX_QUICK_BUGS:
            raise NewsrakeError(f"the {self.title} keeps failing; the log above has the cause")
        return code


def supervise(children: Sequence[Child], servers: Servers, silence: float) -> bool:
    """Run until a child says that all is done, and return True, or until a signal says to stop.

    A child that gives no sign of life for `silence` seconds is replaced.
    """
    multiprocessing.current_process().name = "supervisor"
    reuse_freed_memory()
    give_back_freed_memory()
    gc.freeze()  # Or the children's collectors would touch, and so copy, every page that they inherit.
    signal_reader, signal_writer = socket.socketpair()
    signal_writer.setblocking(False)
    wanted = [number for number in STOPPING if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: None) for number in wanted}
    signal.set_wakeup_fd(signal_writer.fileno())
    try:
        while True:
            for child in children:
                if child.reap() == FINISHED:
                    return True
                child.kill_if_silent(silence)
                if child.process is None and time.monotonic() - child.started >= 1:
                    child.start()
            if signal_reader in wait(
                [signal_reader, *(child.process.sentinel for child in children if child.process)], timeout=1
            ):
                log.info("stopping")
                return False
            servers.revive()
    finally:
        _stop([child.process for child in children if child.process])
        signal.set_wakeup_fd(-1)
        for number, handler in before.items():
            signal.signal(number, handler)
        signal_reader.close()
        signal_writer.close()


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()
