"""Every count on every page is the number of rows that its link opens."""

import random

from tests.service.consumers.dashboard.reader import crawl, figure_in, read, texts
from tests.service.consumers.dashboard.stock import address, feed
from tests.stock import label, store
from worker.coordinator.grouping import group_all

SETBACKS = [("failed", "timeout"), ("retrying", "timeout"), ("retrying", None), ("skipped", "gone"), ("failed", "gone")]
SETBACKS += [("skipped", "removed"), ("stored", "feed_text"), ("stored", None)]


def test_every_count_is_what_its_link_opens(dashboard, db, engine):
    chance = random.Random(1)
    for number in range(50):
        store(db, f"subject {number % 17}x", "filmen", language=chance.choice(["nb", "nn"]), days_ago=1.5 + number / 2)
    for language, stories in [("nb", 6), ("nn", 4), ("sv", 3)]:
        for number in range(stories):
            source = [None, "a.example", "b.example", "The C & D"][number % 4]
            first = store(db, "stormflo", "filmen", language=language, source=source, days_ago=chance.uniform(0, 0.9))
        store(db, "stormflo", "filmen", language=language, source="wire.example", duplicate_of=first)
        store(db, "stormflo", language=language, published_at=None)
        store(db, "stormflo", language=language, days_ago=-3)
        store(db, "stormflo", language=language, days_ago=40)
    label(db, first, "topic", "weather")
    group_all(engine)
    feeds = [feed(db, "Fine"), feed(db, "Down", failures=2, last_error="timeout"), feed(db, "Off", paused=True), None]
    for _ in range(130):
        host, days_ago = chance.choice(["a.example", "b.example"]), chance.choice([0.01, 0.5, 0.99, 1.01, 5, 20, 400])
        address(db, *chance.choice(SETBACKS), chance.choice(feeds), days_ago, host)
    checked = crawl(dashboard, most_of_a_shape=2)
    assert checked.keys() >= {"/", "/events", "/events/N", "/rising", "/search", "/articles/N", "/feeds", "/failures"}


def test_the_overviews_tile_and_chart_agree_on_the_last_day(dashboard, db):
    for hours in (0.1, 23.6, 23.8, 23.95, 24.05, 24.3):
        store(db, "flood", days_ago=hours / 24)
    page = read(dashboard, "/")
    assert figure_in(page.xpath("//*[@class='tiles']//b")[1]) == 4
    assert texts(page, "//*[@class='legend']/*[@class='stored']") == ["4 stored"]
