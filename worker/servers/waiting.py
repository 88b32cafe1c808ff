"""Telling a server that is not up yet from one that refuses, and waiting for the first."""

import logging
import re
import time
from collections.abc import Callable

from ingest.errors import NewsrakeError
from schema.database import UNAVAILABLE, explain_error, is_outage

log = logging.getLogger(__name__)

RETRY_SECONDS, REMIND_SECONDS = 0.5, 60
# libpq gives no error code for a connection that fails. In another language, a refusal is waited for and logged.
_REFUSAL = re.compile(r"authentication failed|no password supplied|pg_hba\.conf|(database|role) \S+ does not exist")


class UnreachableError(NewsrakeError):
    """A server gives no answer, but may yet."""


def as_plain_error(error: Exception) -> NewsrakeError:
    words = explain_error(error)
    answered = getattr(getattr(error, "orig", error), "sqlstate", None) or _REFUSAL.search(words)
    if isinstance(error, UNAVAILABLE) and not answered:
        return UnreachableError(f"cannot reach PostgreSQL: {words}")
    return NewsrakeError(f"PostgreSQL: {words}")


def patiently[T](attempt: Callable[[], T], server: str) -> T:
    last_said = float("-inf")
    while True:
        try:
            return attempt()
        except Exception as error:
            if not is_outage(error) and not isinstance(error, UnreachableError):
                raise
            if time.monotonic() - last_said > REMIND_SECONDS:
                last_said = time.monotonic()
                log.warning("waiting for a server", extra={"server": server, "error": explain_error(error)})
        time.sleep(RETRY_SECONDS)
