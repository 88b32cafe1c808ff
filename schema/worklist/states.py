"""How an address changes state: a pure function for each thing that can happen to it. `transitions` applies them.

The one change that is not decided here is a trigger's, so that it holds for a DELETE by hand too: the addresses of a
deleted article are skipped, as `removed`.
"""

from typing import Literal, NamedTuple

from ingest.errors import NotArticleError, RejectedError
from ingest.stages import Stage, comes_before
from ingest.web.faults import HostPausedError, PassingError, SkippedError

State = Literal["pending", "working", "retrying", "stored", "skipped", "failed"]
UNDER_WAY: tuple[State, ...] = ("pending", "working", "retrying")

NOW = 0.0
WAIT_GROWTH = 4.0
LONGEST_WAIT = 6 * 3600.0
MAX_CRASHES = 3


class Status(NamedTuple):
    """Where the work on an address stands. The defaults are a new address's."""

    state: State = "pending"
    stage: Stage = "fetch"
    fresh: bool = True
    reason: str | None = None
    detail: str | None = None
    attempts: int = 0
    crashes: int = 0
    revisions: int = 0


class Step(NamedTuple):
    """What comes next."""

    status: Status
    wait: float | None = None
    """Seconds until the next attempt. With None, work that is under way keeps its time, and other work has none."""
    ends_attempt: bool = False
    article_id: int | None = None
    """The article that the address now leads to."""


class Retries(NamedTuple):
    max_attempts: int
    first_wait: float


class Verdict(NamedTuple):
    """What an attempt that gave no article means."""

    state: Literal["retrying", "skipped", "failed"]
    reason: str
    detail: str = ""
    wait: float | None = None
    tried: bool = True


class Kept(NamedTuple):
    """What there is to start from."""

    address: bool
    page: bool
    """Of an address that has no article."""
    article: bool
    """That was made from this address."""

    def allows(self, stage: Stage) -> bool:
        if stage == "fetch":
            return self.address
        return self.article or (stage == "parse" and self.page)


def leased(status: Status) -> Step:
    return Step(status._replace(state="working"))


def released(status: Status) -> Step:
    """A lease lapsed or was handed back, or a retry fell due. It costs the address nothing."""
    return Step(status._replace(state="pending"))


def stored(status: Status, article_id: int, page_fault: str | None = None, relabelled: bool = False) -> Step:
    """`page_fault` says why the text is the feed's; `relabelled`, that a category came while the page was in hand."""
    fetched = status.stage == "fetch"
    done = status._replace(state="stored", crashes=0, attempts=status.attempts + fetched)
    if page_fault:
        done = done._replace(reason="feed_text", detail=page_fault)
    elif fetched or status.reason != "feed_text":
        done = done._replace(reason=None, detail=None)
    if relabelled:
        done = done._replace(state="pending", stage="keyphrases")
    return Step(done, ends_attempt=True, article_id=article_id)


def linked(only_named: bool) -> Status:
    """The first status of an address that no feed listed, but that a redirect or a canonical link led to."""
    return Status("stored", reason="canonical" if only_named else None)


def judge(error: RejectedError | HostPausedError, earlier_attempts: int, retries: Retries) -> Verdict:
    if isinstance(error, HostPausedError):
        return Verdict("retrying", "host_paused", str(error), error.seconds, tried=False)
    if isinstance(error, SkippedError | NotArticleError):
        return Verdict("skipped", error.reason, error.detail)
    if isinstance(error, PassingError) and earlier_attempts + 1 < retries.max_attempts:
        wait = retries.first_wait * WAIT_GROWTH**earlier_attempts
        return Verdict("retrying", error.reason, error.detail, min(wait, max(LONGEST_WAIT, retries.first_wait)))
    return Verdict("failed", error.reason, error.detail)


def set_back(status: Status, verdict: Verdict) -> Step:
    after = status._replace(
        state=verdict.state,
        reason=verdict.reason,
        detail=verdict.detail or None,
        attempts=status.attempts + verdict.tried,
    )
    return Step(after, verdict.wait, ends_attempt=True)


def crashed(status: Status, reason: str, detail: str) -> Step:
    """A worker died while it was reading this page."""
    after = status._replace(reason=reason, detail=detail, attempts=status.attempts + 1, crashes=status.crashes + 1)
    if after.crashes >= MAX_CRASHES:
        return Step(after._replace(state="failed"), ends_attempt=True)
    return Step(after._replace(state="pending"), NOW, ends_attempt=True)


def listed_again(status: Status, revised: bool, relabelled: bool) -> Step:
    """A feed lists a known address: perhaps as `revised`, perhaps with a further category."""
    if status.reason == "canonical":
        status = status._replace(reason=None)
    if revised:
        again = status._replace(state="pending", stage="fetch", fresh=True, attempts=0, revisions=status.revisions + 1)
        return Step(again, NOW)
    if relabelled and status.state == "stored":
        return Step(status._replace(state="pending", stage="keyphrases"))
    return Step(status)


def start_of_redo(status: Status, kept: Kept, asked: Stage | None) -> Stage | None:
    """Return where requeued work starts, or None if what that stage needs is not there."""
    if asked:
        return asked if kept.allows(asked) else None
    awaits_page = kept.address and status.stage == "fetch" and status.state != "stored"
    if kept.article and not awaits_page:
        return "keyphrases"
    if kept.allows("fetch"):
        return "fetch"
    return "parse" if kept.allows("parse") else None


def requeued(status: Status, stage: Stage) -> Step | None:
    """Work that is already on its way stays as it is, unless it is to start from further back, or to wait no more."""
    hastened = status.state == "retrying" and stage == status.stage
    if status.state in UNDER_WAY and not comes_before(stage, status.stage) and not hastened:
        return None
    again = status._replace(
        state="pending",
        stage=stage,
        fresh=False,
        reason=None if status.reason == "removed" else status.reason,
        attempts=0 if stage == "fetch" else status.attempts,
        crashes=0,
    )
    return Step(again, NOW)
