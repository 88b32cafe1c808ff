"""Times and languages as users type them. `flag` is what an error calls the value."""

import re
from datetime import UTC, datetime, timedelta

from ingest.errors import UsageError

AGE = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)")
UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def moment_of(text: str, flag: str = "--since") -> datetime:
    from ingest.times.parse import parse_time

    if age := AGE.fullmatch(text.strip().lower()):
        number, unit = age.groups()
        return datetime.now(UTC) - timedelta(**{UNITS[unit[0]]: float(number)})
    if moment := parse_time(text):
        return moment
    raise UsageError(f"{flag} must be a time such as 2026-03-01T08:00Z, or an age such as 36h or 7d, not {text!r}")


def period_of(since: str | None, until: str | None, dashes: str = "--") -> tuple[datetime | None, datetime | None]:
    start = None if since is None else moment_of(since, f"{dashes}since")
    end = None if until is None else moment_of(until, f"{dashes}until")
    if start and end and start >= end:
        raise UsageError(f"{dashes}since {since} is not before {dashes}until {until}")
    return start, end


def language_code(tag: str, flag: str = "--language") -> str:
    from ingest.text.detect import normalise_language

    if code := "und" if tag.lower() == "und" else normalise_language(tag):
        return code
    raise UsageError(f"{flag} must be a language code such as en or nb, not {tag!r}")
