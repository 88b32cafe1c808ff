"""A home whose embedded server is an older PostgreSQL, from conda-forge."""

import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from worker.servers.embedded.places import Places, server_user
from worker.servers.embedded.programs import install
from worker.settings import Settings


@contextmanager
def older_home(major, cache):
    """A home keeps the version that made its data folder. An old one must be able to reach that by its path."""
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        places = Places.of(Settings(Path(folder), cache))
        data, programs = places.folder("postgres"), install(places.cache, str(major))
        initdb = [programs / "initdb", "-D", data, "-U", "newsrake", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        single = [programs / "postgres", "--single", "-D", data, "postgres"]
        for command, script in [(initdb, b""), (single, b"CREATE ROLE newsrake_reader LOGIN")]:
            subprocess.run(command, input=script, cwd=data, check=True, capture_output=True, **server_user())
        yield places.home
