"""A home whose embedded server is an older PostgreSQL, from conda-forge."""

import subprocess

from worker.servers.embedded.places import Places, server_user
from worker.servers.embedded.programs import install


def create_home(settings, major):
    """A home keeps the version that made its data folder."""
    places = Places.of(settings)
    data, initdb = places.folder("postgres"), install(places.cache, str(major)) / "initdb"
    # Run as root, the server's user cannot enter the folders above its own.
    where = "/proc/self/cwd" if server_user() else data
    command = [initdb, "-D", where, "-U", "newsrake", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
    subprocess.run(command, cwd=data, check=True, capture_output=True, **server_user())
    single = [initdb.with_name("postgres"), "--single", "-D", where, "postgres"]
    role = b"CREATE ROLE newsrake_reader LOGIN"
    subprocess.run(single, input=role, cwd=data, check=True, capture_output=True, **server_user())
