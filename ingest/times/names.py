"""The names of months and time zones, from the table that `benchmarks/language_data/build_calendar.py` derives."""

import gzip
import json
import re
import unicodedata
from datetime import timedelta, timezone, tzinfo
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

CALENDAR = Path(__file__).with_name("calendar.json.gz")
_MARKS = ("Mn", "Mc", "Cf")
# From Devanagari to Burmese, vowels are written as marks, and they tell one month from another.
_VOWELS = "".join(c for c in map(chr, range(0x900, 0x10A0)) if unicodedata.category(c) in _MARKS)
TOKEN = re.compile(rf"(?:[^\W\d_]|[{_VOWELS}])+|\d+")
MIN_ABBREVIATION = 3
MIN_INFLECTED, MAX_ENDING = 4, 3
"""A name of at least so many letters may take a case ending of at most so many."""
SEASONAL_ZONES = {"et": "New_York", "ct": "Chicago", "mt": "Denver", "pt": "Los_Angeles"}


def folded(text: str) -> str:
    """Return the text in lower case, without accents, on one line."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text)
        bare = "".join(c for c in parts if unicodedata.category(c) not in _MARKS or c in _VOWELS)
        text = unicodedata.normalize("NFC", bare).replace("\u2212", "-")
    return " ".join(text.lower().replace("ı", "i").split())


def key_of(name: str) -> str:
    return " ".join(str(int(token)) if token.isdecimal() else token for token in TOKEN.findall(folded(name)))


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(gzip.decompress(CALENDAR.read_bytes()))
    return table


@lru_cache(maxsize=256)
def _months(language: str) -> dict[str, set[int]]:
    """Return the months that each name stands for in a language; with "", in any."""
    by_language = _table()["months"]
    names: dict[str, set[int]] = {}
    for months in [by_language.get(language, ())] if language else by_language.values():
        for number, spellings in enumerate(months, 1):
            for name in spellings:
                names.setdefault(name, set()).add(number)
    return names


@lru_cache(maxsize=4096)
def month_of(key: str, language: str) -> int | None:
    """Return the month that a key names in a language, or with "" in any, unless it could be several."""
    names = _months(language)
    ending = 0 if language in ("en", "") else MAX_ENDING
    meant = names.get(key) or {month for name in names if _is_other_form(key, name, ending) for month in names[name]}
    return min(meant) if len(meant) == 1 else None


def _is_other_form(word: str, name: str, ending: int) -> bool:
    """Publishers shorten a name in their own ways, and outside English they inflect it."""
    if not word.isalpha():
        return False
    if len(word) >= MIN_ABBREVIATION and name.startswith(word):
        return True
    return len(name) >= MIN_INFLECTED and word.startswith(name) and len(word) - len(name) <= ending


def zone_of(name: str) -> tzinfo | None:
    """Return the zone of a lower-case abbreviation, or of a name such as europe/oslo."""
    if name in SEASONAL_ZONES:
        name = f"america/{SEASONAL_ZONES[name].lower()}"
    if "/" in name:
        from zoneinfo import ZoneInfo

        return ZoneInfo(_zone_names()[name]) if name in _zone_names() else None
    seconds = _table()["zones"].get(name)
    return None if seconds is None else timezone(timedelta(seconds=seconds))


@cache
def _zone_names() -> dict[str, str]:
    from zoneinfo import available_timezones

    return {name.lower(): name for name in available_timezones()}
