"""The pages about the news."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote
from urllib.request import urlopen

import feedparser
from lxml import etree

from tests.service.consumers.dashboard.reader import main_text, read, texts
from tests.stock import label, store
from worker.coordinator.grouping import group_all

HEADLINES = "//*[@id='rows']//a[@class='headline']"
RISING = "//table[@class='rising']/tbody/tr"


def rows_of_rising(page):
    return [(texts(row, ".//a")[0], texts(row, ".//small")[0], texts(row, ".//a")[-1]) for row in page.xpath(RISING)]


def test_the_overview_opens_with_todays_events_and_an_event_says_who_wrote_what(dashboard, db, engine):
    for number in range(4):
        store(db, "cup final", "penalty", title="Cup final", source="sport.example", days_ago=0.1 + number / 100)
    for source, hours in [("late.example", 1), ("first.example", 9), ("second.example", 6)]:
        flood = store(db, "flood barrier", "surge", title=f"Flood by {source}", source=source, days_ago=hours / 24)
    for number in range(5):
        store(db, "election", "ballot", title="Old", source=f"{number}.example", days_ago=9)
        store(db, "archive", "dust", title="Undated", source=f"{number}.example", published_at=None)
    group_all(engine)
    first_section = read(dashboard, "/").xpath("//section")[0]
    assert texts(first_section, ".//h2") == ["Today's events"]
    assert texts(first_section, ".//li//a[contains(@class, 'count')]") == [
        *["3 sources", "3 articles"],
        *["1 source", "4 articles"],
    ]
    assert texts(first_section, ".//bdi")[0] == "first.example, second.example, late.example"
    path = first_section.xpath(".//a[@class='headline']/@href")[0]
    event = read(dashboard, path)
    assert texts(event, HEADLINES) == [f"Flood by {name}.example" for name in ("first", "second", "late")]
    assert texts(event, "//*[@id='sources']/tr/td[2]") == ["first", "3 h later", "8 h later"]
    assert path in read(dashboard, f"/articles/{flood}").xpath("//*[@id='event']//@href")


def test_an_old_archive_has_no_news_today_and_points_to_its_last_day(dashboard, db, engine):
    store(db, "election", title="Old", days_ago=400)
    group_all(engine)
    page = read(dashboard, "/")
    assert not page.xpath("//*[contains(@class, 'events')]")
    assert texts(read(dashboard, page.xpath("//a[@class='date']/@href")[0]), HEADLINES) == ["Old"]


def test_rising_keeps_languages_apart_and_leaves_out_words_that_are_no_storys_subject(dashboard, db):
    for language, stories in [("nb", 5), ("nn", 4)]:
        for day in range(2, 22):
            store(db, "kommune", "bil" if day % 7 == 0 else "sport", language=language, days_ago=day)
        for number in range(stories):
            subjects = [f"emne {letter}{number}" for letter in "abcd"]
            store(db, "film", *subjects, "tall", "kommune", language=language)
    store(db, "bil", language="nb")
    store(db, "bil", language="nb")
    page = read(dashboard, "/rising")
    assert rows_of_rising(page) == [("film", "nb", "5"), ("film", "nn", "4")]
    assert "too little history" not in main_text(page)
    assert rows_of_rising(read(dashboard, "/rising?language=no")) == rows_of_rising(page)
    assert rows_of_rising(read(dashboard, "/rising?language=NN")) == [("film", "nn", "4")]


def test_with_no_history_the_commonest_subjects_are_not_called_rising(dashboard, db):
    for _ in range(3):
        store(db, "flood barrier")
    for path in ("/", "/rising"):
        page = read(dashboard, path)
        assert rows_of_rising(page) == [("flood barrier", "en", "3")]
        assert "Most covered" in main_text(page) and "too little history in en" in main_text(page)
    assert "Rising in the last" not in main_text(read(dashboard, "/"))


def test_an_undated_import_is_no_days_news(dashboard, db, engine):
    for _ in range(3):
        article = store(db, "flood barrier", published_at=None)
    group_all(engine)
    for path in ("/", "/rising", "/rising?period=week", "/events", "/search?period=day"):
        assert "flood barrier" not in main_text(read(dashboard, path)), path
    for path in ("/search?q=flood", f"/articles/{article}"):
        page = read(dashboard, path)
        assert "undated" in main_text(page) and not page.xpath("//time | //*[@class='chart']")


def test_search_narrows_by_each_filter(dashboard, db):
    store(db, "flood", title="a", source="one.example")
    store(db, "flood", title="b", source="two.example", days_ago=3)
    store(db, "flood", title="c", source="two.example", days_ago=20, language="nb")
    label(db, store(db, "floods", title="d", days_ago=50), "topic", "weather", "sport")
    store(db, "cup final", title="e")
    day = (datetime.now(UTC) - timedelta(days=3)).date()
    expected = {"": "abcd", "language=nb": "c", "source=two.example": "bc", "period=week": "ab", "label=weather": "d"}
    expected |= {"label=sport": "", f"since={day}&to={day}": "b", f"until={day}": "cd"}
    expected |= {"since=4d": "ab", "period=month&source=two.example&language=en": "b"}
    for filters, titles in expected.items():
        page = read(dashboard, f"/search?q=flood&order=newest&{filters}")
        assert "".join(texts(page, HEADLINES)) == titles, filters
        assert texts(page, "//*[@id='total']")[0].startswith(f"{len(titles)} article")
        again = "&".join(f"{name}={quote(value)}" for name, value in page.forms[1].form_values())
        assert "".join(texts(read(dashboard, f"/search?{again}"), HEADLINES)) == titles, again


def test_search_pages_through_all_and_shares_the_same_tags_on_each_page(dashboard, db):
    ids = [store(db, "flood barrier", "sea wall" if n < 5 else "storm surge", days_ago=1 - n / 99) for n in range(30)]
    first = read(dashboard, "/search?q=Flood+Barriers")
    above, below = first.xpath("//a[@rel='next']/@href")
    second = read(dashboard, above)
    assert above == below and first.xpath("//*[@id='rows']/preceding-sibling::nav")
    links = [link for page in (first, second) for link in page.xpath(f"{HEADLINES}/@href")]
    assert links == [f"/articles/{n}" for n in reversed(ids)]
    shared = [texts(page, "//*[@id='shared']/a") for page in (first, second)]
    assert shared[0] == shared[1] and shared[0][-2:] == ["storm surge", "sea wall"]


def test_suggestions_match_any_word_of_a_tag(dashboard, db):
    store(db, "Elon Musk", title="Rocket")
    (suggestion,) = read(dashboard, "/search?q=mus").xpath("//*[contains(@class, 'suggestions')]/a")
    assert suggestion.text == "Elon Musk"
    assert texts(read(dashboard, suggestion.get("href")), HEADLINES) == ["Rocket"]


def test_a_search_is_followed_as_atom_whatever_the_text_holds(dashboard, db):
    title = 'Flood <b>&amp; "sea" ]]> 😀'
    store(db, "flood", title="Older", url="https://user:hunter2@paper.example/a", days_ago=2)
    store(db, "flood", title=f"{title}\x01\x0c\uffff", lead="a < b\x1b", source="A & B", url="https://a.example/?a&b")
    store(db, "flood", title="", published_at=None, url="javascript:alert(1)")
    store(db, "flood", language="nb")
    store(db, "cup final")
    (path,) = read(dashboard, "/search?q=floods&language=en&page=2").xpath("//main//a[contains(@href, '.atom')]/@href")
    with urlopen(dashboard + path) as answer:
        body = answer.read()
    assert etree.fromstring(body) is not None and b"hunter2" not in body
    feed = feedparser.parse(dashboard + path)
    assert not feed.bozo and feed.version == "atom10" and feed.feed.title == "newsrake: floods, en"
    assert [entry.title for entry in feed.entries] == [title, "Older", "Untitled"]
    newest = feed.entries[0]
    assert (newest.summary, newest.author, newest.link) == ("a < b", "A & B", "https://a.example/?a&b")
    assert [entry.link for entry in feed.entries[1:]] == [f"{dashboard}/articles/1", f"{dashboard}/articles/3"]
    assert len({entry.id for entry in feed.entries}) == 3 and all(entry.updated_parsed for entry in feed.entries)
    assert newest.id in [entry.id for entry in feedparser.parse(f"{dashboard}/search.atom?q=sea").entries]


def test_an_article_shows_tags_kinds_labels_and_a_legend(dashboard, db):
    label(db, store(db, "sea walls", "Mara Quill"), "topic", "coast", "sport")
    page = read(dashboard, "/articles/1")
    assert texts(page, "//*[@class='keyphrases']//td[2]") == ["sea wall", "Mara Quill name"]
    assert texts(page, "//*[@class='labels']//td[1]") == ["coast chosen", "sport"]
    assert texts(page, "//*[contains(@class, 'highlights')]/span") == ["the five best keyphrases", "other keyphrases"]
