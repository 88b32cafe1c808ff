"""How much memory and log the embedded PostgreSQL may take. It is worked out anew at each start."""

from contextlib import suppress
from pathlib import Path

import psutil

from worker.files.pool import usable_cores

MB = 2**20
FILE = "sized.conf"
INCLUDE = f"include_if_exists = '{FILE}'"
FIXED_SIZES = ("\nshared_buffers = 256MB\n", "\nmax_wal_size = 1GB\n", "\nwork_mem = 32MB\n")
"""What the first release wrote in place of `INCLUDE`."""
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")

# The system caches the files too, and can take that memory back. So the server's own buffers need hold only the pages
# that are being written: some for each worker, and the upper levels of the indexes, which grow with the data.
BUFFERS_A_CORE, LEAST_BUFFERS = 16 * MB, 32 * MB
BUFFERS_OF_DATA, BUFFERS_OF_MEMORY = 1 / 16, 1 / 16
WORK_OF_MEMORY, LEAST_WORK, MOST_WORK = 1 / 256, 4 * MB, 32 * MB
CACHE_OF_MEMORY = 1 / 2
# After each checkpoint a changed page is logged whole. In large indexes nearly every change is to a page of its own.
LOG_OF_DATA, LEAST_LOG, MOST_LOG = 1 / 4, 1024 * MB, 8192 * MB


def sizes(memory: int, cores: int, data: int) -> dict[str, float]:
    """Return PostgreSQL's settings in bytes, for a machine's memory and a database's size in bytes."""
    wanted = max(cores * BUFFERS_A_CORE, data * BUFFERS_OF_DATA)
    return {
        "shared_buffers": max(LEAST_BUFFERS, min(wanted, memory * BUFFERS_OF_MEMORY)),
        "work_mem": max(LEAST_WORK, min(MOST_WORK, memory * WORK_OF_MEMORY)),
        "effective_cache_size": memory * CACHE_OF_MEMORY,
        "max_wal_size": max(LEAST_LOG, min(MOST_LOG, data * LOG_OF_DATA)),
    }


def configure(folder: Path) -> None:
    """Write the sizes into a data folder. If that fails, as on a full disk, the server starts with those it has."""
    with suppress(OSError):
        data = sum(path.stat().st_size for path in folder.glob("base/*/*"))
        lines = [f"{name} = {size // MB:.0f}MB\n" for name, size in sizes(_memory(), usable_cores(), data).items()]
        _replace(folder / FILE, "".join(lines))
        main = folder / "postgresql.conf"
        if INCLUDE not in (text := main.read_text()) and all(line in text for line in FIXED_SIZES):
            first, *others = FIXED_SIZES
            for line in others:
                text = text.replace(line, "\n")
            _replace(main, text.replace(first, f"\n{INCLUDE}\n"))


def _memory() -> int:
    total: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # There is no container, or it has no limit.
        return min(total, int(CONTAINER_LIMIT.read_text()))
    return total


def _replace(path: Path, text: str) -> None:
    new = path.with_suffix(".new")
    new.write_text(text)
    new.chmod(0o644)  # The server may be another user. The folder keeps all others out.
    new.replace(path)
