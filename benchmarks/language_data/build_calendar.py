"""Derive the names of months from CLDR, through Babel, and of time zones from tzdata and dateparser.

No run then has to load hundreds of locales to find the language of one word.
"""

import gzip
import json
from datetime import datetime
from zoneinfo import ZoneInfo

from babel import Locale, localedata
from dateparser.timezones import timezone_info_list

from ingest.times.names import CALENDAR, key_of

# Where an abbreviation has several meanings, that of these zones counts: RFC 822's, and those most met in news feeds.
PREFERRED_ZONES = """America/New_York America/Chicago America/Denver America/Los_Angeles America/Halifax Europe/London
    Europe/Lisbon Europe/Berlin Europe/Athens Europe/Moscow Africa/Lagos Asia/Kolkata Asia/Karachi Asia/Seoul""".split()  # noqa: SIM905
SEASONS = (datetime(2026, 1, 15), datetime(2026, 7, 15))  # noqa: DTZ001


def month_names() -> dict[str, list[list[str]]]:
    """Return each language's names of each month, in all its regions, scripts, cases and lengths."""
    found: dict[str, list[set[str]]] = {}
    for locale in map(Locale.parse, localedata.locale_identifiers()):
        code = "nb" if locale.language == "no" else locale.language
        if len(code) == 2:
            months = found.setdefault(code, [set() for _ in range(12)])
            for context in ("format", "stand-alone"):
                for width in ("wide", "abbreviated"):
                    for number, name in locale.months[context][width].items():
                        months[number - 1].add(key_of(name))
    return {code: [sorted(filter(_is_name, names)) for names in months] for code, months in sorted(found.items())}


def _is_name(key: str) -> bool:
    """CLDR writes M01 where it knows no name, and some languages shorten a name to its number."""
    return any(map(str.isalpha, key)) and not key.startswith("m ")


def zone_offsets() -> dict[str, int]:
    """Return each abbreviation's seconds east of UTC."""
    offsets: dict[str, int] = {}
    for group in timezone_info_list:
        for name, seconds in group["timezones"]:
            if name.isalpha():
                offsets.setdefault(name.lower(), seconds)
    for zone in map(ZoneInfo, PREFERRED_ZONES):
        offsets |= {zone.tzname(day).lower(): int(zone.utcoffset(day).total_seconds()) for day in SEASONS}
    return dict(sorted(offsets.items()))


if __name__ == "__main__":
    table = {"months": month_names(), "zones": zone_offsets()}
    CALENDAR.write_bytes(gzip.compress(json.dumps(table, ensure_ascii=False).encode(), mtime=0))
