"""Encodings, other formats and limits."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.markup import MAX_DEPTH, MAX_TAGS
from ingest.article.split import split
from ingest.errors import NotArticleError
from ingest.web.page import Page


@pytest.mark.parametrize(
    ("title", "encoding", "header", "head"),
    [
        ("Новый мост открыт", "koi8-r", "text/html; charset=KOI8-R", ""),
        ("Café reopens", "utf-8", "text/html; charset=ISO-8859-1", ""),
        ("Café owner’s plea", "cp1252", "text/html; charset=ISO-8859-1", ""),
        ("新しい橋が開通", "shift_jis", "text/html", '<meta charset="Shift_JIS">'),
        ("Café reopens", "utf-8", "text/html; charset=ISO-8859-1", '<meta charset="utf-8">'),
        ("Café reopens", "utf-8-sig", "", ""),
        ("Café reopens", "utf-16", "", ""),
        ("Café reopens", "utf-8", "text/html; charset=nonsense", ""),
    ],
)
def test_the_encoding_is_found(news, title, encoding, header, head):
    body = news.html(f"<h1>{title}</h1>{news.paragraphs()}", head).encode(encoding)
    assert split(Page(body, content_type=header)).title == title


def test_a_character_cut_in_half_garbles_nothing_else(news):
    body = news.html(f"<h1>Café reopens</h1>{news.paragraphs()}", '<meta name="x" content="CUT">').encode()
    assert (
        split(Page(body.replace(b"CUT", b"Caf\xc3"), content_type="text/html; charset=utf-8")).title == "Café reopens"
    )


@pytest.mark.parametrize("bad", [b"\xc3", b"\xff", b"\xed\xa0\x80"])
def test_bytes_that_are_not_utf8_spoil_only_themselves(news, bad):
    body = news.html(f"<h1>Café CUT reopens</h1>{news.paragraphs()}").encode().replace(b"CUT", bad)
    title = split(Page(body, content_type="text/html; charset=utf-8")).title
    assert (title[:5], title[-8:], len(title)) == ("Café ", " reopens", len("Café  reopens") + len(bad))


def test_control_characters_are_removed(news):
    article = news.split(f'<h1>Pier\0 vote</h1><p title="a\x0bb">The pier&#0; will be rebuilt.</p>{news.paragraphs()}')
    assert article.title == "Pier vote"
    assert article.lead.replace("\ufffd", "") == "The pier will be rebuilt."


@pytest.mark.parametrize(
    ("body", "content_type", "reason"),
    [
        (b"%PDF-1.7\n<</Type/Catalog>>\xff\x00", "application/pdf", "not_html"),
        (b"%PDF-1.7\n<</Type/Catalog>>\xff\x00", "text/html", "not_html"),
        (b"\x89PNG\r\n<\x00", "", "not_html"),
        (b'{"html": "<p>Hello there.</p>"}', "application/json", "not_html"),
        (b'<?xml version="1.0"?><rss><channel><title>News</title></channel></rss>', "", "not_html"),
        (b"Plain words only.", "text/plain", "not_html"),
        (b"", "text/html", "no_text"),
        (b" \n", "text/html", "no_text"),
        (b"\xef\xbb\xbf", "text/html", "no_text"),
        (b"\xff\xfe", "text/html", "no_text"),
        (b"<script>load()</script>", "text/html", "no_text"),
        (b"<div>" * (MAX_DEPTH + 1) + b"<p>Deep down.</p>", "", "too_complex"),
        (b"<b>" * 50_000 + b"Deep down.", "", "too_complex"),
        (b"<nav>" * 5_000 + b"</nav>" * 5_000 + b"<p>Beyond the parser.</p>", "", "too_complex"),
        (b"<br>" * (MAX_TAGS + 1), "", "too_complex"),
        (b"<p " + b" ".join(b"a%d=1" % n for n in range(100_000)) + b">", "", "too_complex"),
        (bytes(range(256)) * 9, "text/html", "not_html"),
    ],
    ids=range(17),
)
def test_other_documents_are_refused(body, content_type, reason):
    with pytest.raises(NotArticleError) as refusal:
        split(Page(body, content_type=content_type))
    assert refusal.value.reason == reason


@pytest.mark.parametrize(
    "script",
    ["{", "[" * 50_000, "null", '{"@type": 7, "@graph": 3}', '{"@type": "Article", "author": [[{}]]}'],
    ids=len,
)
def test_bad_json_ld_is_passed_over(news, script):
    assert news.text(head=f'<script type="application/ld+json">{script}</script>') == news.lines


TAGS = [
    "h1",
    "h2",
    "p",
    "div",
    "article",
    "a href=/x",
    "ul",
    "li",
    "td",
    "b",
    "span class=lead",
    "br",
    "figure",
    "title",
]
PIECES = st.one_of(
    st.sampled_from([f"<{tag}>" for tag in TAGS] + [f"</{tag.split()[0]}>" for tag in TAGS]),
    st.sampled_from(["A sentence that is long enough to be taken for prose.", "&#0;", "&#xd800;", "\x0b", "\x01", "…"]),
    st.text(max_size=12),
)


@given(st.lists(PIECES, max_size=40))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_any_markup_is_refused_or_gives_clean_unrepeated_text(pieces):
    with suppress(NotArticleError):
        article = split(Page("".join(pieces).encode()))
        paragraphs = [*filter(None, [article.lead]), *article.body.split("\n\n")]
        assert all(paragraphs)
        assert len(set(paragraphs)) == len(paragraphs)
        assert b"\0" not in f"{article.title}{article.lead}{article.body}".encode()
