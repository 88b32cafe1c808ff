import pytest

SITE = "https://example.com"


def address(news, url, declared, head=""):
    tags = f'<link rel="canonical" href="{declared}"><meta property="og:url" content="{declared}">'
    return news.split(head=tags + head, url=url).url


@pytest.mark.parametrize(
    ("url", "declared"),
    [
        (f"{SITE}/pier/amp", f"{SITE}/pier"),
        (f"{SITE}/amp/ferry", f"{SITE}/ferry"),
        (f"{SITE}/ferry.amp.html", f"{SITE}/ferry.html"),
        (f"{SITE}/ferry?outputType=amp", f"{SITE}/ferry"),
        ("http://amp.example.com/ferry", "https://www.example.com/ferry"),
        ("https://m.example.com/show?id=7", f"{SITE}/show?id=7"),
        (f"{SITE}/?p=41", f"{SITE}/2026/03/council-backs-new-boards"),
        (f"{SITE}/n/41/any-other-words", f"{SITE}/n/41/pier-vote"),
        (f"{SITE}/council-backs-new-boards/2", f"{SITE}/council-backs-new-boards"),
        (f"{SITE}/council-backs-new-boards?cb=9", f"{SITE}/council-backs-new-boards"),
        ("", f"{SITE}/pier"),
    ],
)
def test_a_plausible_canonical_address_is_believed(news, url, declared):
    assert address(news, url, declared) == declared


@pytest.mark.parametrize(
    ("url", "declared"),
    [
        (f"{SITE}/pier", f"{SITE}/"),
        (f"{SITE}/ferry", f"{SITE}/index.html"),
        (f"{SITE}/ferry", f"{SITE}/news"),
        (f"{SITE}/coast/pier", f"{SITE}/coast/"),
        (f"{SITE}/life-and-style/pier", f"{SITE}/life-and-style"),
        (f"{SITE}/2026/03/pier", f"{SITE}/2026/03"),
        (f"{SITE}/ferry", f"{SITE}/tag/piers-and-harbours"),
        (f"{SITE}/show?id=7", f"{SITE}/show"),
        (f"{SITE}/show?id=7&cat=2", f"{SITE}/show?cat=2"),
        (f"{SITE}/show-news-item.php?id=7", f"{SITE}/show-news-item.php"),
        (f"{SITE}/show?page=7", f"{SITE}/show"),
        (f"{SITE}/pier", "https://example.org/pier"),
        (f"{SITE}/pier", "https://example.com.example.org/pier"),
        (f"{SITE}/pier", "https://example.com@example.org/pier"),
        (f"{SITE}/pier", "https://example.com:8443/pier"),
        ("https://ann.example.com/pier", "https://bob.example.com/pier"),
        ("https://amp.co.uk/pier", "https://m.co.uk/pier"),
        (f"{SITE}/pier", "javascript:void(0)"),
        (f"{SITE}/pier", "http://[bad"),
        ("", f"{SITE}/"),
        ("", "/pier"),
    ],
)
def test_any_other_is_ignored(news, url, declared):
    assert address(news, url, declared) == url


def test_a_relative_canonical_address_is_resolved(news):
    assert address(news, f"{SITE}/pier/amp", "/pier?utm_source=amp") == f"{SITE}/pier"


def test_the_pages_own_section_is_not_its_address(news):
    section = '<meta property="article:section" content="Life and Style">'
    assert address(news, f"{SITE}/pier", f"{SITE}/life-and-style", section) == f"{SITE}/pier"
