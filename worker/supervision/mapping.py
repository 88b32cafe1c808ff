"""Read-only bytes that the processes of a machine hold once between them, by mapping the same file."""

import mmap
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def mapped(path: Path, content: bytes) -> mmap.mmap:
    """Map the file, after replacing it if it holds anything else. Whoever has mapped the old one keeps that."""
    with suppress(FileNotFoundError), path.open("rb") as stored:
        if stored.read() == content:
            return mmap.mmap(stored.fileno(), 0, access=mmap.ACCESS_READ)
    with NamedTemporaryFile(dir=path.parent) as new:
        new.write(content)
        new.flush()
        path.unlink(missing_ok=True)
        with suppress(FileExistsError):  # Another process was quicker.
            path.hardlink_to(new.name)
        return mmap.mmap(new.fileno(), 0, access=mmap.ACCESS_READ)
