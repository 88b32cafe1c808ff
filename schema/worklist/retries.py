"""What an attempt that gave no article means, and when the next one is. Whatever may pass is tried again."""

from typing import Literal, NamedTuple

from ingest.errors import NotArticleError, RejectedError
from ingest.web.faults import HostPausedError, PassingError, SkippedError

WAIT_GROWTH = 4.0
LONGEST_USUAL_WAIT = 6 * 3600.0
LONGEST_IN_FIRST_WAITS = 720
"""The same limit under the default first wait. It shortens the whole schedule along with that setting."""

# After the usual tries come late ones, each after twice the wait of the last: 12 hours, then 1, 2 and 4 days.
LATE_TRIES_OF_PASSING = 4
LATE_TRIES_OF_REFUSED = 3
"""Enough for a firewall's wrong rule to last over a weekend."""
LATE_TRIES_OF_OTHERS = 2
USUAL_TRIES_OF_MISSING = 5
ROBOTS_WAIT = 25 * 3600.0
"""robots.txt is kept for a day."""

MISSING = frozenset({"gone", "no_text", "not_html", "section_front"})
"""Usually true, but also what a site says while it is being changed."""
REFUSED = frozenset({"bot_challenge", "consent_page", "login_page", "redirect_loop", "encoding"})
"""With any other status from 400 to 499."""
HOST_FAULTS = frozenset({"timeout", "connection", "dns", "tls", "stand_in"})
"""With any status from 500."""


class Retries(NamedTuple):
    max_attempts: int
    first_wait: float

    def wait_after(self, attempts: int) -> float:
        longest = max(min(LONGEST_USUAL_WAIT, LONGEST_IN_FIRST_WAITS * self.first_wait), self.first_wait)
        if attempts < self.max_attempts:
            return min(self.first_wait * WAIT_GROWTH ** (attempts - 1), longest)
        return longest * 2.0 ** (attempts - self.max_attempts + 1)


class Verdict(NamedTuple):
    state: Literal["retrying", "skipped", "failed"]
    reason: str
    detail: str = ""
    wait: float | None = None
    """Until the next attempt. A skipped or failed address may have one too."""
    tried: bool = True

    @property
    def may_be_hosts_fault(self) -> bool:
        return self.reason in HOST_FAULTS or self.reason.startswith("http_5")


def judge(error: RejectedError | HostPausedError, earlier_attempts: int, retries: Retries) -> Verdict:
    if isinstance(error, HostPausedError):
        return Verdict("retrying", "host_paused", str(error), error.seconds, tried=False)
    attempts = earlier_attempts + 1
    if error.reason in MISSING:
        retries = _of_missing(retries)
    wait = retries.wait_after(attempts) if attempts < _most_attempts(error, retries) else None
    if error.reason == "robots" and attempts == 1:
        wait = ROBOTS_WAIT
    if isinstance(error, SkippedError | NotArticleError):
        return Verdict("skipped", error.reason, error.detail, wait)
    usual = isinstance(error, PassingError) and attempts < retries.max_attempts
    return Verdict("retrying" if usual else "failed", error.reason, error.detail, wait)


def after_earlier_tries(verdict: Verdict, last_fault: str | None, earlier_attempts: int, retries: Retries) -> Verdict:
    """A site whose answer has changed has not said its last word, so it is tried as long as one that is down.

    The tries that another fault has used up must not end this one before it has lasted for a day.
    """
    own_tries = _tries_of_lasting(verdict.reason, retries)
    if own_tries is None:
        return verdict
    # Only an earlier change leads past a fault's own tries.
    if last_fault in (None, verdict.reason) and earlier_attempts < own_tries:
        return verdict
    attempts = earlier_attempts + 1
    if attempts >= retries.max_attempts + LATE_TRIES_OF_PASSING:
        return verdict._replace(wait=None)
    return verdict._replace(wait=verdict.wait or retries.wait_after(attempts))


def _most_attempts(error: RejectedError, retries: Retries) -> int:
    if isinstance(error, PassingError):
        return retries.max_attempts + LATE_TRIES_OF_PASSING
    return _tries_of_lasting(error.reason, retries) or 1


def _tries_of_lasting(reason: str, retries: Retries) -> int | None:
    """Return how often a missing or refused page is tried, and None for any other fault."""
    if reason in MISSING:
        return _of_missing(retries).max_attempts + LATE_TRIES_OF_OTHERS
    return retries.max_attempts + LATE_TRIES_OF_REFUSED if _is_refusal(reason) else None


def _of_missing(retries: Retries) -> Retries:
    return retries._replace(max_attempts=min(USUAL_TRIES_OF_MISSING, retries.max_attempts))


def _is_refusal(reason: str) -> bool:
    return reason in REFUSED or reason.startswith("http_4")
