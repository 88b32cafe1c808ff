"""Tuning the C allocator for work that takes and frees a few megabytes for each page."""

import ctypes
import platform

# The options of glibc's mallopt.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
KEPT_BYTES = 32 * 2**20
LARGEST_REUSED_BYTES = 8 * 2**20


def reuse_freed_memory() -> None:
    """By default glibc hands it back at once, and the kernel then spends a twentieth of the time on page faults."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)
        libc.mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED_BYTES)
