from ingest.feeds.discover import feed_candidates
from ingest.web.page import Page

HOME = "https://example.com/news/"


def test_declared_feeds_come_best_first_without_comments():
    page = b"""<head>
        <link rel="alternate" type="application/feed+json" href="feed.json">
        <link rel="alternate" type="application/rss+xml" title="Times &raquo; Comments Feed" href="/c.xml">
        <link rel="alternate" type="application/rss+xml" href="/comments/feed/">
        <link rel="Alternate" type="Application/RSS+XML; charset=utf-8" href="/feed/">
        <link rel="alternate" type="application/atom+xml" href="//example.com/feed">
        <link rel="alternate" type="application/rss+xml" title="Commentary" href="/commentary/rss">
        <link rel="alternate" type="application/json" href="/wp-json/pages/1">
        <link rel="alternate" type="application/rss+xml" href="javascript:void(0)">
        <link rel="alternate" hreflang="no" href="/no/">"""
    declared, _ = feed_candidates(Page(page, HOME))
    assert declared == ["https://example.com/feed/", "https://example.com/commentary/rss", f"{HOME}feed.json"]


def test_links_are_tried_before_usual_paths():
    page = b"""<base href="/x/"><a href="https://feeds.example.net/times">Follow</a>
        <a href="/feedback">Write</a><a href="all.xml">RSS</a>"""
    declared, guesses = feed_candidates(Page(page, HOME))
    assert not declared
    assert guesses[:3] == [
        "https://example.com/x/all.xml",
        "https://feeds.example.net/times",
        "https://example.com/feed",
    ]


def test_an_empty_page_leaves_the_usual_paths():
    declared, guesses = feed_candidates(Page(b"", HOME))
    assert (declared, guesses[0]) == ([], "https://example.com/feed")
