import gzip
import json
from datetime import UTC, datetime
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import NotFeedError
from ingest.feeds import markup
from ingest.feeds.entry import Entry
from ingest.feeds.parse import parse_feed
from ingest.web.page import Page

URL = "https://example.com/feeds/all.xml"
PIER, FERRY = "https://example.com/pier", "https://example.com/ferry"
MORNING, NOON = datetime(2026, 7, 14, 7, 30, tzinfo=UTC), datetime(2026, 7, 14, 12, tzinfo=UTC)
NAMESPACES = (
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/" '
    'xmlns:atom="http://www.w3.org/2005/Atom" xmlns:media="http://search.yahoo.com/mrss/"'
)
TWO_ITEMS = (f"<link>{PIER}</link>", f"<link>{FERRY}</link>")


def rss(*items):
    inside = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0" {NAMESPACES}><channel><title>Times</title>{inside}</channel></rss>'


def atom(*entries):
    inside = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="nn-NO"><title>Times</title>{inside}</feed>'


def parse(document, content_type="", url=URL):
    return parse_feed(Page(document.encode() if isinstance(document, str) else document, url, content_type))


def links(document):
    return [entry.url for entry in parse(document).entries]


def spoilt(xml):
    """Without its last end tag, a feed is feedparser's to read."""
    return xml[: xml.rindex("</")]


@pytest.fixture(params=[str, spoilt], ids=["well-formed", "ill-formed"])
def form(request):
    return request.param


def test_rss(form):
    feed = parse(
        form(
            rss(
                f"""<title>Pier &amp;amp; &lt;b&gt;quay&lt;/b&gt;</title><link>
                {PIER}?utm_source=rss</link><media:title>A photo</media:title>
                <pubDate>Tue, 14 Jul 2026 07:30:00 GMT</pubDate><atom:updated>2026-07-14T12:00:00Z</atom:updated>
                <description><![CDATA[<p>It will be</p><p>rebuilt.</p><script>x()</script>]]></description>
                <content:encoded><![CDATA[<p>The whole story.</p>]]></content:encoded>
                <author>ann@example.com (Ann Berg)</author><category>Politics</category><category>Coast</category>"""
            )
        )
    )
    assert feed.title == "Times"
    assert feed.entries == (
        Entry(
            f"{PIER}?utm_source=rss",
            "Pier & quay",
            MORNING,
            NOON,
            "It will be rebuilt.",
            "<p>The whole story.</p>",
            ("Ann Berg",),
            ("Politics", "Coast"),
        ),
    )


def test_atom(form):
    entry = f"""<title type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">A <b>new</b> pier</div></title>
        <link rel="replies" href="{FERRY}"/><link type="audio/mpeg" href="{FERRY}"/><link href="{PIER}"/>
        <updated>2026-07-14T14:00:00+02:00</updated><author><name>Ann Berg</name></author>
        <category term="p1" label="Politics"/><content type="text">One &lt; two</content>"""
    assert parse(form(atom(entry))).entries == (
        Entry(PIER, "A new pier", NOON, NOON, "", "<p>One &lt; two</p>", ("Ann Berg",), ("Politics",), "nn"),
    )


def test_rdf(form):
    xml = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        {NAMESPACES}><channel><title>Times</title><dc:language>en-GB</dc:language></channel>
        <item><title>Pier</title><link>{PIER}</link><dc:date>2026-07-14T07:30Z</dc:date></item></rdf:RDF>"""
    assert parse(form(xml)).entries == (Entry(PIER, "Pier", MORNING, language="en"),)


def test_json_feed():
    item = {"url": "/pier", "title": "Pi\0er\ud800", "date_published": "2026-07-14T07:30:00Z", "content_text": "a\nb"}
    feed = {"title": "Times", "authors": [{"name": "Ann"}], "items": [item | {"tags": ["Coast", 1]}, 7, {"url": []}]}
    assert parse(json.dumps(feed)).entries == (
        Entry(PIER, "Pier", MORNING, content="<p>a</p><p>b</p>", authors=("Ann",), categories=("Coast",)),
    )


@pytest.mark.parametrize(
    ("item", "found"),
    [
        ({"id": PIER}, [PIER]),
        ({"id": "7", "external_url": FERRY}, [FERRY]),
        ({"id": PIER, "external_url": FERRY}, [PIER]),
        ({"id": FERRY, "url": PIER}, [PIER]),
        ({"id": "post-7"}, []),
    ],
)
def test_a_json_item_without_a_url(item, found):
    assert links(json.dumps({"items": [item]})) == found


def test_an_atom_entry_without_an_author_has_its_sources_or_its_feeds(form):
    def author(name):
        return f"<author><name>{name}</name></author>"

    entries = ["", author("Ann"), f"<source>{author('Wire')}</source>"]
    xml = atom(*(f'<link href="/{n}"/>{entry}' for n, entry in enumerate(entries)))
    feed = parse(form(xml.replace("</title>", f"</title>{author('Desk')}", 1)))
    assert [entry.authors for entry in feed.entries] == [("Desk",), ("Ann",), ("Wire",)]
    channel = rss(TWO_ITEMS[0]).replace("</title>", "</title><dc:creator>Webmaster</dc:creator>")
    assert parse(form(channel)).entries[0].authors == ()


def test_entries_keep_their_ids_and_their_fragments(form):
    posts = [f'<link>{PIER}#post-{n}</link><guid isPermaLink="false"> p{n} </guid>' for n in (1, 2)]
    found = [(entry.url, entry.guid) for entry in parse(form(rss(*posts, TWO_ITEMS[1]))).entries]
    assert found == [(f"{PIER}#post-1", "p1"), (f"{PIER}#post-2", "p2"), (FERRY, "")]
    assert parse(form(atom(f'<id>urn:x:1</id><link href="{PIER}"/>'))).entries[0].guid == "urn:x:1"
    assert parse(json.dumps({"items": [{"id": 7, "url": PIER}]})).entries[0].guid == "7"


@pytest.mark.parametrize("days", [(13, 14), (14, 13)])
def test_of_two_stories_at_one_address_the_later_counts(days):
    items = [f"<link>{PIER}</link><guid>day-{day}</guid><pubDate>2026-07-{day}</pubDate>" for day in days]
    assert [entry.guid for entry in parse(rss(*items)).entries] == ["day-14"]


SITEMAP = f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="urn:news" xmlns:i="urn:image"><url>
    <i:image><i:loc>https://example.com/a.jpg</i:loc><i:title>A photo</i:title></i:image><loc>{PIER}</loc>
    <n:news><n:publication><n:name>Times</n:name><n:language>en</n:language></n:publication>
    <n:publication_date>2026-07-14T07:30:00Z</n:publication_date><n:title>Pier &amp; quay</n:title></n:news></url>
    <url><loc>{FERRY}</loc></url></urlset>"""


@pytest.mark.parametrize("body", [SITEMAP, gzip.compress(SITEMAP.encode()), SITEMAP.replace("&amp;", "&")], ids=type)
def test_news_sitemap(body):
    assert parse(body).entries == (Entry(PIER, "Pier & quay", MORNING, language="en"), Entry(FERRY))


def test_a_sitemap_index_lists_the_newest_first():
    stamps = ["", "2026-01-01", "2026-07-14"]
    inside = "".join(f"<sitemap><loc>/{n}.xml</loc><lastmod>{day}</lastmod></sitemap>" for n, day in enumerate(stamps))
    feed = parse(f"<sitemapindex>{inside}</sitemapindex>")
    assert not feed.entries
    assert [child.url for child in feed.children] == [f"https://example.com/{n}.xml" for n in (2, 1, 0)]


@pytest.mark.parametrize("query", ["", "?a=1&b=2"])
def test_a_sitemap_is_read_whole_across_its_pieces(monkeypatch, query):
    monkeypatch.setattr(markup, "PIECE_LENGTH", 50)
    urls = [f"{PIER}/{n}{query}" for n in range(20)]
    assert links("<urlset>" + "".join(f"<url><loc>{url}</loc></url>\n" for url in urls) + "</urlset>") == urls


def test_an_index_without_times_lists_the_ends_of_each_series_first():
    names = [*(f"posts-post-{n}" for n in range(1, 6)), "posts-page-1", "taxonomies-post_tag-1", "users-1"]
    inside = "".join(f"<sitemap><loc>/wp-sitemap-{name}.xml</loc></sitemap>" for name in names)
    found = [child.url[-10:-4] for child in parse(f"<sitemapindex>{inside}</sitemapindex>").children]
    assert found == ["post-5", "post-1", "page-1", "post-4", "post-2", "post-3"]


def test_an_entry_that_raises_keeps_its_link_and_costs_no_other(monkeypatch, form):
    monkeypatch.setattr("ingest.feeds.fields.parse_time", lambda text, _: 1 / 0 if text else None)
    feed = parse(form(rss(f"{TWO_ITEMS[0]}<title>Pier</title><pubDate>x</pubDate>", f"{TWO_ITEMS[1]}<title>F</title>")))
    assert feed.entries == (Entry(PIER), Entry(FERRY, "F"))
    assert feed.faults == (f"of {PIER} only the link can be read (ZeroDivisionError)",)


def test_a_huge_entry_costs_no_other_and_is_not_kept_in_part():
    huge = f"{TWO_ITEMS[0]}<title>Pier</title><content:encoded>{'word ' * 2_100_000}</content:encoded>"
    assert parse(rss(huge, TWO_ITEMS[1])).entries == (Entry(PIER, "Pier"), Entry(FERRY))


def test_entries_past_the_limit_are_reported(monkeypatch):
    monkeypatch.setattr("ingest.feeds.fields.MAX_ENTRIES", 1)
    feed = parse(rss(*TWO_ITEMS))
    assert (len(feed.entries), feed.faults) == (1, ("only the first 1 entries are read",))


def test_relative_links(form):
    xml = rss("<link>/news/pier</link>", "<link>//cdn.example.com/ferry</link>")
    assert links(form(xml)) == ["https://example.com/news/pier", "https://cdn.example.com/ferry"]
    assert links(form(atom('<link xml:base="/news/" href="pier"/>'))) == ["https://example.com/news/pier"]


def test_a_file_resolves_links_against_the_site(form):
    xml = rss("<link>/pier</link>").replace("<channel>", "<channel><link>https://example.com/</link>")
    assert parse(form(xml), url="").entries[0].url == PIER


def test_only_distinct_web_links_are_entries(form):
    items = [
        f"<guid>{PIER}</guid>",
        f"<link>{PIER}</link>",
        f'<guid isPermaLink="false">{PIER}/2</guid>',
        "<guid>pier-3</guid>",
        "<link></link>",
        "<link>file:///story.html</link>",
        f"<guid>{PIER}/4</guid><link>{FERRY}</link>",
    ]
    assert links(form(rss(*items))) == [PIER, FERRY]


@pytest.mark.parametrize("ahead", ["\ufeff", "\n\n", "\ufeff\n\n", "<br><b>Warning</b>: x\n", "<!-- <html> -->"])
def test_what_stands_ahead_of_the_declaration(ahead):
    assert links(f'{ahead}<?xml version="1.0"?>{rss(*TWO_ITEMS)}') == [PIER, FERRY]


def test_bare_ampersands():
    feed = parse(rss("<title>Fish & chips</title><link>https://example.com/show?id=7&copy=2</link>", TWO_ITEMS[1]))
    assert feed.entries == (Entry("https://example.com/show?id=7&copy=2", "Fish & chips"), Entry(FERRY))


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Caf&eacute;&nbsp;plea", "Café plea"),
        ("owner&#146;s", "owner’s"),
        ("Pi\0er\x0bvote&#0;&#xD800;&#99999999;", "Pier vote���"),
        ("Profit < 5%", "Profit < 5%"),
        ("The &lt;dialog&gt; element", "The <dialog> element"),
        ("<![CDATA[Q&A: it&#8217;s on]]>", "Q&A: it’s on"),
    ],
)
def test_titles(written, title):
    assert parse(rss(f"<title>{written}</title>{TWO_ITEMS[0]}")).entries[0].title == title


@pytest.mark.parametrize(
    ("title", "encoding", "declared", "header"),
    [
        ("Café owner’s plea", "cp1252", "", ""),
        ("Café owner’s plea", "cp1252", "iso-8859-1", ""),
        ("Café owner’s plea", "cp1252", "utf-8", "utf-8"),
        ("Café owner’s plea", "utf-8", "iso-8859-1", "iso-8859-1"),
        ("Café owner’s plea", "utf-16", "utf-16", ""),
        ("Café owner’s plea", "utf-8", "no-such", "no-such"),
        ("Café owner’s plea", "utf-16-le", "utf-16", ""),
        ("Blåbær på øya", "cp1252", "", ""),
        ("Новый мост открыт", "koi8-r", "", "koi8-r"),
        ("Новый мост открыт", "cp1251", "windows-1251", "utf-8"),
        ("新しい橋が開通①", "cp932", "Shift_JIS", ""),
    ],
)
def test_encodings(title, encoding, declared, header):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    body = (declaration + rss(f"<title>{title}</title>{TWO_ITEMS[0]}")).encode(encoding)
    assert parse(body, f"text/xml; charset={header}" if header else "").entries[0].title == title


def test_dates(form):
    dates = ["Tue, 14 Jul 2026 09:30:00 CEST", "Tue, 14 Jul 2026 09:30:00 MEST", "sometime soon"]
    dates += ["Thu, 01 Jan 1970 00:00:00 GMT", "Thu, 01 Jan 2099 00:00:00 GMT"]
    feed = parse(form(rss(*(f"<link>/{n}</link><pubDate>{date}</pubDate>" for n, date in enumerate(dates)))))
    assert [entry.published for entry in feed.entries] == [MORNING] * 2 + [None] * 2 + [
        datetime(2099, 1, 1, tzinfo=UTC)
    ]


@pytest.mark.parametrize("xml", [rss(*TWO_ITEMS), SITEMAP], ids=["rss", "sitemap"])
def test_an_entry_that_is_cut_short_counts_if_its_link_is_whole(xml):
    end = xml.index(FERRY) + len(FERRY)
    assert links(xml[: xml.index(">", end) + 1]) == [PIER, FERRY]
    assert links(xml[: end - 2]) == [PIER]


def test_nested_entities_are_refused():
    with pytest.raises(NotFeedError, match="entity_expansion"):
        parse('<!DOCTYPE rss [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>' + rss())


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("from the disk")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "<rss>ha"><!ENTITY b SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    assert parse(doctype + rss(f"<title>&a; &b;</title>{TWO_ITEMS[0]}")).entries[0].title == "&a; &b;"


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("<html><body>We have a new look</body></html>", "web page"),
        (f"<html><body><pre>{rss()}</pre></body></html>", "web page"),
        ('<opml version="2.0"/>', "feeds import"),
        (" ", "empty"),
        ('{"error": "gone"}', "JSON"),
        ('{"items":' + "[" * 100_000, "JSON"),
        ("<rss><chan", "cut short"),
        (b"%PDF-1.7\0\xff", "not RSS"),
        (gzip.compress(SITEMAP.encode())[:-20], "gzip"),
    ],
    ids=range(9),
)
def test_other_documents_are_refused(body, why):
    with pytest.raises(NotFeedError, match=f"not_a_feed: .*{why}"):
        parse(body)


def test_labels_are_capped(form):
    labels = "".join(f"<category>c{n}</category>" for n in range(5000))
    item = f"{TWO_ITEMS[0]}<media:keywords>unread</media:keywords>{labels}"
    first, second = parse(form(rss(item, f"{TWO_ITEMS[1]}<category>Coast</category>"))).entries
    assert (first.categories, second.categories) == (tuple(f"c{n}" for n in range(50)), ("Coast",))


def test_a_feed_may_be_empty():
    assert parse(rss()).entries == ()


def test_expansion_is_capped():
    with pytest.raises(NotFeedError, match="larger than 50 MB"):
        parse(gzip.compress(b" " * 2**20) * (1 + (markup.MAX_BYTES >> 20)))


texts = st.lists(st.sampled_from([*"aø&<>\"' ;#’\n", "&amp;", "<b>", "</b>", "word"]), max_size=8).map("".join)
paths = st.text("ab/?&=ø", max_size=6).map("/p{}".format)
times = st.sampled_from(["", "soon", "2026-07-14T07:30:00Z", "Tue, 14 Jul 2026 09:30:00 MEST"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(paths, texts, texts, texts, times), max_size=3), st.booleans())
def test_both_readers_agree(items, cdata):
    def text(value):
        return f"<![CDATA[{value}]]>" if cdata else escape(value)

    as_rss = rss(
        *(
            f"<link>{text(path)}</link><title>{text(title)}</title><description>{text(summary)}</description>"
            f"<category>{text(label)}</category><pubDate>{time}</pubDate>"
            for path, title, summary, label, time in items
        )
    )
    as_atom = atom(
        *(
            f'<link href={quoteattr(path)}/><title type="html">{text(title)}</title><summary>{text(summary)}</summary>'
            f"<updated>{time}</updated>"
            for path, title, summary, _, time in items
        )
    )
    assert parse(as_rss) == parse(spoilt(as_rss))
    assert parse(as_atom) == parse(spoilt(as_atom))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from([rss(*TWO_ITEMS), atom(f'<link href="{PIER}"/><content type="html">a</content>'), SITEMAP]),
    st.integers(0, 600),
    st.integers(0, 20),
    st.binary(max_size=4) | st.sampled_from([b"<", b"</item>", b"<![CDATA[", b"<!--", b"&#", b"<![x", b'"']),
)
def test_damage_gives_web_links_or_a_refusal(xml, at, length, junk):
    body = xml.encode()
    try:
        found = links(body[:at] + junk + body[at + length :])
    except NotFeedError as error:
        assert error.reason == "not_a_feed"
    else:
        assert all(link.startswith("http") for link in found)


def test_a_bad_byte_or_a_title_encoded_twice_costs_no_letters():
    twice = "Größte Brü\xadcke".encode().decode("latin-1")
    items = f"<title>Blåbær på Sørøya</title>{TWO_ITEMS[0]}", f"<title>{twice}</title>{TWO_ITEMS[1]}<guid>CUT</guid>"
    body = ('<?xml version="1.0" encoding="UTF-8"?>' + rss(*items)).encode().replace(b"CUT", b"\xc3...")
    assert [entry.title for entry in parse(body).entries] == ["Blåbær på Sørøya", "Größte Brücke"]


def test_the_original_link_is_taken_before_the_counting_proxys(form):
    space = 'xmlns:feedburner="http://rssnamespace.org/feedburner/ext/1.0"'
    item = f"<link>http://proxy.example/~r/1</link><feedburner:origLink>{PIER}</feedburner:origLink>"
    assert [entry.url for entry in parse(form(rss(item).replace("<channel", f"<channel {space}"))).entries] == [PIER]
