"""The states of an address, with no server and no clock."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.stages import STAGES
from schema.worklist import states
from schema.worklist.retries import Verdict
from schema.worklist.states import Arrival, Kept, Status

statuses = st.builds(
    Status,
    state=st.sampled_from(get_args(states.State)),
    stage=st.sampled_from(STAGES),
    fresh=st.booleans(),
    reason=st.sampled_from([None, "timeout", "feed_text", "canonical", "removed"]),
    attempts=st.integers(0, 9),
    crashes=st.integers(0, 2),
)


def test_a_retry_goes_behind_the_news_and_a_failed_address_comes_back_when_it_is_due():
    step = states.set_back(Status("working"), Verdict("failed", "http_403", wait=30))
    assert (step.status.state, step.status.fresh, step.status.owed, step.wait) == ("failed", False, True, 30)
    assert states.fell_due(step.status).status[:4] == ("pending", "fetch", False, "http_403")


def test_waiting_for_a_host_costs_neither_an_attempt_nor_the_place_among_the_news():
    paused = Verdict("retrying", "host_paused", wait=90, tried=False)
    step = states.set_back(Status("working"), paused, redirect="https://slow.example/a")
    assert (step.status.attempts, step.status.fresh, step.redirect) == (0, True, "https://slow.example/a")


def test_the_third_crash_fails_the_page():
    status, seen = Status("working"), []
    for _ in range(3):
        status = states.crashed(status, "crashed", "").status
        seen.append(status.state)
    assert seen == ["pending", "pending", "failed"]


def test_text_from_the_feed_is_marked_and_its_page_is_owed_until_a_fetch_replaces_it():
    from_feed = states.stored(Status("working"), Arrival(1, page_fault=Verdict("failed", "gone", wait=30))).status
    redone = states.stored(states.requeued(from_feed, "keyphrases").status, Arrival(1)).status
    fetched = states.stored(states.fell_due(redone).status, Arrival(1, "revised")).status
    seen = [(status.reason, status.owed) for status in (from_feed, redone, fetched)]
    assert seen == [("feed_text", True), ("feed_text", True), (None, False)]


def test_a_revision_is_fetched_as_news_but_a_new_category_needs_no_fetch():
    old = Status("stored", fresh=False, attempts=3)
    assert states.listed_again(old, "time", relabelled=True, since_fetch=0).status == Status()
    assert states.listed_again(old, None, relabelled=True, since_fetch=0).status[:2] == ("pending", "keyphrases")
    assert states.listed_again(old, None, relabelled=False, since_fetch=0).status == old


def fetches_in_a_day(change, text):
    """The feed speaks of an update at each poll, two minutes apart."""
    status, fetches = Status("stored"), [0]
    for now in range(120, 86_400, 120):
        step = states.listed_again(status, change, relabelled=False, since_fetch=now - fetches[-1])
        status = step.status
        if status.state == "pending":
            status = states.stored(status, Arrival(1, text)).status
            fetches.append(now)
        else:
            assert status.owed
            assert 0 < step.wait <= states.LONGEST_REST
    return len(fetches)


def test_a_feed_that_cries_wolf_is_heeded_less_and_less_but_always():
    assert 10 < fetches_in_a_day("time", "unchanged") < 20
    assert 50 < fetches_in_a_day("time", "revised") < 80
    assert fetches_in_a_day("title", "unchanged") < 160


def test_an_update_that_is_announced_during_the_fetch_is_fetched_after_it():
    working = states.listed_again(Status("working"), "time", relabelled=False, since_fetch=0).status
    assert working.state == "working"
    assert states.stored(working, Arrival(1)).wait == 0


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
