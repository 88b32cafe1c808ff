"""Times as users type them in flags."""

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
