"""How an address changes state: a pure function for each thing that can happen to it. `transitions` applies them.

The one change that is not decided here is a trigger's, so that it holds for a DELETE by hand too: the addresses of a
deleted article are skipped, as `removed`.
"""

from typing import Literal, NamedTuple

from ingest.stages import Stage, comes_before
from schema.worklist.retries import Verdict

State = Literal["pending", "working", "retrying", "stored", "skipped", "failed"]
UNDER_WAY: tuple[State, ...] = ("pending", "working", "retrying")

Change = Literal["time", "title", "entry"]
"""What a feed says of a known address: that it was updated, that its title changed, or that it is a new entry."""

Text = Literal["first", "revised", "unchanged"]

NOW = 0.0
MAX_CRASHES = 3
COMPANY_WAIT = 3.0
"""A doubtful page waits at most this long for what the host's other addresses return."""

# Each fetch in a row that brings nothing new doubles the rest before the feed's word causes another.
LONGEST_REST = 6 * 3600.0
LONGEST_REST_AFTER_NEWS = 600.0
MANY_REVISIONS, REST_AFTER_MANY_REVISIONS = 50, 3600.0
# A cache may still serve the last issue when the feed announces the next.
LOOKS_FOR_NEW_ISSUE, NEW_ISSUE_WAIT = 3, 300.0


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
    unchanged: int = 0
    """Fetches in a row that brought nothing new."""
    owed: bool = False
    """A further fetch is scheduled, whatever the state."""
    reissued: bool = False
    """The feed has listed it as a new entry, so another story there is a new article."""
    served: str | None = None
    """The mark of the last text that it gave, if that was doubtful."""

    # These describe the stored text, so only storing another changes them.
    doubted: str | None = None
    """Its mark, while nothing has shown that it is the story."""
    looks: int = 0
    """How often that doubted text has come again."""
    from_feed: bool = False
    forgiven: int = 0
    """The attempts before it came into doubt. The story may be yet to come, and must then have all its tries."""

    @property
    def tries(self) -> int:
        """The attempts that count towards giving up."""
        return self.attempts - self.forgiven

    @property
    def fault(self) -> str | None:
        """Why the last try gave no page."""
        return (self.detail or "").partition(":")[0] if self.reason == "feed_text" else self.reason


class Step(NamedTuple):
    """What comes next."""

    status: Status
    wait: float | None = None
    """Seconds until the next attempt. With None, work that is under way or owed keeps its time."""
    ends_attempt: bool = False
    article_id: int | None = None
    """The article that the address now leads to."""
    redirect: str | None = None
    """Where the next attempt goes on from."""


class Arrival(NamedTuple):
    """An article was stored for an address."""

    article_id: int
    text: Text = "first"
    page_fault: Verdict | None = None
    """Why the text is the feed's."""
    served: str | None = None
    second_look: float | None = None
    """Seconds until a text that is still in doubt is fetched again."""
    relabelled: bool = False
    """A feed gave it a further category while it was in hand."""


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
    """A lease lapsed or was handed back. It costs the address nothing."""
    return Step(status._replace(state="pending"))


def fell_due(status: Status, has_backlog: bool = False, since_fetch: float = 0.0) -> Step:
    """A further look at a doubted text waits as long again while its host has a backlog that has never been fetched."""
    is_look = status.state == "stored" and status.doubted and status.attempts
    if is_look and has_backlog:
        return Step(status, since_fetch)
    if status.state == "retrying":
        return Step(status._replace(state="pending"))
    return Step(status._replace(state="pending", stage="fetch", fresh=False, owed=False))


def stored(status: Status, arrival: Arrival) -> Step:
    was_fetched = status.stage == "fetch" or status.reason == "unconfirmed"
    done, wait = _fetched(status, arrival) if was_fetched else (_redone(status), None)
    if arrival.relabelled:
        done = done._replace(state="pending", stage="keyphrases")
    return Step(done, wait, ends_attempt=True, article_id=arrival.article_id)


def _redone(status: Status) -> Status:
    done = status._replace(state="stored", crashes=0)
    return done if status.reason == "feed_text" else done._replace(reason=None, detail=None)


def _fetched(status: Status, arrival: Arrival) -> tuple[Status, float | None]:
    unchanged = status.unchanged + 1 if arrival.text == "unchanged" else 0
    doubt_begins = arrival.served and not status.doubted
    done = Status(
        state="stored",
        fresh=status.fresh,
        attempts=status.attempts + 1,
        revisions=status.revisions + (arrival.text == "revised"),
        unchanged=unchanged,
        reissued=status.reissued and 0 < unchanged < LOOKS_FOR_NEW_ISSUE,
        served=arrival.served,
        doubted=arrival.served,
        looks=looks_at(status, arrival.served),
        from_feed=arrival.page_fault is not None,
        forgiven=status.attempts if doubt_begins else status.forgiven,
    )
    waits = [arrival.second_look]
    if fault := arrival.page_fault:
        done = done._replace(reason="feed_text", detail=f"{fault.reason}: {fault.detail}")
        waits.append(fault.wait)
    if done.reissued:
        waits.append(NEW_ISSUE_WAIT * unchanged)
    if status.owed:  # The feed spoke of an update while this fetch was under way.
        waits.append(_rest(done, "time"))
    wait = min((wait for wait in waits if wait is not None), default=None)
    return done._replace(owed=wait is not None), wait


def looks_at(status: Status, served: str | None) -> int:
    """Return how often the text with this mark, which has just been fetched, has come again since it was stored."""
    return status.looks + 1 if served and served == status.doubted else 0


def linked(only_named: bool) -> Status:
    """The first status of an address that no feed listed, but that a redirect or a canonical link led to."""
    return Status("stored", reason="canonical" if only_named else None)


def set_back(status: Status, verdict: Verdict, served: str | None = None, redirect: str | None = None) -> Step:
    """The attempt gave no article. Its retries go behind the news."""
    after = status._replace(state=verdict.state, reason=verdict.reason, detail=verdict.detail or None)
    if status.reason == "feed_text" and not verdict.tried:
        after = status._replace(state=verdict.state)  # It must not be forgotten where the stored text is from.
    if not verdict.tried:
        return Step(after, verdict.wait, ends_attempt=True, redirect=redirect)
    after = after._replace(attempts=status.attempts + 1, fresh=False)
    if status.stage != "fetch" and status.reason != "unconfirmed":
        return Step(after._replace(state="skipped" if verdict.state == "skipped" else "failed"), ends_attempt=True)
    owed = verdict.state != "retrying" and verdict.wait is not None
    after = after._replace(stage="fetch", unchanged=status.unchanged + 1, owed=owed, served=served or status.served)
    return Step(after, verdict.wait, ends_attempt=True)


def awaits_company(status: Status, why: str, served: str, page_is_kept: bool) -> Step:
    stage: Stage = "parse" if page_is_kept else "fetch"
    held = status._replace(state="retrying", stage=stage, reason="unconfirmed", detail=why, served=served)
    return Step(held, COMPANY_WAIT, ends_attempt=True)


def exposed(status: Status, verdict: Verdict) -> Step:
    """What was stored for the address has turned out to be a stand-in."""
    again = status._replace(state="retrying", stage="fetch", fresh=False, owed=False)
    return Step(again._replace(reason=verdict.reason, detail=verdict.detail), verdict.wait, ends_attempt=True)


def became_post(status: Status) -> Step:
    return Step(Status(revisions=status.revisions), NOW)


def crashed(status: Status, reason: str, detail: str) -> Step:
    """A worker died while it was reading this page."""
    after = status._replace(reason=reason, detail=detail, attempts=status.attempts + 1, crashes=status.crashes + 1)
    if after.crashes >= MAX_CRASHES:
        return Step(after._replace(state="failed", owed=False), ends_attempt=True)
    return Step(after._replace(state="pending"), NOW, ends_attempt=True)


def listed_again(status: Status, change: Change | None, relabelled: bool, since_fetch: float) -> Step:
    """A feed lists a known address, perhaps as changed, perhaps with a further category."""
    if status.reason == "canonical":
        status = status._replace(reason=None)
    wait = None
    if change:
        status, wait = _revised(status, change, since_fetch)
    if relabelled and status.state == "stored":
        status = status._replace(state="pending", stage="keyphrases")
    return Step(status, wait)


def _revised(status: Status, change: Change, since_fetch: float) -> tuple[Status, float | None]:
    is_news = change != "time" or not status.unchanged
    status = status._replace(reissued=status.reissued or change == "entry")
    if is_news or (status.state == "stored" and status.reason is None):
        status = status._replace(attempts=0, forgiven=0)
    if status.stage == "fetch" and status.state == "pending":
        return status._replace(fresh=status.fresh or is_news), None
    if status.stage == "fetch" and status.state == "working":
        return status._replace(owed=True), None
    wait = _rest(status, change) - since_fetch
    if wait <= 0:
        return status._replace(state="pending", stage="fetch", fresh=is_news, owed=False), NOW
    return status._replace(owed=status.state != "retrying"), wait


def _rest(status: Status, change: Change) -> float:
    """Return how long after the last fetch the feed's word may cause another."""
    longest = LONGEST_REST if change == "time" else LONGEST_REST_AFTER_NEWS
    rest = min(2.0 ** min(status.unchanged, 64) - 1, longest)
    if status.revisions >= MANY_REVISIONS and change != "entry":
        return max(rest, REST_AFTER_MANY_REVISIONS)
    return rest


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
    reason = None if status.reason == "removed" else status.reason
    again = status._replace(state="pending", stage=stage, fresh=False, reason=reason, crashes=0)
    if stage == "fetch":
        return Step(again._replace(attempts=0, forgiven=0, unchanged=0, owed=False), NOW)
    return Step(again, None if status.owed else NOW)
