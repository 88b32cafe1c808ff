import re

from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article import scan

MARKUP = st.lists(st.sampled_from([b"<a", b"</a", b">", b" ", b"<b", b"x" * 70]), max_size=30).map(b"".join)
PLACE = st.integers(0, 400)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(MARKUP, PLACE, PLACE)
def test_it_finds_what_the_standard_library_does(markup, start, end):
    assert scan.find(markup, b"</a", start, end) == markup.find(b"</a", start, end)
    assert scan.count(markup, b"<a", start, end) == markup.count(b"<a", start, end)
    assert scan.has(markup, b"<b>") == (b"<b>" in markup)
    tag = re.compile(rb"</?a[^>]*>")
    found = scan.matches(tag, [b"<a", b"</a"], markup, start, end)
    assert [match.span() for match in found] == [match.span() for match in tag.finditer(markup, start, end)]
