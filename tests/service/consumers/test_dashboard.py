"""The web process, over HTTP and in a real browser."""

import json
import re
import shutil
import socket
from http.client import HTTPConnection

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from ingest.errors import NewsrakeError
from tests.conftest import administer
from tests.harness import eventually
from tests.stock import insert, label, store
from worker.web.highlight import pieces
from worker.web.probes import MAX_LABELS, labelled
from worker.web.server import bind

PAGES = ["/", "/?span=month", "/rising", "/search", "/search?q=flood+barriers", "/feeds", "/failures", "/stoplist"]
MARKUP = '<img src=x id="planted">"\'&' + "long" * 30
SECRET = "https://user:hunter2@paper.example/rss?token=hunter2"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def get(base, path, method="GET", **headers):
    connection = HTTPConnection(base.removeprefix("http://"), timeout=60)
    connection.request(method, path, headers=headers)
    answer = connection.getresponse()
    answer.text = answer.read().decode()
    connection.close()
    return answer


def samples(text):
    return {(s.name, *s.labels.values()): s.value for f in text_string_to_metric_families(text) for s in f.samples}


@pytest.fixture
def awkward(db):
    """Markup and passwords wherever a publisher or a user can put them. Returns the pages that show them."""
    texts = dict.fromkeys(["title", "lead", "source"], MARKUP) | {"categories": [MARKUP], "authors": [MARKUP]}
    ids = [store(db, "flood barrier", MARKUP, url=url, **texts) for url in ("javascript:alert(1)", SECRET)]
    label(db, ids[0], MARKUP, MARKUP)
    db.execute("SET search_path = newsrake_data")
    db.execute(
        "INSERT INTO feeds (url, added_as, host, title, failures, last_error) VALUES (%s, '', '', %s, 1, %s)",
        [SECRET, MARKUP, f"{MARKUP} at {SECRET}"],
    )
    db.execute(
        """INSERT INTO urls (key, url, host, state, reason, detail, finished_at)
        VALUES ('a', %s, 'paper.example', 'failed', %s, %s, now())""",
        [SECRET, MARKUP, f"{MARKUP} at {SECRET}"],
    )
    db.execute("INSERT INTO corpora (language, version) VALUES ('en', 2)")
    for version, word in enumerate(["dropped", MARKUP], 1):
        words = [{"word": "the", "origin": "standard"}, {"word": word, "origin": "corpus", "odds_ratio": 1.5}]
        fixed = {"language": "en", "created_at": "now", "cause": "corpus", "articles": 2, "had_statistics": False}
        insert(db, "stoplists", version=version, words=words, learnt=[], pins={}, **fixed)
    return [*PAGES, *(f"/articles/{n}" for n in ids)]


def test_every_page_answers_on_an_empty_database(dashboard):
    for path in PAGES:
        answer = get(dashboard, path)
        assert answer.status == 200, path
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]


def test_text_stays_text_and_passwords_stay_hidden(dashboard, awkward):
    for path in awkward:
        html = get(dashboard, path).text
        tree = lxml.html.fromstring(html)
        assert MARKUP in tree.text_content(), path
        assert not tree.xpath("//*[@id='planted']") and "hunter2" not in html
        assert all(re.match("/(?!/)|https?://", link) for link in tree.xpath("//@href"))
    stoplist = lxml.html.fromstring(get(dashboard, "/stoplist").text)
    assert stoplist.xpath("//li[1]//*[@class='chip added' or @class='chip removed']/bdi/text()") == [MARKUP, "dropped"]
    assert samples(get(dashboard, "/metrics").text)["newsrake_setbacks", MARKUP] == 1


def test_odd_requests(dashboard):
    statuses = {"/articles/1": 404, "/articles/" + "9" * 30: 404, "/search?page=0": 400, "/?span=x": 400}
    statuses |= {"/search?q=" + "a" * 201: 400, "/search?q=%00%ff'%25": 200, "/stoplist?language=%00&page=9": 200}
    statuses |= {"/search?q=%22": 200, "/rising?language=xx": 200, "/static/none.css": 404}
    assert {path: get(dashboard, path).status for path in statuses} == statuses
    assert get(dashboard, "/", "POST").status == 405
    hosts = {"localhost:1": 200, "[::1]:8080": 200, "other.example": 421, "localhost.other.example": 421, "a:b": 421}
    assert {host: get(dashboard, "/feeds", Host=host).status for host in hosts} == hosts


def test_search_pages_through_all_articles_and_offers_longer_phrases(dashboard, db):
    ids = [store(db, "flood barrier") for _ in range(30)]
    db.execute("INSERT INTO newsrake_data.corpora (language) VALUES ('en')")
    first = lxml.html.fromstring(get(dashboard, "/search?q=Flood+Barriers").text)
    second = lxml.html.fromstring(get(dashboard, first.xpath("//a[@rel='next']/@href")[0]).text)
    links = [link for page in (first, second) for link in page.xpath("//a[@class='headline']/@href")]
    assert links == [f"/articles/{n}" for n in reversed(ids)]
    assert ">flood barrier</a>" in get(dashboard, "/search?q=floods").text


def test_the_probes_answer_through_an_outage(dashboard, db, servers):
    assert "not running" in json.loads(get(dashboard, "/healthz").text)["problems"][0]
    name = db.info.dbname
    administer(servers, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    administer(servers, f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'")
    for path in ("/healthz", "/"):
        answer = get(dashboard, path)
        assert answer.status == 503 and "PostgreSQL is unavailable" in answer.text
    assert samples(get(dashboard, "/metrics").text) == {("newsrake_database_up",): 0, ("newsrake_healthy",): 0}
    administer(servers, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert samples(get(dashboard, "/metrics").text)["newsrake_database_up",] == 1


def test_labels_are_bounded():
    family = labelled("n", "", "reason", {f"http_{n}": 1 for n in range(500)})
    assert len(family.samples) == MAX_LABELS + 1 and sum(sample.value for sample in family.samples) == 500


def test_a_taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(NewsrakeError, match="already in use"):
        bind(*taken.getsockname())


def test_an_article_shows_tags_kinds_and_labels(dashboard, db):
    label(db, store(db, "sea walls", "Mara Quill"), "topic", "coast", "sport")
    page = lxml.html.fromstring(get(dashboard, "/articles/1").text)
    assert [cell.text_content().strip() for cell in page.xpath("//*[@class='keyphrases']//td[2]")] == [
        "sea wall",
        "Mara Quill name",
    ]
    assert [cell.text_content() for cell in page.xpath("//*[@class='labels']//td[1]")] == ["coast chosen", "sport"]


def keyphrase(rank, tag):
    return {"rank": rank, "key": tag, "tag": tag, "phrase": tag, "section": "title"}


def test_highlighting_follows_the_subject_and_not_the_stem():
    cut = pieces("Hospitals praise the hospitality of a hospital.", "body", "en", [keyphrase(1, "hospital")])
    assert [piece.text for piece in cut if piece.rank] == ["Hospitals", "hospital"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Sea", "walls", "wall", " ", " ", ". ", "\n\n", "😀"])).map("".join))
def test_highlighting_keeps_the_text(text):
    keyphrases = [keyphrase(1, "sea wall"), keyphrase(2, "wall")]
    cut = pieces(text, "body", "en", keyphrases)
    assert "".join(piece.text for piece in cut) == text
    assert all(re.fullmatch("(Sea +)?walls?", piece.text) for piece in cut if piece.rank)


@pytest.fixture
def tab():
    """A page in Chromium. It must log no error and load nothing from another machine."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        page, logged, loaded = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page(), [], []
        page.on("console", lambda message: logged.append(message.text))
        page.on("request", lambda request: loaded.append(request.url))
        yield page
    assert not logged and all(url.startswith("http://127.0.0.1:") for url in loaded)


def test_no_page_is_wider_than_the_screen(dashboard, awkward, tab):
    for path in awkward:
        tab.goto(dashboard + path)
        for width in (360, 1280):
            tab.set_viewport_size({"width": width, "height": 800})
            assert tab.evaluate("document.documentElement.scrollWidth") <= width, path


def test_the_demo_in_a_browser(embedded, tab):
    demo = embedded.start("demo", "--listen", 0)
    base = eventually(lambda: re.search(r"event=dashboard url=(\S+)/", demo.log.read_text()))[1]
    eventually(lambda: get(base, "/healthz").status == 200)
    tab.goto(base)
    assert "Healthy" in tab.inner_text("main") and tab.locator(".tiles b").first.inner_text() == "14"
    assert tab.locator("svg.spark").first.is_visible()
    tab.get_by_role("searchbox").fill("Flood barriers")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="approves flood barrier").click()
    tab.wait_for_url("**/articles/*")
    for section in ("h1", ".lead", ".body"):
        assert "flood barrier" in tab.locator(f"article {section} mark").all_inner_texts()
