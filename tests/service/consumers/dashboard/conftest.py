import shutil

import pytest

from tests.service.consumers.dashboard.stock import address, feed
from tests.stock import insert, label, store
from worker.coordinator.grouping import group_all

MARKUP = '<img src=x id="planted">"\'&' + "long" * 30
SECRET = "https://user:hunter2@paper.example/rss?token=hunter2"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def awkward(db, engine):
    """Markup and passwords wherever a publisher or a user can put them. Returns the pages that show them."""
    texts = dict.fromkeys(["title", "lead", "source"], MARKUP) | {"categories": [MARKUP], "authors": [MARKUP]}
    ids = [store(db, "flood barrier", MARKUP, url=url, **texts) for url in ("javascript:alert(1)", SECRET)]
    label(db, ids[0], MARKUP, MARKUP)
    group_all(engine)
    error = f"{MARKUP} at {SECRET}"
    feed_id = feed(db, MARKUP, url=SECRET, failures=1, last_error=error)
    url_id = address(db, "failed", MARKUP, feed_id, url=SECRET, detail=error)
    db.execute("INSERT INTO newsrake_data.corpora (language, version) VALUES ('en', 2)")
    for version, word in enumerate(["dropped", MARKUP], 1):
        words = [{"word": "the", "origin": "standard"}, {"word": word, "origin": "corpus", "odds_ratio": 1.5}]
        fixed = {"language": "en", "created_at": "now", "cause": "corpus", "articles": 2, "had_statistics": False}
        insert(db, "stoplists", version=version, words=words, learnt=[], pins={}, **fixed)
    return [
        *["/", "/?span=month", "/events", "/events/1", "/rising", "/search", "/search?q=flood+barriers", "/feeds"],
        *["/failures", f"/failures?feed={feed_id}", f"/addresses/{url_id}", "/search?q=paper.example/a", "/stoplist"],
        *(f"/articles/{n}" for n in ids),
    ]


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
