"""Times as feeds, pages and users spell them. Nothing is guessed: an ambiguous or partial date is no date."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from ingest.times.names import TOKEN, folded, key_of, month_of, zone_of

MAX_LENGTH = 100
# Content systems write the years 1 and 9999 for "not set".
YEARS = range(1000, 3000)
BUDDHIST_YEARS, BUDDHIST_ERA = range(2500, 2700), 543
FIRST_YEAR_OF_LAST_CENTURY = 70
MOST_MONTH_TOKENS = 3
ANY_LANGUAGE = ("en", "")

CLOCK = re.compile(
    r"""(?<![\d:+.])(?P<hour>\d\d?)
        (?:[:h](?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d+)?)?|(?=\ ?[ap]\.?m\b))
        (?:\ ?(?P<half>[ap])\.?m\b\.?|\ uhr|\ ?h\b)?
        (?:\ ?[(\[]?(?P<zone>[a-z]+(?:/[a-z_-]+){1,2}|[a-z]{1,5})\b[)\]]?)?
        (?:\ ?(?P<sign>[+-])(?P<east>\d\d?)(?::?(?P<past>\d\d))?(?![\d/.-]))?""",
    re.VERBOSE,
)
DOTTED_CLOCK = re.compile(r"(?<=[ t])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.])")
ZONE_OF_DAY = re.compile(r"(?<=\d{4}-\d\d-\d\d)[+-]\d\d:\d\d$")
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")

Day = tuple[int, int, int]


def parse_time(text: str, languages: tuple[str, ...] = ANY_LANGUAGE) -> datetime | None:
    """Return the time in UTC. One without a zone is read as UTC, and a day without a time as its midnight."""
    time = read_time(text, languages)
    return time and in_utc(time)


def in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def read_time(text: str, languages: tuple[str, ...] = ANY_LANGUAGE) -> datetime | None:
    """Return the time with the zone that it states, if any. A month is named in one of the languages; "" is any."""
    text = text.strip()
    if not text or len(text) > MAX_LENGTH:
        return None
    try:
        time = _standard(text) or _written(folded(text), languages)
    except ValueError, OverflowError:
        return None
    return time if time and time.year in YEARS else None


def _standard(text: str) -> datetime | None:
    """Read ISO 8601, and Unix time in seconds or milliseconds."""
    if text.isdecimal() and len(text) in (9, 10, 12, 13, 14):
        if len(text) == 14 or (len(text) == 12 and text.startswith("20")):
            return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
        return datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), UTC)
    try:
        # fromisoformat takes any character as the T, and so would read the zone in 2024-03-02+01:00 as a time.
        return None if ZONE_OF_DAY.search(text) else datetime.fromisoformat(text)
    except ValueError:
        return None


def _written(text: str, languages: tuple[str, ...]) -> datetime | None:
    text = ZONE_OF_DAY.sub("", text)
    clock = CLOCK.search(text)
    if not clock:
        text = DOTTED_CLOCK.sub(lambda found: ":".join(found.groups("0")), text)
        clock = CLOCK.search(text)
    if not clock:
        day = _day(text, languages)
        return datetime(*day) if day else None  # noqa: DTZ001
    before, zone = text[: clock.start()], _zone(clock)
    day = _day(f"{before} {text[clock.end() :]}", languages) if zone or not clock["zone"] else None
    if not day and clock["zone"] and not clock["sign"]:
        # What follows the time is a month or a weekday, and no zone.
        day, zone = _day(f"{before} {text[clock.start('zone') :]}", languages), None
    if not day:
        return None
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    minute, second = int(clock["minute"] or 0), min(59, int(clock["second"] or 0))
    time = datetime(*day, 0 if hour == 24 else hour, minute, second, tzinfo=zone)
    return time + timedelta(days=1) if hour == 24 else time


def _zone(clock: re.Match[str]) -> tzinfo | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["east"]), minutes=int(clock["past"] or 0))
        return timezone(-offset if clock["sign"] == "-" else offset)
    return zone_of(clock["zone"]) if clock["zone"] else None


def _day(text: str, languages: tuple[str, ...]) -> Day | None:
    if found := YEAR_FIRST.search(text):
        return _year(found[1]), int(found[2]), int(found[3])
    if found := YEAR_LAST.search(text):
        first, second = int(found[1]), int(found[3])
        # With dots the day always comes first; otherwise only a number above 12 tells.
        if found[2] == "." or first > 12 or first == second:
            return _year(found[4]), second, first
        return (_year(found[4]), first, second) if second > 12 else None
    tokens = TOKEN.findall(text)
    for key, numbers in _possible_months(tokens):
        for language in languages:
            if month := month_of(key, language):
                day, year = numbers if len(numbers[0]) <= 2 else reversed(numbers)
                return (_year(year), month, int(day)) if len(year) in (2, 4) else None
    return None


def _possible_months(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield each run of tokens that leaves just a day and a year, with those.

    Runs that begin between the two come first, since a weekday may look like a month: Spanish "mar" is both.
    """
    places = [at for at, token in enumerate(tokens) if token.isdecimal()]
    if len(places) not in (2, 3):
        return
    starts = [*range(places[0] + 1, places[-1]), *range(places[0] - 1, -1, -1)[:1]]
    for length in range(MOST_MONTH_TOKENS, 0, -1):
        for start in starts:
            numbers = [tokens[at] for at in places if not start <= at < start + length]
            if len(numbers) == 2 and start + length <= len(tokens):
                yield key_of(" ".join(tokens[start : start + length])), numbers


def _year(digits: str) -> int:
    year = int(digits)
    if len(digits) == 2:
        return year + (2000 if year < FIRST_YEAR_OF_LAST_CENTURY else 1900)
    return year - BUDDHIST_ERA if year in BUDDHIST_YEARS else year
