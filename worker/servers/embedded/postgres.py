"""The embedded PostgreSQL. It listens only on a socket inside its own private data folder."""

import shutil
import signal
import stat
import subprocess
from pathlib import Path
from urllib.parse import quote

import psycopg

from ingest.errors import NewsrakeError
from worker.servers.embedded import sizing
from worker.servers.embedded.daemon import Daemon
from worker.servers.embedded.places import as_root, server_user
from worker.servers.embedded.programs import POSTGRES_MAJOR, install

OWNER, READER = "newsrake", "newsrake_reader"

# Written once. ALTER SYSTEM overrides it. Most reads come from the system's cache, and to hand those to PostgreSQL's
# I/O processes costs more than to make them.
CONFIGURATION = f"""
{sizing.INCLUDE}
checkpoint_timeout = 15min
random_page_cost = 1.1
wal_buffers = 4MB
io_method = sync
max_locks_per_transaction = 256
log_checkpoints = off
log_min_error_statement = panic
timezone = UTC
log_timezone = UTC
"""


def _here(folder: Path) -> str:
    """Name a process's working folder so that `nobody` reaches it even inside a folder that only root can enter."""
    closed = as_root() and any(not parent.stat().st_mode & stat.S_IXOTH for parent in folder.parents)
    return "/proc/self/cwd" if closed and Path("/proc/self/cwd").exists() else str(folder)


class Postgres(Daemon):
    name, pid_file, stop_signal = "postgres", "postmaster.pid", signal.SIGINT

    def url(self, user: str = OWNER) -> str:
        return f"postgresql://{user}@/postgres?host={quote(str(self.places.socket_folder(self.name)))}&port=5432"

    def program(self, name: str) -> str:
        version = self.data / "PG_VERSION"
        return str(
            install(self.places.cache, version.read_text().strip() if version.exists() else POSTGRES_MAJOR) / name
        )

    def command(self) -> list[str]:
        if not self.data.exists():
            self._create()
        sizing.configure(self.data)
        # No server runs here. PostgreSQL would take a zombie, or a stranger with the old id, for one.
        (self.data / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        if (stale := self.data / self.pid_file).exists():
            # The rest of the file is how it finds out whether the old server's children are gone.
            rest = stale.read_text().partition("\n")[2]
            with stale.open("r+") as file:
                file.write(f"{2**31 - 1}\n{rest}")
        listening = ["-c", "listen_addresses=", "-p", "5432", "-k", "."]
        # When the user logs out, systemd's RemoveIPC deletes the usual kind of shared memory. Here, and not in the
        # configuration, this holds for the homes of earlier releases too.
        memory = ["-c", "dynamic_shared_memory_type=mmap"]
        return [self.program("postgres"), "-D", _here(self.data), *listening, *memory]

    def _create(self) -> None:
        """Make the data folder under another name, so that an interrupted attempt is never taken for a database."""
        shutil.rmtree(self.places.home / "postgres.new", ignore_errors=True)
        new = self.places.folder("postgres.new")
        locale = ["--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        initdb = [self.program("initdb"), "-D", _here(new), "-U", OWNER, "-A", "trust", "-E", "UTF8", *locale]
        single = [self.program("postgres"), "--single", "-D", _here(new), "postgres"]
        for command, script in ((initdb, ""), (single, f"CREATE ROLE {READER} LOGIN")):
            try:
                subprocess.run(
                    command, input=script, cwd=new, capture_output=True, text=True, check=True, **server_user()
                )
            except PermissionError:
                raise NewsrakeError(
                    f"cannot run {command[0]}: set NEWSRAKE_CACHE to a folder that all can read"
                ) from None
            except subprocess.CalledProcessError as error:
                raise NewsrakeError(
                    f"cannot create a database in {new.parent}: {' '.join(error.stderr.split())}"
                ) from None
        with (new / "postgresql.conf").open("a") as file:
            file.write(CONFIGURATION)
        new.rename(self.data)

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url(), connect_timeout=5).close()
        except psycopg.OperationalError as error:
            return "too many clients" in str(error)
        return True
