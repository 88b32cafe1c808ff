import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import InputError
from ingest.feeds.opml import Subscription, read_opml, write_opml
from ingest.text.clean import clean_line

OPML = """<?xml version="1.0"?>
<opml version="1.0"><body>
  <outline text="Kyst &amp; hav">
    <outline text="Nordvær" xmlUrl="https://example.com/a" language="nb"></outline>
    <outline text="Own" category="/Sport,/Local" xmlUrl="https://example.com/b"/>
    <!-- <outline xmlUrl="https://example.com/old"/> -->
  </outline>
  <outline text="Empty"/>
  <outline title='Top' XMLURL=' feed://example.com/c ' />
  <outline text="Again" xmlUrl="https://example.com/a"/>
</body></opml>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_folders_are_categories(encoding):
    assert read_opml(OPML.replace("\n", "\r\n").encode(encoding)) == [
        Subscription("https://example.com/a", "Nordvær", "Kyst & hav", "nb"),
        Subscription("https://example.com/b", "Own", "Sport"),
        Subscription("http://example.com/c", "Top"),
    ]


def test_ill_formed_values_lose_no_feed():
    data = b"""<opml><body>
        <outline text="Fish & "chips"" description="<a href="/x">Read</a> <br/> on" xmlUrl="https://example.com/?a&copy=2"/>
        <outline text="It's &eacute; > 1" description="Say "hi" now" xmlUrl="https://example.com/b"/>
        <outline text="Cut" xmlUrl="https://example.com/c"""
    assert read_opml(data) == [
        Subscription("https://example.com/?a&copy=2", 'Fish & "chips"'),
        Subscription("https://example.com/b", "It's é > 1"),
    ]


@pytest.mark.parametrize("data", [b"", b"<html></html>", b"<rss/>", b"https://example.com/feed", b"\x1f\x8b"])
def test_other_files_are_refused(data):
    with pytest.raises(InputError):
        read_opml(data)


labels = (st.text(max_size=8) | st.text("<>&\"'/= a;", max_size=8)).map(clean_line)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(labels, labels, st.sampled_from(["", "en"])), max_size=4))
def test_round_trip(rows):
    feeds = [Subscription(f"https://example.com/?n={n}&amp=1", *row) for n, row in enumerate(rows)]
    assert sorted(read_opml(write_opml(feeds)), key=lambda feed: feed.url) == feeds
