"""The names of a table's columns."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from ingest.text.clean import clean_line

WORD_BOUNDARY = re.compile(r"[\s_.-]+|(?<=[a-z])(?=[A-Z])")
UNNAMED = "column "


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """Return `article_id` for `Article ID`, `article-id` and `articleId` alike."""
    return WORD_BOUNDARY.sub("_", clean_line(name)).lower()


def distinct(names: Iterable[str]) -> list[str]:
    """Give a name to each column that has none, and a number to each repeat, so that no column hides another."""
    seen, result = Counter[str](), []
    for position, written in enumerate(names, 1):
        name = clean_line(written) or f"{UNNAMED}{position}"
        seen[folded(name)] += 1
        result.append(name if seen[folded(name)] == 1 else f"{name} {seen[folded(name)]}")
    return result
