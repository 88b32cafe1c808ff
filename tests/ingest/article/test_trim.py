"""What is cut from a page before it is parsed."""

import pytest

from ingest.article.trim import trim


@pytest.mark.parametrize(
    "unread",
    [
        b'<script async src="/a.js"></script>',
        b'<script>if (a < b) write("<nav><p>")</script>',
        b"<style>p > a { color: red }</style>",
        b'<nav class="top"><ul><li><a href="/">Home</a></ul></nav>',
        b'<svg><title>Share</title><path d="M0 0"/></svg>',
        b'<link rel="icon" title="a > b">',
    ],
)
def test_what_is_never_read_is_cut(unread):
    assert trim(b"<p>One" + unread + b" two.</p>") == b"<p>One two.</p>"


def test_a_picture_leaves_its_mark():
    assert trim(b"""<p><img alt="a > b" src='/a.jpg'>Pier</p>""") == b"<p><img>Pier</p>"


@pytest.mark.parametrize(
    "markup",
    [
        b'<script type="application/ld+json">{"articleBody": "<img src=a><svg></svg>"}</script>',
        b'<script type="application/ld&#x2B;json">{}</script>',
        b'<footer><script type="application/ld+json">{}</script></footer>',
        b'<footer><meta itemprop="datePublished" content="2024-05-03"></footer>',
        b'<link REL="Canonical" href="/a">',
        b'<script>write("<script src=a><\\/script>")</script><p>Story.</p>',
        b"<!-- <nav> --><p>Story.</p></nav>",
        b"<nav-bar><p>Story.</p></nav>",
        b"<nav><p>Story.</p>",
        b"<script>never closed <nav></nav>",
    ],
)
def test_metadata_and_whatever_is_in_doubt_stay(markup):
    assert trim(markup) == markup


def test_an_unclosed_element_does_not_take_the_story_with_it():
    assert trim(b"<svg/><button ><p>Story.</p><button>Share</button>") == b"<svg/><button ><p>Story.</p>"


@pytest.mark.parametrize("piece", [b"<script>", b"<style ", b"<nav>", b"<svg ", b'<img a="', b"<img ", b"<!--"])
def test_a_flood_of_openings_is_passed_over(piece):
    assert trim(piece * 100_000) == piece * 100_000


def test_a_menu_and_a_pictures_sources_leave_their_marks():
    menu = b"<ul>" + b'<li><a href="/s">Sport</a></li>' * 3 + b"</ul>"
    picture = b'<picture><source srcset="a.webp"><img src="a.jpg"></picture>'
    assert trim(menu + picture) == b'<div><a href="#">Menu</a></div><img>'
