"""When an address is tried again, with no server and no clock."""

import pytest

from ingest.errors import NotArticleError, RejectedError
from ingest.web.faults import HostPausedError, LastingError, PassingError, SkippedError
from schema.worklist.backoff import backoff
from schema.worklist.retries import Retries, after_earlier_tries, judge

RETRIES = Retries(max_attempts=7, first_wait=30)
HOUR = 3600
USUAL = [30, 120, 480, 1920, 7680, 6 * HOUR]


def verdicts(error, retries=RETRIES):
    found = [judge(error, 0, retries)]
    while found[-1].wait is not None:
        found.append(judge(error, len(found), retries))
    return found


def test_a_passing_fault_fails_after_the_usual_tries_and_still_comes_back_for_a_week():
    found = verdicts(PassingError("timeout"))
    assert [verdict.wait for verdict in found] == [*USUAL, 12 * HOUR, 24 * HOUR, 48 * HOUR, 96 * HOUR, None]
    assert [verdict.state for verdict in found] == ["retrying"] * 6 + ["failed"] * 5


@pytest.mark.parametrize("first", [PassingError("stand_in"), LastingError("http_403"), LastingError("gone")], ids=str)
@pytest.mark.parametrize("then", [LastingError("gone"), NotArticleError("no_text"), LastingError("http_401")], ids=str)
def test_a_fault_that_follows_another_is_tried_for_a_day_and_not_for_ever(first, then):
    for first_tries in range(1, len(verdicts(first))):
        found = verdicts(first)[:first_tries]
        while found[-1].wait is not None:
            found.append(after_earlier_tries(judge(then, len(found), RETRIES), found[-1].reason, len(found), RETRIES))
        assert len(found) <= 11
        if first.reason == then.reason:
            assert found == verdicts(first)
        else:
            assert sum(verdict.wait or 0 for verdict in found[first_tries:]) >= 24 * HOUR or len(found) == 11


@pytest.mark.parametrize(
    ("error", "state", "waits"),
    [
        (LastingError("http_403"), "failed", [*USUAL, 12 * HOUR, 24 * HOUR, 48 * HOUR]),
        (NotArticleError("bot_challenge"), "skipped", [*USUAL, 12 * HOUR, 24 * HOUR, 48 * HOUR]),
        (LastingError("gone"), "failed", [*USUAL[:4], 12 * HOUR, 24 * HOUR]),
        (NotArticleError("no_text"), "skipped", [*USUAL[:4], 12 * HOUR, 24 * HOUR]),
        (SkippedError("robots"), "skipped", [25 * HOUR]),
        (SkippedError("too_large"), "skipped", []),
        (LastingError("private_address"), "failed", []),
        (RejectedError("internal_error"), "failed", []),
    ],
)
def test_other_faults_get_as_many_tries_as_they_are_likely_to_pass(error, state, waits):
    found = verdicts(error)
    assert [verdict.wait for verdict in found] == [*waits, None]
    assert {verdict.state for verdict in found} == {state}


def test_the_first_wait_scales_the_whole_schedule():
    usual, quick = (verdicts(PassingError("dns"), Retries(7, first))[:-1] for first in (30, 0.3))
    assert [verdict.wait for verdict in quick] == pytest.approx([verdict.wait / 100 for verdict in usual])


def test_a_paused_host_costs_no_attempt():
    verdict = judge(HostPausedError("a.example", 90), 99, RETRIES)
    assert (verdict.state, verdict.wait, verdict.tried) == ("retrying", 90, False)


def test_a_failing_host_rests_ever_longer_but_its_news_never_for_a_minute():
    rests = [backoff(failures, RETRIES) for failures in range(2000)]
    assert rests[4] == (0, 0)
    assert [rest.rest for rest in rests] == sorted(rest.rest for rest in rests)
    assert rests[-1] == (30, 1800)
