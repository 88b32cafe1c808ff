from datetime import UTC, datetime

import pytest

from ingest.web.faults import pause_asked
from ingest.web.manners import LONGEST_BACKOFF, backoff


@pytest.mark.parametrize(
    ("status", "header", "seconds"),
    [
        (429, "120", 120),
        (503, " 1.5 ", 1.5),
        (429, "Tue, 14 Jul 2026 09:02:00 GMT", 120),
        (429, "Tue, 14 Jul 2020 09:02:00 GMT", 0),
        (429, "9" * 400, 86_400),
        (429, "soon", 60),
        (429, "", 60),
        (503, "", None),
        (200, "120", None),
    ],
)
def test_retry_after(status, header, seconds):
    assert pause_asked(status, header, datetime(2026, 7, 14, 9, tzinfo=UTC)) == seconds


def test_backoff_begins_after_a_few_failures_and_grows_to_a_cap():
    assert [backoff(n) for n in (0, 4, 5, 6, 7, 10**6)] == [0, 0, 2, 4, 8, LONGEST_BACKOFF]
