"""Commands forked from a process that has loaded the libraries, which spares each some seconds of starting."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.preloaded"])


def _be_command(arguments, environment, folder, outputs, started):
    os.setsid()
    started.close()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    sys.argv = ["newsrake", *arguments]
    from worker.cli.main import main

    main()


class Forked:
    """The part of `subprocess.Popen` that the tests use. Output goes to two files, which must exist."""

    def __init__(self, arguments, environment, folder, stdout, stderr):
        self.args = arguments
        waiting, started = _CONTEXT.Pipe(duplex=False)
        self._process = _CONTEXT.Process(
            target=_be_command, args=(arguments, environment, folder, (stdout, stderr), started)
        )
        self._process.start()
        self.pid = self._process.pid
        started.close()
        with waiting:
            waiting.poll(None)  # Until it has a process group of its own.

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
