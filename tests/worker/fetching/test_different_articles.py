"""Different articles are not taken for one, whatever they share."""

from datetime import UTC, datetime, timedelta

from ingest.feeds.entry import Entry
from schema.worklist import requeue
from tests.publisher import answer, page, story

MONDAY = datetime(2026, 3, 2, 8, tzinfo=UTC)
RELEASES = {
    "Finance chief resigns": "The finance chief has resigned after nine years, and the board is seeking her successor.",
    "Order for two ferries": "A contract for two electric ferries was signed today, with delivery planned for spring.",
    "Fire in the paint shop": "Nobody was hurt when fire broke out in the paint shop, which stays closed this week.",
    "Subsidiary is bankrupt": "The welding subsidiary has filed for bankruptcy, and forty workers lose their jobs.",
}


def html_of(article):
    return "".join(f"<p>{paragraph}</p>" for paragraph in article["body"].split("\n\n"))


def test_releases_with_the_same_small_print_are_originals_and_a_reprint_is_a_copy(worker, site):
    releases = [story(0, 24) | {"title": title, "lead": lead} for title, lead in RELEASES.items()]
    worker.list(*(site.put(f"/press/{n}", page(release)) for n, release in enumerate(releases)))
    worker.work()
    worker.list(site.put("/reprint", page(releases[2] | {"title": "Yard ablaze"}), host=1))
    worker.work()
    assert worker.count("articles WHERE duplicate_of IS NULL") == 4
    copied = "SELECT o.title FROM articles a JOIN articles o ON o.id = a.duplicate_of"
    assert worker.column(copied) == ["Fire in the paint shop"]


def test_a_column_with_one_title_and_one_canonical_link_is_an_article_a_text(worker, site):
    urls = []
    for path in ("/letters.php?id=", "/meninger/brev-til-redaksjonen?utgave="):
        head = f'<link rel="canonical" href="{site.url(path.partition("?")[0])}">'
        for n in range(len(urls), len(urls) + 4):
            letter = story(n, sentences=14 if n % 2 else 2) | {"title": "Letters"}
            urls.append(site.put(f"{path}{100 + n}", page(letter, head)))
    worker.list(*(Entry(url, "Letters") for url in urls))
    worker.work()
    assert len(set(worker.column("SELECT body FROM articles WHERE duplicate_of IS NULL"))) == 8
    assert len(set(worker.column("SELECT article_id FROM urls"))) == 8


def posts(site, numbers):
    return [
        Entry(site.url(f"/live#post-{n}"), story(n)["title"], content=html_of(story(n, 4)), guid=f"post-{n}")
        for n in numbers
    ]


def test_posts_on_one_page_are_an_article_each_however_they_arrive(worker, site):
    for numbers in ([1, 2, 3, 4], [1, 2, 3, 4], [5], [4, 5]):
        worker.list(*posts(site, numbers))
        worker.work()
    assert worker.titles() == sorted(story(n)["title"] for n in range(1, 6))
    assert worker.column("SELECT url FROM articles ORDER BY 1") == [entry.url for entry in posts(site, range(1, 6))]
    assert worker.column("SELECT DISTINCT partial FROM articles") == [False]
    list(requeue.requeue(worker.engine, requeue.Selection([]), "keyphrases", False))
    worker.work()
    assert worker.changes() == ["created by publisher"] * 5


def test_posts_that_come_one_by_one_are_too(worker, site):
    site.put("/live", page(story(2, 4) | {"title": "Live: all posts", "lead": story(1)["lead"]}))
    for numbers in ([1], [2], [1, 2, 3]):
        worker.list(*posts(site, numbers))
        worker.work()
    assert worker.titles() == sorted(story(n)["title"] for n in range(1, 4))
    assert worker.count("articles WHERE duplicate_of IS NOT NULL") == 0


def test_an_address_with_a_new_entry_and_text_each_day_is_an_article_a_day(worker, site):
    issues = [story(n) | {"title": "Morning briefing"} for n in range(3)]
    for day, issue in enumerate(issues):
        worker.list(Entry(site.url("/briefing"), issue["title"], MONDAY + timedelta(day), guid=f"day-{day}"))
        if day == 2:
            worker.work()  # A cache still has yesterday's.
        site.put("/briefing", page(issue))
        worker.later(301)
    assert worker.column("SELECT body FROM articles ORDER BY id") == [issue["body"] for issue in issues]
    assert worker.column("SELECT published_at FROM articles ORDER BY id") == [MONDAY + timedelta(n) for n in range(3)]
    assert worker.changes() == ["created by publisher"] * 3
    assert list(requeue.requeue(worker.engine, requeue.Selection([]), "parse", False)) == [(3, 3)]
    worker.work()
    assert worker.column("SELECT body FROM articles ORDER BY id") == [issue["body"] for issue in issues]


def test_a_new_id_for_the_same_story_is_only_a_revision(worker, site):
    url = site.put("/pier", page(story(0)))
    worker.list(Entry(url, story(0)["title"], MONDAY, guid="first"))
    worker.work()
    site.put("/pier", page(story(0) | {"title": "Pier stays shut"}))
    worker.list(Entry(url, "Pier stays shut", MONDAY + timedelta(hours=1), guid="second"))
    worker.work()
    assert worker.titles() == ["Pier stays shut"]


def test_requeue_reaches_an_address_that_only_leads_to_anothers_article(worker, site):
    (first,) = site.stories([0])
    second = site.put("/news/1", answer(301, Location=first))
    for url in (first, second):
        worker.list(url)
        worker.work()
    site.stories([1])
    assert list(requeue.requeue(worker.engine, requeue.Selection([]), "fetch", False)) == [(2, 2)]
    worker.work()
    assert worker.titles() == sorted(story(n)["title"] for n in range(2))
