"""What a failed download means: a passing fault, a lasting one, or a wish of the publisher's."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from ingest.errors import RejectedError

LONGEST_PAUSE = 86_400.0


class SkippedError(RejectedError):
    """There is nothing here for the service, and nothing is wrong."""


class LastingError(RejectedError):
    """Asking again would give the same."""


class PassingError(RejectedError):
    """Asking again later may work."""


class HostPausedError(Exception):
    """No request was made, since the host is not to be disturbed for now."""

    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(f"{host} is paused for {seconds:.0f} s more")
        self.seconds = seconds


def fault_of_status(status: int) -> RejectedError:
    if status in {404, 410}:
        return LastingError("gone", f"HTTP {status}")
    passing = status in {408, 425, 429} or status >= 500
    return (PassingError if passing else LastingError)(f"http_{status}", f"HTTP {status}")


def pause_asked(status: int, retry_after: str, now: datetime) -> float | None:
    """Return for how many seconds an answer asks that its host be left alone."""
    if status < 400:
        return None
    try:
        if retry_after.strip().replace(".", "", 1).isdecimal():
            seconds = float(retry_after)
        else:
            moment = parsedate_to_datetime(retry_after)
            seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds()
    except ValueError, OverflowError:
        return 60.0 if status == 429 else None
    return min(max(seconds, 0.0), LONGEST_PAUSE)
