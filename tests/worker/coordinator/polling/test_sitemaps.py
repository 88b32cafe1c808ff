from zlib import crc32

import pytest
from aiohttp import web

from schema.worklist import listing
from tests.publisher import answer


def put(site, path, kind, urls, statuses=None, host=0):
    """Serve a sitemap, or an index of them, with an ETag."""
    outer = {"url": "urlset", "sitemap": "sitemapindex"}[kind]
    text = f"<{outer}>" + "".join(f"<{kind}><loc>{url}</loc></{kind}>" for url in urls) + f"</{outer}>"
    etag = f'"{crc32(text.encode())}"'

    async def handler(request):
        status = 304 if request.headers.get("If-None-Match") == etag else 200
        if statuses is not None:
            statuses.append(status)
        return web.Response(status=status, text=text, headers={"ETag": etag})

    return site.put(path, handler, host)


def test_unchanged_sitemaps_cost_a_conditional_request_and_changed_ones_are_listed_in_batches(polls, site, monkeypatch):
    batches, statuses = [], []

    def enlist(db, sightings, feed_id, real=listing.enlist):
        batches.append(len(sightings))
        return real(db, sightings, feed_id)

    monkeypatch.setattr(listing, "enlist", enlist)
    archive = [site.url(f"/old/{n}") for n in range(1100)]
    parts = [put(site, "/a.xml", "url", archive, statuses), put(site, "/b.xml", "url", archive[:1], statuses)]
    polls.once(put(site, "/index.xml", "sitemap", parts, statuses))
    polls.once()
    assert (statuses, batches) == ([200] * 3 + [304] * 3, [1000, 100, 1])
    polls.once(full_poll_seconds=0)
    assert (statuses[6:], len(batches)) == ([200] * 3, 3)

    put(site, "/a.xml", "url", [*archive, site.url("/new")])
    polls.once()
    assert polls.column("SELECT url FROM urls WHERE fresh AND url !~ '/old/0$'") == [site.url("/new")]


@pytest.mark.parametrize(
    ("name", "numbers"), [("/wp-sitemap-posts-post-{}.xml", range(1, 41)), ("/map.php?page={}", range(40, 0, -1))]
)
def test_new_posts_are_found_in_an_index_without_times(polls, site, name, numbers):
    parts = [put(site, name.format(n), "url", [site.url(f"/post/{n}")]) for n in numbers]
    others = [put(site, f"/wp-sitemap-{kind}-1.xml", "url", []) for kind in ("posts-page", "users")]
    polls.once(put(site, "/wp-sitemap.xml", "sitemap", parts + others))
    assert site.url("/post/40") in polls.urls()
    put(site, name.format(40), "url", [site.url("/post/40"), site.url("/post/new")])
    polls.once()
    assert site.url("/post/new") in polls.urls()
    assert not site.hits_of("/wp-sitemap-users")


def test_a_bad_sitemap_costs_no_other_and_the_feed_fails_only_with_all(polls, site):
    good, bad = put(site, "/good.xml", "url", [site.url("/pier")]), site.put("/bad.xml", answer(500))
    polls.once(index := put(site, "/index.xml", "sitemap", [bad, good]))
    assert polls.urls() == [site.url("/pier")]
    assert (polls.feed(index).failures, polls.feed(index).last_error) == (0, f"partly_read: {bad}: http_500: HTTP 500")
    put(site, "/good.xml", "sitemap", [bad])
    polls.once()
    assert polls.feed(index).failures == 1


def nest(site, name, depth):
    """Return an index with so many indexes, itself included, above one sitemap."""
    url = put(site, f"/{name}-0.xml", "url", [site.url(f"/{name}")])
    for level in range(1, depth + 1):
        url = put(site, f"/{name}-{level}.xml", "sitemap", [url])
    return url


def test_indexes_are_followed_three_deep(polls, site):
    parts = [nest(site, name, depth) for depth, name in enumerate("abcd")]
    polls.once(index := put(site, "/index.xml", "sitemap", parts))
    assert sorted(polls.urls()) == [site.url(f"/{name}") for name in "abc"]
    assert "/d-1.xml: not_a_feed: indexes are followed 3 deep" in polls.feed(index).last_error

    put(site, "/c-0.xml", "url", [site.url("/new")])
    put(site, "/index.xml", "sitemap", parts[:3])
    polls.once()
    assert site.url("/new") in polls.urls()
    assert (polls.feed(index).last_error, polls.column("SELECT url FROM sitemaps WHERE url ~ '/d-'")) == (None, [])


def test_indexes_that_list_each_other_are_each_read_once(polls, site):
    inner = [site.url("/index.xml"), site.url("/inner.xml"), nest(site, "a", 0)]
    polls.once(index := put(site, "/index.xml", "sitemap", [put(site, "/inner.xml", "sitemap", inner)]))
    assert [hit.path for hit in site.hits] == ["/index.xml", "/inner.xml", "/a-0.xml"]
    assert (polls.urls(), polls.feed(index).last_error) == ([site.url("/a")], None)


def test_many_inner_indexes_cost_bounded_requests_and_rows_and_each_has_its_newest_read(polls, site):
    def section(name):
        newest = put(site, f"/{name}-600.xml", "url", [site.url(f"/{name}")])
        return put(site, f"/{name}.xml", "sitemap", [*(site.url(f"/{name}-{n}.xml") for n in range(600)), newest])

    polls.once(put(site, "/index.xml", "sitemap", [section(name) for name in "ab"]))
    assert sorted(polls.urls()) == [site.url("/a"), site.url("/b")]
    assert len(site.hits) == 1 + 2 + 15
    assert polls.column("SELECT count(*) FROM sitemaps WHERE depth = 2") == [1000]


def test_a_sitemap_that_is_back_unchanged_is_no_longer_blamed(polls, site):
    parts = [put(site, f"/{name}.xml", "url", [site.url(f"/{name}")]) for name in "ab"]
    polls.once(index := put(site, "/index.xml", "sitemap", parts))
    site.put("/a.xml", answer(500))
    polls.once()
    put(site, "/a.xml", "url", [site.url("/a")])
    polls.once()
    assert polls.feed(index).last_error is None


def test_a_poll_that_a_pause_stopped_goes_on_with_the_sitemaps_that_are_left(polls, site):
    parts = [put(site, "/a.xml", "url", [site.url("/a")]), put(site, "/b.xml", "url", [site.url("/b")], host=1)]
    polls.execute(f"INSERT INTO hosts (host, paused_until) VALUES ('{site.hosts[1]}', now() + interval '10 min')")
    polls.once(index := put(site, "/index.xml", "sitemap", parts))
    assert polls.feed(index).failures == 0
    polls.execute("UPDATE hosts SET paused_until = now()")
    polls.once()
    assert [hit.path for hit in site.hits] == ["/index.xml", "/a.xml", "/b.xml"]
    assert len(polls.urls()) == 2


def test_a_login_reaches_the_sitemaps_of_its_origin_and_is_not_stored_with_their_links(polls, site):
    parts = [put(site, "/a.xml", "url", ["/a"]), put(site, "/b.xml", "url", [], host=1)]
    polls.once(put(site, "/index.xml", "sitemap", parts).replace("://", "://desk:hunter2@"))
    assert ["Authorization" in hit.headers for hit in site.hits] == [True, True, False]
    assert polls.urls() == [site.url("/a")]
