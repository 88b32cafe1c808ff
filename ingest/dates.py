"""Times as feeds, pages and users spell them. Nothing is guessed: an ambiguous or partial date is no date."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone, tzinfo

MAX_LENGTH = 100
# Content systems write the years 1 and 9999 for "not set".
YEARS = range(1000, 3000)

# How each month starts, without accents, in the main European languages.
MONTH_STARTS = (
    "jan jaen ene gen styc tammi oca ian янв січ",
    "feb fev lut helmi sub фев лют",
    "mar maer mrz mrt maa мар бер",
    "apr avr abr kwi huhti nis апр кві",
    "may mai maj mei mag touko маи мая тра",
    "jun juin giu cze kesa haz iun июн чер",
    "jul juil lug lip heina tem iul июл лип",
    "aug aou ago sie elo agu авг сер",
    "sep set wrz syys eyl сен вер",
    "oct okt ott out paz loka eki окт жов",
    "nov lis marras kas noi ноя лис",
    "dec dez des dic gru joulu ara дек гру",
)
MONTHS = {start: number for number, starts in enumerate(MONTH_STARTS, 1) for start in starts.split()}

# Hours east of UTC. A name with several meanings has RFC 822's, else the one most met in news feeds.
ZONE_NAMES = {
    -10: "hst", -9: "akst", -8: "pst akdt", -7: "mst pdt", -6: "cst mdt", -5: "est cdt cot pet", -4: "edt ast",
    -3.5: "nst", -3: "adt brt art", -2.5: "ndt", 0: "z ut utc gmt wet", 1: "cet met mez bst west wat",
    2: "cest mest mesz eet sast cat", 3: "eest msk eat idt trt", 5: "pkt", 5.5: "ist", 7: "wib ict",
    8: "awst hkt sgt pht myt", 9: "jst kst", 9.5: "acst", 10: "aest", 10.5: "acdt", 11: "aedt", 12: "nzst", 13: "nzdt",
}  # fmt: skip
ZONES = {name: timezone(timedelta(hours=hours)) for hours, names in ZONE_NAMES.items() for name in names.split()}
SEASONAL_ZONES = {"et": "New_York", "ct": "Chicago", "mt": "Denver", "pt": "Los_Angeles"}

CLOCK = re.compile(
    r"""(?<![\d:+.])(?P<hour>\d\d?)
        (?:[:h](?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d+)?)?|(?=\ ?[ap]\.?m\b))
        (?:\ ?(?P<half>[ap])\.?m\b\.?|\ uhr|\ ?h\b)?
        (?:\ ?\(?(?P<zone>[a-z]{1,4})\b\)?)?
        (?:\ ?(?P<sign>[+-])(?P<east>\d\d?)(?::?(?P<past>\d\d))?(?![\d/.-]))?""",
    re.VERBOSE,
)
DOTTED_CLOCK = re.compile(r"(?<=[ t])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.])")
ZONE_OF_DAY = re.compile(r"(?<=\d{4}-\d\d-\d\d)[+-]\d\d:\d\d$")
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")


def parse_time(text: str) -> datetime | None:
    """Return the time in UTC. One without a zone is read as UTC, and a day without a time as its midnight."""
    text = text.strip()
    if len(text) > MAX_LENGTH:
        return None
    try:
        time = _standard(text) or _written(_folded(text))
        if time is None or time.year not in YEARS:
            return None
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError, KeyError):
        return None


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


def _folded(text: str) -> str:
    if not text.isascii():
        bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
        text = unicodedata.normalize("NFC", bare).replace("\u2212", "-")
    return " ".join(text.lower().split())


def _written(text: str) -> datetime | None:
    text = ZONE_OF_DAY.sub("", text)
    clock = CLOCK.search(text)
    if not clock:
        text = DOTTED_CLOCK.sub(lambda found: ":".join(found.groups("0")), text)
        clock = CLOCK.search(text)
    if not clock:
        day = _day(text)
        return datetime(*day, tzinfo=UTC) if day else None
    # What follows the time may be a month or a weekday instead of a zone.
    zone_name = clock["zone"] if clock["zone"] in ZONES or clock["zone"] in SEASONAL_ZONES else None
    end = clock.start("zone") if clock["zone"] and not zone_name and not clock["sign"] else clock.end()
    day = _day(f"{text[: clock.start()]} {text[end:]}")
    if not day:
        return None
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    minute, second = int(clock["minute"] or 0), min(59, int(clock["second"] or 0))
    time = datetime(*day, 0 if hour == 24 else hour, minute, second, tzinfo=_zone(clock, zone_name))
    return time + timedelta(days=1) if hour == 24 else time


def _zone(clock: re.Match[str], name: str | None) -> tzinfo:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["east"]), minutes=int(clock["past"] or 0))
        return timezone(-offset if clock["sign"] == "-" else offset)
    if name in SEASONAL_ZONES:
        from zoneinfo import ZoneInfo

        return ZoneInfo(f"America/{SEASONAL_ZONES[name]}")
    return ZONES[name] if name else UTC


def _day(text: str) -> tuple[int, int, int] | None:
    if found := YEAR_FIRST.search(text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := YEAR_LAST.search(text):
        first, second = int(found[1]), int(found[3])
        # With dots the day always comes first; otherwise only a number above 12 tells.
        if found[2] == "." or first > 12 or first == second:
            return _year(found[4]), second, first
        return (_year(found[4]), first, second) if second > 12 else None
    tokens = WORD_OR_NUMBER.findall(text)
    numbers = [token for token in tokens if token.isdecimal()]
    if len(numbers) != 2:
        return None
    day, year = numbers if len(numbers[0]) <= 2 else reversed(numbers)
    # The last month name counts, since Spanish and Italian "mar" is also a weekday.
    before_year = tokens[: len(tokens) - tokens[::-1].index(numbers[1])]
    month = next(filter(None, map(_month, reversed(before_year))), None)
    return (_year(year), month, int(day)) if month and len(year) in (2, 4) else None


def _month(word: str) -> int | None:
    return next((MONTHS[word[:size]] for size in (6, 5, 4, 3) if word[:size] in MONTHS), None)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)
