"""Tuning the C allocator for work that takes and frees a few megabytes for each page."""

import ctypes
import platform
from functools import cache

# The options of glibc's mallopt.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
KEPT_BYTES = 32 * 2**20
LARGEST_REUSED_BYTES = 8 * 2**20


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def reuse_freed_memory() -> None:
    """By default glibc hands it back at once, and the kernel then spends a twentieth of the time on page faults."""
    if libc := _glibc():
        libc.mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)
        libc.mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED_BYTES)
        # Or each thread would keep, for itself alone, as much as it ever needed. Python's threads take turns anyway.
        libc.mallopt(M_ARENA_MAX, 1)


def give_back_freed_memory() -> None:
    """Unasked, glibc gives back only the top of its heap, so one large job would set a process's size for good."""
    if libc := _glibc():
        libc.malloc_trim(0)
