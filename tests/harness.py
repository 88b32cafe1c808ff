"""Driving the `newsrake` command as a user does."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import psycopg
from psycopg.rows import dict_row

from tests.forks import Forked
from worker.servers.shared import Servers
from worker.settings import Settings

ROOT = Path(__file__).parent.parent


def eventually(condition, seconds=90):
    """Return the condition's first true value. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(psycopg.OperationalError, psycopg.errors.UndefinedTable):
            if result := condition():
                return result
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Newsrake:
    """Keyword arguments are settings, given through the environment. `forks` makes commands start quickly."""

    def __init__(self, folder, forks=False, **settings):
        self.forks = forks
        self.folder, self.started, self.python_path = folder, [], [ROOT]
        self.settings = {
            "home": folder / "home",
            "allow_network": "127.0.0.0/8",
            "host_delay": 0,
            "workers": 2,
        } | settings
        self.servers = Servers(Settings(self.settings["home"]), needs_redis=True)

    def _launch(self, arguments, settings, stdout, stderr):
        given = {f"NEWSRAKE_{name.upper()}": str(value) for name, value in (self.settings | settings).items()}
        environment = os.environ | given | {"PYTHONPATH": os.pathsep.join(map(str, self.python_path))}
        arguments = [str(argument) for argument in arguments]
        with stdout.open("a") as out, stderr.open("a") as err:
            if self.forks and self.python_path == [ROOT]:
                process = Forked(arguments, environment, self.folder, stdout, stderr)
            else:
                command = [sys.executable, "-m", "worker", *arguments]
                streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
                process = subprocess.Popen(command, env=environment, cwd=self.folder, start_new_session=True, **streams)
        self.started.append(process)
        return process

    def __call__(self, *arguments, status=0, **settings):
        """Run a command to its end, and check its exit status."""
        with TemporaryDirectory() as scratch:
            outputs = [Path(scratch, "stdout"), Path(scratch, "stderr")]
            returncode = self._launch(arguments, settings, *outputs).wait(900)
            stdout, stderr = (output.read_text() for output in outputs)
        assert returncode == status, stderr
        assert "Traceback" not in stderr, stderr
        assert "fault in newsrake" not in stderr, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def json(self, *arguments, **settings):
        return [json.loads(line) for line in self(*arguments, "--json", **settings).stdout.splitlines()]

    def start(self, *arguments, **settings):
        """Start a command in the background. Its output goes to the file `process.log`."""
        log = self.folder / f"{len(self.started)}.log"
        log.write_text("")
        process = self._launch(arguments, settings, log, log)
        process.log = log
        return process

    @property
    def database_url(self):
        return self.settings.get("database_url") or self.servers.database_url

    def sql(self, query, *parameters):
        """Ask the database directly, which is quicker than the command. The server must be running."""
        with psycopg.connect(self.database_url, options="-csearch_path=newsrake", row_factory=dict_row) as connection:
            cursor = connection.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description else []

    def column(self, query, *parameters):
        return [next(iter(row.values())) for row in self.sql(query, *parameters)]

    def count(self, rows):
        return self.column(f"SELECT count(*) FROM {rows}")[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            process.terminate()
        for process in self.started:
            process.wait(60)
        self.servers.valkey.stop()
        self.servers.postgres.stop()


def children(process, title):
    """Return a service's live child processes whose title starts so, such as `worker`."""
    found = []
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.Error):
            if " ".join(child.cmdline()).startswith(f"newsrake {title}"):
                found.append(child)
    return found
