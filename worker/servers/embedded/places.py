"""Where the embedded servers keep their programs, data and sockets, and whom they run as."""

import fcntl
import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_data_path

from ingest.errors import NewsrakeError
from worker.settings import Settings

LONGEST_SOCKET_FOLDER = 85  # A socket's whole path must fit in about 100 bytes.


def as_root() -> bool:
    return os.geteuid() == 0


def server_user() -> dict[str, Any]:
    """Return the arguments that make a subprocess drop root, which PostgreSQL refuses to run as."""
    if not as_root():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@dataclass(frozen=True)
class Places:
    home: Path
    cache: Path

    @classmethod
    def of(cls, settings: Settings) -> Places:
        # The user `nobody` must be able to read the programs, which rules out root's own cache folder.
        cache = Path("/var/cache/newsrake") if as_root() else user_cache_path("newsrake")
        return cls((settings.home or user_data_path("newsrake")).resolve(), settings.cache or cache)

    def folder(self, name: str) -> Path:
        """Return a folder in the home that only the servers' user can enter."""
        path = self.home / name
        if not path.exists():
            path.mkdir(0o700)
        if owner := server_user():
            os.chown(path, owner["user"], owner["group"])
        return path

    def socket_folder(self, name: str) -> Path:
        """Return a path to a server's folder that is short and plain enough to hold a socket.

        Each call makes the link anew if it is gone, as temporary folders are cleaned now and then.
        """
        path = self.home / name
        if len(os.fsencode(path)) <= LONGEST_SOCKET_FOLDER and "," not in str(path):
            return path
        links = Path(f"/tmp/newsrake-{os.geteuid()}")
        links.mkdir(0o700, exist_ok=True)
        if (status := links.lstat()).st_uid != os.geteuid() or status.st_mode & 0o077:
            raise NewsrakeError(f"{links} is not private to this user; remove it, or choose a shorter NEWSRAKE_HOME")
        link = links / blake2b(os.fsencode(path), digest_size=8).hexdigest()
        with suppress(FileExistsError):
            link.symlink_to(path)
        return link
