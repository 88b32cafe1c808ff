"""Which of a notice's ideas a text has, by the word parts in `cues.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_NOT_WORD = re.compile(r"[\W_]+")
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|”[^”]*”|„[^“”]*[“”]|«[^»]*»|»[^«]*«|^[-–—] ?.*', re.MULTILINE)


class Cues:
    def __init__(self, text: str) -> None:
        """Quotations are left out, so that a report on a notice is not taken for one. A line is a paragraph."""
        self._words = f"_{_NOT_WORD.sub('_', _QUOTATION.sub(' ', text).lower())}_"

    def has(self, idea: str, kind: str = "") -> bool:
        return any(map(self._words.__contains__, _parts(kind)[idea]))

    def of(self, kind: str) -> set[str]:
        """The ideas of one kind of notice that the text has."""
        return {idea for idea in _parts(kind) if self.has(idea, kind)}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _parts(kind: str) -> dict[str, list[str]]:
    table = _table()[kind] if kind else _table()
    return {idea: parts.split() for idea, parts in table.items() if isinstance(parts, str)}
