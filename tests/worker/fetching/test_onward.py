"""Stories that take more than one request."""

import pytest

from ingest.article.onward import MAX_PAGES
from ingest.feeds.entry import Entry
from schema.worklist import requeue
from tests.publisher import answer, page, story


def in_pages(site, paths, link='<link rel="next" href="{}">'):
    """Serve one story in pages, and return the paragraphs of its body."""
    parts = [story(0) | {"body": story(n + 10)["body"]} for n in range(len(paths))]
    for part, path, following in zip(parts, paths, [*paths[1:], None], strict=True):
        site.put(path, page(part).replace("</article>", (link.format(following) if following else "") + "</article>"))
    return "\n\n".join(part["body"] for part in parts)


def stored(worker):
    return list(
        zip(*(worker.column(f"SELECT {name} FROM articles ORDER BY url") for name in ("body", "partial")), strict=True)
    )


@pytest.mark.parametrize(
    ("paths", "link"),
    [
        (["/pier", "/pier?page=2", "/pier?page=3"], '<link rel="next" href="{}">'),
        (
            ["/2026/kai.html", "/2026/kai-seite-2.html"],
            "<nav><a href='{}' class=more rel='next nofollow'>Weiter</a></nav>",
        ),
        (["/sak/41/1", "/sak/41/2/", "/sak/41/3/"], "<a rel=next href={}>Neste side</a>"),
    ],
)
def test_a_story_in_pages_is_stored_whole_and_stays_so_when_redone(worker, site, paths, link):
    body = in_pages(site, paths, link)
    worker.list(Entry(site.url(paths[0]), story(0)["title"]))
    worker.work()
    list(requeue.requeue(worker.engine, requeue.Selection([]), "parse", False))
    worker.work()
    assert stored(worker) == [(body, False)]


def test_a_story_is_partial_past_the_limit_of_pages_or_of_robots(worker, site):
    in_pages(site, ["/long", *(f"/long/{n}" for n in range(2, MAX_PAGES + 3))])
    in_pages(site, ["/short", "/short/2"])
    site.put("/robots.txt", "User-agent: *\nDisallow: /short/")
    worker.list(site.url("/long"), site.url("/short"))
    worker.work()
    assert [partial for _, partial in stored(worker)] == [True, True]
    assert (len(site.hits_of("/long")), len(site.hits_of("/short"))) == (MAX_PAGES, 1)


def test_a_page_that_is_missing_for_a_while_is_added_later(worker, site):
    in_pages(site, ["/pier", "/pier/2"])
    site.put("/pier/2", answer(503))
    worker.list(Entry(site.url("/pier"), story(0)["title"]))
    worker.work()
    assert [partial for _, partial in stored(worker)] == [True]
    body = in_pages(site, ["/pier", "/pier/2"])
    worker.later(31)
    assert stored(worker) == [(body, False)]


@pytest.mark.parametrize(("first", "second"), [("/news/1", "/news/2"), ("/2026/pier-vote/", "/2026/ferry-strike/")])
def test_a_blogs_next_post_is_not_a_next_page(worker, site, first, second):
    site.put(second, page(story(2)))
    worker.list(site.put(first, page(story(1), f'<link rel="next" href="{second}">')))
    worker.work()
    assert stored(worker) == [(story(1)["body"], False)]


@pytest.mark.parametrize(
    "signpost",
    [
        '<html><head><meta http-equiv="refresh" content="0;url={}"></head><body></body></html>',
        "<script>go()</script><noscript><META http-equiv=Refresh content=\"0;URL='{}'\"></noscript>",
        '<meta content="3; url={}" http-equiv="refresh"><h1>Omdirigerer</h1><p>Du blir nå sendt videre.</p>',
    ],
)
def test_a_meta_refresh_leads_to_the_story_under_its_own_address(worker, site, signpost):
    (url,) = site.stories([0], host=1)
    worker.list(site.put("/alert", signpost.format(url)))
    worker.work()
    assert worker.column("SELECT url FROM articles") == [url]


def test_a_meta_refresh_is_held_to_the_rules_of_a_redirect_and_a_story_is_not_left(worker, site):
    refresh = '<meta http-equiv="refresh" content="0;url={}">'.format
    site.put("/robots.txt", "User-agent: *\nDisallow: /", host=1)
    site.put("/b", refresh("/a"))
    fates = {
        site.put("/a", refresh("/b")): ("failed", "redirect_loop"),
        site.put("/barred", refresh(site.stories([1], host=1)[0])): ("skipped", "robots"),
        site.put("/private", refresh(site.stories([2], host=3)[0])): ("failed", "private_address"),
        site.put("/story", page(story(3), f"<noscript>{refresh('/a')}</noscript>")): ("stored", None),
    }
    worker.allow(site.hosts[:2])
    worker.list(*fates)
    worker.work()
    assert worker.states() == fates
    assert not site.hits_of("/news/")
