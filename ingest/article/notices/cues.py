"""Which of a notice's ideas a text has, by the word parts in `cues.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from stringzilla import Str

_MAX_CHARS = 4000
_OTHER_MARKS = re.compile(r"[\xa0-\xbf\u2000-\u206f]")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_MARKS_TO_SPACES = bytes.maketrans(_ASCII_MARKS, b" " * len(_ASCII_MARKS))
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|”[^”]*”|„[^“”]*[“”]|«[^»]*»|»[^«]*«|\n[-–—].*')


class Cues:
    def __init__(self, text: str) -> None:
        """Quotations are left out, so that a report on a notice is not taken for one. A line is a paragraph."""
        text = _QUOTATION.sub(" ", f"\n{text[:_MAX_CHARS]}").lower()
        if not text.isascii():
            text = _OTHER_MARKS.sub(" ", text)
        words = text.encode(errors="ignore").translate(_MARKS_TO_SPACES).split()
        self._words = Str(b"_%s_" % b"_".join(words))

    def has(self, idea: str, kind: str = "") -> bool:
        return any(map(self._words.contains, _parts(kind)[idea]))

    def of(self, kind: str) -> set[str]:
        """The ideas of one kind of notice that the text has."""
        return {idea for idea in _parts(kind) if self.has(idea, kind)}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _parts(kind: str) -> dict[str, list[bytes]]:
    table = _table()[kind] if kind else _table()
    return {idea: parts.encode().split() for idea, parts in table.items() if isinstance(parts, str)}
