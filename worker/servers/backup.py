"""Backup and restore, with PostgreSQL's own programs."""

import os
import shutil
import subprocess
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from ingest.errors import NewsrakeError
from schema.database import connect, plain_url, transact
from schema.migrate import drop_if_unused, grant_reader, migrate
from worker.servers.shared import Servers


def _call(servers: Servers, program: str, *arguments: str) -> None:
    found = (None if servers.embedded else shutil.which(program)) or servers.postgres.program(program)
    address = conninfo_to_dict(plain_url(servers.database_url))
    # Other users can read a command line, but not an environment.
    secret = {"PGPASSWORD": str(address.pop("password"))} if "password" in address else {}
    command = [found, "--no-owner", "--no-privileges", "--dbname", make_conninfo("", **address), *arguments]
    done = subprocess.run(command, env=os.environ | secret, capture_output=True, text=True, check=False)
    if done.returncode:
        raise NewsrakeError(" ".join(done.stderr.split()))


def dump(servers: Servers, file: Path) -> None:
    """A failed dump leaves an earlier file of that name as it was."""
    partial = file.with_name(f"{file.name}.partial")
    partial.touch(0o600)  # Feed addresses may hold passwords.
    try:
        _call(
            servers,
            "pg_dump",
            "--format=custom",
            "--compress=1",
            "-n",
            "newsrake",
            "-n",
            "newsrake_data",
            f"--file={partial}",
        )
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def restore(servers: Servers, file: Path) -> None:
    engine = connect(servers.database_url, "report")
    try:
        if not transact(engine, drop_if_unused):
            raise NewsrakeError("this database already holds feeds or articles; restore into a new one")
        _call(servers, "pg_restore", "--single-transaction", str(file.absolute()))
        migrate(engine)
        transact(engine, grant_reader)
    finally:
        engine.dispose()
