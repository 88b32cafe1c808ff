"""Finding bytes in a page. StringZilla passes over it ten times as fast as `bytes.find` or a pattern does.

Its worst case grows with the length of what is wanted, so that should never come from the page.
"""

import re
from collections.abc import Iterable, Iterator

import stringzilla


def find(markup: bytes, wanted: bytes, start: int = 0, end: int | None = None) -> int:
    """As `bytes.find`, with bounds that are not negative."""
    end = len(markup) if end is None else min(end, len(markup))
    at: int = stringzilla.find(markup, wanted, start, end) if start < end else -1
    return at


def has(markup: bytes, wanted: bytes) -> bool:
    found: bool = stringzilla.contains(markup, wanted)
    return found


def count(markup: bytes, wanted: bytes, start: int, end: int) -> int:
    found: int = stringzilla.count(markup, wanted, start, end) if start < end else 0
    return found


def places(markup: bytes, wanted: bytes, start: int, end: int) -> Iterator[int]:
    while start < end and (at := stringzilla.find(markup, wanted, start, end)) >= 0:
        yield at
        start = at + 1


def matches(
    pattern: re.Pattern[bytes], openings: Iterable[bytes], markup: bytes, start: int, end: int
) -> Iterator[re.Match[bytes]]:
    """As `pattern.finditer`, for those of its matches that begin with one of the openings."""
    for at in sorted([at for opening in openings for at in places(markup, opening, start, end)]):
        if at >= start and (found := pattern.match(markup, at, end)):
            yield found
            start = found.end()
