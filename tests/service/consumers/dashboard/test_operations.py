"""The pages that tell an operator what is wrong, and what to do."""

import shlex
from urllib.parse import quote

from tests.service.consumers.dashboard.reader import main_text, read, texts
from tests.service.consumers.dashboard.stock import address, feed
from tests.stock import insert, store

COMMANDS = "//code[@class='command']"


def looked_up(dashboard, typed):
    return read(dashboard, f"/search?q={quote(typed)}")


def test_a_pasted_address_shows_its_state_and_cause_whatever_its_age(dashboard, db):
    path = "news/" + "long-" * 150
    address(db, "skipped", "consent_page", feed(db, "The Paper"), days_ago=900, path=path, detail="only choices")
    for typed in (f"https://paper.example/{path}", f" <HTTP://www.paper.example/{path}/?utm_source=x#top> "):
        text = main_text(looked_up(dashboard, typed))
        assert "skipped" in text and "choice of cookies" in text and "only choices" in text and "The Paper" in text
    address(db, "stored", None, path="pier", article_id=store(db, "pier", title="New pier"))
    assert texts(looked_up(dashboard, "paper.example/pier"), "//a[@class='headline']") == ["New pier"]


def test_an_address_that_was_never_listed_shows_the_sites_feeds(dashboard, db):
    feed(db, "The Paper", url="https://paper.example/rss")
    text = main_text(looked_up(dashboard, "https://www.paper.example/story"))
    assert "No feed or import has listed it" in text and "The Paper" in text
    assert "one of your feeds" in main_text(looked_up(dashboard, "http://paper.example/rss/"))
    assert "No feed is on that site" in main_text(looked_up(dashboard, "https://other.example/story"))
    for words in ("Amazon.com", "9/11", "1.5/2", "AC/DC", "U.S./China"):
        assert "0 articles" in main_text(looked_up(dashboard, words))


def test_a_troubled_feed_says_why_and_links_to_its_failures_which_name_it(dashboard, db):
    feed(db, "Moved", failures=3, last_error="gone: HTTP 404")
    walled = feed(db, "Walled", suspect=True)
    for _ in range(10):
        address(db, "failed", "http_403", walled, days_ago=60)
    address(db, "failed", "timeout", feed(db, "Fine"))
    moved, barren, _ = read(dashboard, "/feeds").xpath("//*[@id='rows']/tr")
    assert "no such feed. Look on the site for the feed's present address" in texts(moved, ".")[0]
    assert "refuses newsrake's requests. Ask the publisher" in texts(barren, ".")[0]
    of_moved, of_barren = (read(dashboard, row.xpath(".//a[.='Its failures']/@href")[0]) for row in (moved, barren))
    assert "gone: HTTP 404" in main_text(of_moved)
    assert texts(of_barren, "//*[@id='rows']//a[@class='feed']") == ["Walled"] * 10


def test_the_overview_does_not_say_that_nothing_failed_while_something_does(dashboard, db):
    store(db, "flood")
    assert "No page has failed" in main_text(read(dashboard, "/"))
    standing_in = address(db, "stored", "feed_text", detail="http_403: HTTP 403")
    assert "No page has failed" not in main_text(read(dashboard, "/"))
    db.execute("DELETE FROM newsrake_data.urls WHERE id = %s", [standing_in])
    for host in ("a.example", "b.example"):
        feed(db, host, host, failures=1, last_error="connection: refused")
    for path in ("/", "/failures"):
        text = main_text(read(dashboard, path))
        assert "2 feeds cannot be read" in text and "No page has failed" not in text


def test_the_command_on_a_page_of_failures_requeues_what_it_lists(dashboard, db, newsrake):
    feed_id = feed(db, "The Paper")
    for state, reason in [("failed", "timeout"), ("failed", "timeout"), ("skipped", "robots"), ("retrying", "timeout")]:
        address(db, state, reason, feed_id)
    address(db, "failed", "timeout", host="other.example")
    for filters, listed in {f"feed={feed_id}": 4, "state=failed&reason=timeout&host=paper.example": 2}.items():
        (command,) = texts(read(dashboard, f"/failures?{filters}"), COMMANDS)
        assert newsrake.json(*shlex.split(command)[1:], "--dry-run")[0]["requeued"] == listed


def test_the_stoplist_shows_its_words_with_their_reasons_and_that_a_rollback_stops_learning(dashboard, db):
    store(db, "flood")
    assert "The standard list is in use" in main_text(page := read(dashboard, "/stoplist"))
    assert " the, " in texts(page, "//*[@id='current']")[0]
    db.execute("INSERT INTO newsrake_data.corpora (language, version) VALUES ('en', 2)")
    db.execute("INSERT INTO newsrake_data.pins VALUES ('en', 'police', false)")
    likely = {"word": "likely", "origin": "corpus", "document_frequency": 40, "odds_ratio": 1.5, "burstiness": 1.1}
    for version in (1, 2):
        words = [{"word": "the", "origin": "standard"}, likely, {"word": "reuters", "origin": "pinned"}]
        fixed = {"language": "en", "created_at": "now", "cause": "corpus", "articles": 90, "had_statistics": False}
        insert(db, "stoplists", version=version, words=words, learnt=[], pins={}, **fixed)
    page = read(dashboard, "/stoplist")
    assert texts(page, "//*[@id='current']//td") == ["likely", "40", "1.50", "1.10"]
    assert texts(page, "//*[@id='current']//*[self::h2 or self::span]")[:4] == [
        *["Pinned in", "reuters"],
        *["Pinned out", "police"],
    ]
    assert "stopped learning" not in main_text(page)
    db.execute("UPDATE newsrake_data.corpora SET held = true")
    page = read(dashboard, "/stoplist")
    assert "A rollback has stopped learning" in main_text(page)
    assert "newsrake stoplist resume --language en" in texts(page, COMMANDS)
