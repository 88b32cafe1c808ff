"""A page's scripts, which are cut out before it is parsed and looked for in its bytes only when needed."""

import re
from collections.abc import Iterator

_MAX_SCRIPTS = 1000


def contents(markup: bytes, tag: bytes = b"script") -> Iterator[tuple[bytes, bytes]]:
    """The attributes and the content of each element with this tag."""
    opening = re.compile(rb"<%s([\s][^<>]*+|)>" % tag)
    end = 0
    for _ in range(_MAX_SCRIPTS):
        found = opening.search(markup, end)
        if not found or (end := markup.find(b"</" + tag, found.end())) < 0:
            return
        yield found[1], markup[found.end() : end]
