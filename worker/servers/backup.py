"""Backup and restore, with PostgreSQL's own programs."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from ingest.errors import NewsrakeError
from schema.database import connect, plain_url, transact
from schema.migrate import adopt_restored, drop_if_unused, migrate, server_major
from worker.servers.embedded.programs import POSTGRES_MAJOR, install
from worker.servers.shared import Servers

_BARE = ["--no-owner", "--no-privileges"]
# pg_restore 17 and later set this whatever the server is, and an older one refuses it.
_TOO_NEW = b"SET transaction_timeout = 0;\n"


def _installed(program: str) -> Iterator[tuple[int, Path]]:
    """Yield each copy of a program with its major version. Debian and Red Hat keep theirs off the PATH."""
    packaged = [*Path("/usr/lib/postgresql").glob("*/bin"), *Path("/usr").glob("pgsql-*/bin")]
    for folder in [*map(Path, os.get_exec_path()), *packaged]:
        if found := shutil.which(program, path=folder):
            said = subprocess.run([found, "--version"], capture_output=True, text=True, check=False).stdout
            if version := re.search(r"\(PostgreSQL\) (\d+)", said):
                yield int(version[1]), Path(found)


def _clients(servers: Servers, program: str, major: int) -> Iterator[Path]:
    """Yield the programs that know a server of this version, the closest first, and at last newsrake's own."""
    if servers.postgres in servers.embedded:
        yield Path(servers.postgres.program(program))
    yield from (path for version, path in sorted(_installed(program)) if version >= major)
    yield install(servers.places.cache, str(max(major, int(POSTGRES_MAJOR)))) / program


def _reaching(servers: Servers) -> tuple[str, dict[str, str]]:
    """Return the address as an option, and an environment with its password: other users can read a command line."""
    address = conninfo_to_dict(plain_url(servers.database_url))
    secret = {"PGPASSWORD": str(address.pop("password"))} if "password" in address else {}
    return f"--dbname={make_conninfo('', **address)}", os.environ | secret


def _complaint(said: bytes) -> NewsrakeError:
    return NewsrakeError(" ".join(said.decode(errors="replace").split())[:1000])


def dump(servers: Servers, file: Path) -> None:
    """A failed dump leaves an earlier file of that name as it was."""
    engine = connect(servers.database_url, "report")
    program = next(_clients(servers, "pg_dump", transact(engine, server_major)))
    engine.dispose()
    address, environment = _reaching(servers)
    partial = file.with_name(f"{file.name}.partial")
    partial.touch(0o600)  # Feed addresses may hold passwords.
    try:
        contents = ["--format=custom", "--compress=1", "--schema=newsrake", "--schema=newsrake_data", *_BARE]
        command = [str(program), address, *contents, f"--file={partial}"]
        done = subprocess.run(command, env=environment, capture_output=True, check=False)
        if done.returncode:
            raise _complaint(done.stderr)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def restore(servers: Servers, file: Path) -> None:
    engine = connect(servers.database_url, "report")
    try:
        major = transact(engine, server_major)
        reader = _reader_of(file.absolute(), _clients(servers, "pg_restore", major))
        if not transact(engine, drop_if_unused):
            raise NewsrakeError("this database already holds feeds or articles; restore into a new one")
        _load(servers, reader, file.absolute())
        migrate(engine)
        transact(engine, adopt_restored)
    finally:
        engine.dispose()


def _reader_of(file: Path, programs: Iterator[Path]) -> Path:
    """A pg_restore cannot read what a newer pg_dump wrote."""
    for program in programs:
        listed = subprocess.run([program, "--list", file], capture_output=True, check=False)
        if not listed.returncode:
            if b" newsrake_data alembic_version" not in listed.stdout:
                raise NewsrakeError(f"{file.name} is not a backup of newsrake's")
            return program
        if b"unsupported version" not in listed.stderr and b"archive" in listed.stderr:
            break
    raise _complaint(listed.stderr)


def _load(servers: Servers, reader: Path, file: Path) -> None:
    """Pass the backup to psql as a script. Its COMMIT comes last, so a file that is cut short changes nothing."""
    address, environment = _reaching(servers)
    unpack = [str(reader), *_BARE, "--single-transaction", "--file=-", str(file)]
    apply = [str(reader.with_name("psql")), address, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
    with TemporaryFile() as errors:
        source: Any = subprocess.Popen(unpack, stdout=subprocess.PIPE, stderr=errors)
        sink: Any = subprocess.Popen(
            apply, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors
        )
        with suppress(BrokenPipeError), source, sink:
            _copy_script(source.stdout, sink.stdin)
        if source.wait() or sink.wait():
            errors.seek(0)
            raise _complaint(errors.read())


def _copy_script(source: IO[bytes], sink: IO[bytes]) -> None:
    for line in source:
        if line != _TOO_NEW:
            sink.write(line)
        if line.startswith(b"CREATE "):  # The settings are over.
            break
    shutil.copyfileobj(source, sink)
