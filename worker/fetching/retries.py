"""What becomes of an address that gave no article."""

import logging

from ingest.errors import NotArticleError, RejectedError
from ingest.web.faults import HostPausedError, PassingError, SkippedError
from schema.worklist.tasks import Setback, Task
from worker.settings import Settings
from worker.terminal import printable

log = logging.getLogger(__name__)

LONGEST_WAIT = 6 * 3600.0
MAX_CRASHES = 3


def wait_before_retry(attempts: int, first_wait: float) -> float:
    return min(first_wait * 4.0 ** (attempts - 1), max(LONGEST_WAIT, first_wait))


def setback_for(task: Task, error: Exception, settings: Settings) -> Setback:
    if isinstance(error, HostPausedError):
        return Setback(task, "retrying", "host_paused", str(error), error.seconds, tried=False)
    if not isinstance(error, RejectedError):
        log.error("fault in newsrake", exc_info=error, extra={"url": task.url})
        error = RejectedError("internal_error", f"{type(error).__name__}: {error}")
    detail, attempts = printable(error.detail)[:500], task.attempts + 1
    if isinstance(error, PassingError) and attempts < settings.max_attempts:
        return Setback(task, "retrying", error.reason, detail, wait_before_retry(attempts, settings.retry_seconds))
    return Setback(
        task, "skipped" if isinstance(error, SkippedError | NotArticleError) else "failed", error.reason, detail
    )
