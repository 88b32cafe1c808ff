from datetime import UTC, datetime, timedelta

import pytest

from ingest.feeds.entry import Entry
from schema.worklist.revisions import Listed, change_of

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
SOON, TOMORROW = NOON + timedelta(minutes=5), NOON + timedelta(days=1)
BEFORE = Listed("Pier vote", "a", NOON)


@pytest.mark.parametrize(
    ("fields", "by_same_feed", "by_other_feed"),
    [
        ({}, None, None),
        ({"updated": SOON}, "time", "time"),
        ({"published": SOON}, None, None),
        ({"published": TOMORROW}, "time", None),
        ({"published": SOON, "title": "Pier saved"}, "title", None),
        ({"title": "Pier saved"}, "title", None),
        ({"title": "Pier saved", "updated": NOON}, None, None),
        ({"guid": "b"}, None, None),
        ({"guid": "b", "published": SOON}, "entry", None),
        ({"guid": "b", "published": TOMORROW}, "entry", "entry"),
        ({"guid": "b", "published": None}, "entry", None),
    ],
)
def test_what_an_entry_says_has_happened(fields, by_same_feed, by_other_feed):
    entry = Entry(**{"url": "https://example.com/", "title": "Pier vote", "guid": "a", "published": NOON} | fields)
    assert (change_of(BEFORE, entry, True), change_of(BEFORE, entry, False)) == (by_same_feed, by_other_feed)
