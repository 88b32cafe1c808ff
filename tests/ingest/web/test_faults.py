from datetime import UTC, datetime

import pytest

from ingest.web.faults import pause_asked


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
