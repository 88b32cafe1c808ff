"""The states of an address, with no server and no clock."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import NotArticleError
from ingest.stages import STAGES
from ingest.web.faults import HostPausedError, LastingError, PassingError, SkippedError
from schema.worklist import states
from schema.worklist.states import Kept, Retries, Status

RETRIES = Retries(max_attempts=7, first_wait=30)
statuses = st.builds(
    Status,
    state=st.sampled_from(get_args(states.State)),
    stage=st.sampled_from(STAGES),
    fresh=st.booleans(),
    reason=st.sampled_from([None, "timeout", "feed_text", "canonical", "removed"]),
    attempts=st.integers(0, 9),
    crashes=st.integers(0, 2),
)


def test_a_passing_fault_is_tried_at_growing_intervals_and_then_fails():
    status, waits = Status(), []
    while status.state != "failed":
        step = states.set_back(status, states.judge(PassingError("timeout"), status.attempts, RETRIES))
        status = step.status
        waits.append(step.wait)
    assert waits == [30, 120, 480, 1920, 7680, 21600, None]
    assert (status.attempts, status.reason) == (7, "timeout")


@pytest.mark.parametrize(
    ("error", "state"),
    [
        (SkippedError("robots"), "skipped"),
        (NotArticleError("not_html"), "skipped"),
        (LastingError("bad_url"), "failed"),
    ],
)
def test_what_would_come_out_the_same_is_not_tried_again(error, state):
    verdict = states.judge(error, 0, RETRIES)
    assert (verdict.state, verdict.wait) == (state, None)


def test_a_paused_host_costs_no_attempt():
    step = states.set_back(Status("working", attempts=6), states.judge(HostPausedError("a.example", 90), 6, RETRIES))
    assert (step.status.state, step.status.attempts, step.wait) == ("retrying", 6, 90)


def test_the_third_crash_fails_the_page():
    status, seen = Status("working"), []
    for _ in range(3):
        status = states.crashed(status, "crashed", "").status
        seen.append(status.state)
    assert seen == ["pending", "pending", "failed"]


def test_text_from_the_feed_is_marked_until_a_fetch_replaces_it():
    from_feed = states.stored(Status("working"), 1, page_fault="gone: HTTP 404").status
    redone = states.stored(from_feed._replace(state="working", stage="keyphrases"), 1).status
    fetched = states.stored(redone._replace(state="working", stage="fetch"), 1).status
    assert [status.reason for status in (from_feed, redone, fetched)] == ["feed_text", "feed_text", None]


def test_a_revision_is_fetched_as_news_but_a_new_category_needs_no_fetch():
    old = Status("stored", fresh=False, attempts=3)
    assert states.listed_again(old, revised=True, relabelled=True).status == Status(revisions=1)
    assert states.listed_again(old, revised=False, relabelled=True).status[:2] == ("pending", "keyphrases")
    assert states.listed_again(old, revised=False, relabelled=False).status == old


@pytest.mark.parametrize(
    ("status", "kept", "asked", "start"),
    [
        (Status("stored"), Kept(address=True, page=False, article=True), None, "keyphrases"),
        (Status("failed"), Kept(address=True, page=False, article=True), None, "fetch"),
        (Status("skipped"), Kept(address=False, page=True, article=False), None, "parse"),
        (Status("skipped"), Kept(address=True, page=True, article=False), "keyphrases", None),
        (Status("stored"), Kept(address=False, page=False, article=True), "fetch", None),
    ],
)
def test_a_redo_starts_from_what_is_there(status, kept, asked, start):
    assert states.start_of_redo(status, kept, asked) == start


@settings(derandomize=True, max_examples=200)
@given(statuses, st.sampled_from(STAGES))
def test_requeueing_twice_is_requeueing_once_and_skips_no_stage(status, stage):
    step = states.requeued(status, stage)
    after = step.status if step else status
    assert after.state in states.UNDER_WAY
    assert STAGES.index(after.stage) <= STAGES.index(stage)
    assert states.requeued(after, stage) is None


@settings(derandomize=True, max_examples=100)
@given(statuses)
def test_a_lease_that_is_handed_back_costs_nothing(status):
    assert states.released(states.leased(status).status).status == status._replace(state="pending")
