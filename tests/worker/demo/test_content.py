from collections import Counter
from datetime import UTC, datetime, timedelta

from ingest.article.split import split
from ingest.feeds.parse import parse_feed
from ingest.web.page import Page
from worker.demo.content import PAPERS, pages

BASE = "http://127.0.0.1:8000"
NOW = datetime(2026, 7, 14, 12, tzinfo=UTC)


def test_each_entry_leads_to_its_article():
    site = {BASE + path: Page(body, BASE + path, kind) for path, (kind, body) in pages(BASE, NOW).items()}
    languages = Counter()
    for paper in PAPERS:
        for entry in parse_feed(site[f"{BASE}/{paper}/feed.xml"]).entries:
            article = split(site[entry.url])
            assert (article.title, article.lead, article.published) == (entry.title, entry.summary, entry.published)
            assert len(article.body.split("\n\n")) >= 2 and not article.partial
            assert NOW - timedelta(days=28) < article.published < NOW
            languages[article.language] += 1
    assert languages == {"en": 31, "nb": 14, "nn": 2}
