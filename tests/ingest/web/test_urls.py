import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import RejectedError
from ingest.web.urls import clean_url, host_of, source_of, url_key, web_link, with_login_of


@pytest.mark.parametrize(
    ("url", "cleaned"),
    [
        ("https://example.com/pier?utm_source=rss&fbclid=x1", "https://example.com/pier"),
        (" HTTPS://Example.COM/Pier#from-feed\n", "https://example.com/Pier"),
        ("https://example.com/s?z=1&UTM_Medium=a&a=%2f&at_medium=RSS&b", "https://example.com/s?z=1&a=%2f&b"),
        ("https://example.com/s?ref=rss&source=archive&wt_mc=x", "https://example.com/s?source=archive"),
        ("https://example.com/s;jsessionid=A1?id=7", "https://example.com/s?id=7"),
        ("http://Blåbær.example/ø y", "http://xn--blbr-roah.example/ø%20y"),
        ("http://user:Secret@example.com:8080", "http://user:Secret@example.com:8080/"),
        ("http://[::1]:81/a", "http://[::1]:81/a"),
    ],
)
def test_clean_url(url, cleaned):
    assert clean_url(url) == cleaned


@pytest.mark.parametrize(
    "url",
    [
        "",
        "example.com/pier",
        "ftp://example.com/",
        "javascript:alert(1)",
        "http:///pier",
        "http://exa mple.com/",
        "http://example.com:99999/",
        "http://example.com:x/",
        "http://[::1/",
        "http://example.com/\x00",
        "http://example.com/\ud800",
        "http://example.com/" + "ø" * 1000,
    ],
    ids=lambda url: ascii(url[:30]),
)
def test_what_cannot_be_fetched_is_refused(url):
    with pytest.raises(RejectedError) as caught:
        clean_url(url)
    assert caught.value.reason == "bad_url"


def test_spellings_share_a_key():
    spellings = [
        "https://example.com/café~?a=1&b=x+y",
        "http://www.example.com:80/caf%c3%a9%7E/?b=x%20y&a=1",
        "https://me:pw@EXAMPLE.com.:443/caf%C3%A9~?a=1&utm_source=rss&b=x+y#top",
    ]
    assert len(set(map(url_key, spellings))) == 1


def test_different_pages_keep_different_keys():
    ends = ["/show?id=7", "/show?id=8", "/show", "/Show", ":8080/show", "/a/b", "/a%2Fb", "/?a=1&b=2", "/?a=1%26b=2"]
    assert len({url_key(f"https://example.com{end}") for end in ends}) == len(ends)


@pytest.mark.parametrize("name", ["pk_id", "at_id", "ns_id", "mc_page", "ga_story", "wt_nr", "itm_no", "stm.id"])
def test_a_parameter_that_only_begins_like_a_tracking_one_is_kept(name):
    url = f"https://example.com/view.php?{name}=7"
    assert clean_url(f"{url}&pk_campaign=rss&at_custom1=x&WT.mc_id=1&mc_cid=2&utm_anything=3") == url


@pytest.mark.parametrize(
    ("source", "url", "inherits"),
    [
        ("https://u:p@example.com/a", "https://EXAMPLE.com:443/b", True),
        ("http://u:p@example.com/a", "https://example.com/b", True),
        ("https://u:p@example.com/a", "http://example.com/b", False),
        ("https://u:p@example.com/a", "https://example.com:8443/b", False),
        ("https://u:p@example.com/a", "https://www.example.com/b", False),
        ("https://u:p@example.com/a", "https://other:login@example.com/b", False),
    ],
)
def test_a_login_stays_with_its_origin(source, url, inherits):
    assert with_login_of(source, url) == (url.replace("://", "://u:p@") if inherits else url)


@pytest.mark.parametrize("query", ["output=rss", "rss", "feedType=RSS&feedName=sport"])
def test_a_feeds_address_keeps_what_may_ask_for_the_feed(query):
    url = f"https://example.com/news?{query}"
    assert (clean_url(f"{url}&utm_source=x", of_feed=True), clean_url(url)) == (url, "https://example.com/news")


def test_other_names_are_their_own_key():
    assert url_key("urn:newsrake:A/b#c") == "urn:newsrake:A/b#c"


def test_host_and_source():
    url = "https://me@WWW.example.com:8443/pier"
    assert (host_of(url), source_of(url)) == ("www.example.com", "example.com")
    assert (host_of("http://[::1]:81/"), host_of("urn:x")) == ("::1", "")


def test_web_link():
    assert web_link("../a?utm_id=1", "https://example.com/b/c") == "https://example.com/a?utm_id=1"
    assert not any(web_link(link, "https://example.com/") for link in ["", "mailto:a@example.com", "//[", "a\x00"])


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"/?&=#%:@.+\\ aAø[]", "%2f", "%41", "utm_id=1", "80"]), max_size=12))
def test_cleaning_is_stable_and_keeps_the_key(pieces):
    url = "http://example.com" + "".join(pieces)
    try:
        cleaned = clean_url(url)
    except RejectedError:
        assert url_key(url) == url
    else:
        assert clean_url(cleaned) == cleaned
        assert url_key(cleaned) == url_key(url)
