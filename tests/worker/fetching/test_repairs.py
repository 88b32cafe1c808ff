"""What the first release stored is redone, and what it spoilt is fetched again."""

from dataclasses import asdict

import pytest
from alembic import command
from alembic.config import Config

from ingest.article.fingerprint import fingerprint
from ingest.article.model import Article
from ingest.feeds.entry import Entry
from ingest.web.urls import host_of, url_key
from schema.articles.records import content_of
from schema.database import as_json, run, transact
from schema.migrate import FOLDER, drop_if_unused, migrate
from schema.worklist import requeue
from tests.publisher import story

WALL = {"title": "We'll be back soon", "lead": "", "body": "Sorry for the inconvenience. Please try again later."}


def insert(db, table, **columns):
    names = ", ".join(columns)
    query = f"""INSERT INTO {table} ({names}) OVERRIDING SYSTEM VALUE
        SELECT {names} FROM json_populate_record(NULL::{table}, :row)"""
    run(db, query, row=as_json(columns))


def address(db, n, url, article_id, **columns):
    entry = asdict(Entry(url, columns.pop("title", story(n)["title"])))
    del entry["guid"]
    row = {"id": n, "key": url_key(url), "url": url, "host": host_of(url), "article_id": article_id, "entry": entry}
    insert(
        db, "urls", **row | {"state": "stored", "feed_id": 1, "next_attempt_at": None, "finished_at": "now"} | columns
    )


def article(db, n, url, text, duplicate_of=None):
    text = {name: text[name] for name in ("title", "lead", "body")}
    stored = Article(**text, language="en")
    marks = fingerprint(stored)
    row = {"id": n, "url_id": n, "key": url_key(url), "url": url, "page_url": url, "language": "en", **text}
    row |= {"authors": [], "tags": [], "categories": [], "partial": False, "first_seen_at": "now"}
    row |= {"bands": marks.bands if marks else [], "sketch": marks.sketch if marks else b"", "tally": b""}
    row["digest"] = content_of(stored)["digest"]
    insert(db, "articles", **row, duplicate_of=duplicate_of, extractor_version="ranked-1-0/split3", provisional=False)


@pytest.fixture
def first_release(engine):
    with engine.begin() as db:
        drop_if_unused(db)
        run(db, "CREATE SCHEMA newsrake_data")
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(FOLDER))
        command.upgrade(config, "0001")
        run(db, "ALTER TABLE articles ALTER id RESTART 100; ALTER TABLE urls ALTER id RESTART 100")
    return engine


def test_spoilt_articles_are_fetched_again_and_sound_ones_only_redone(first_release, worker, site):
    urls = site.stories(range(9))
    with first_release.begin() as db:
        # Three addresses were sent to one wall, and two others served it themselves, one with no title in its feed.
        article(db, 1, site.url("/maintenance.html"), WALL)
        for n in (1, 2, 3):
            address(db, n, urls[n], 1)
        for n, title in [(4, story(4)["title"]), (5, "")]:
            article(db, n, urls[n], WALL)
            address(db, n, urls[n], n, title=title)
        address(db, 6, urls[6], None, state="failed", reason="http_403")
        # Two releases with the same small print were taken for one story.
        leads = ["The finance chief has resigned after nine years.", "Nobody was hurt when fire broke out in a shed."]
        for n, lead in zip((7, 8), leads, strict=True):
            article(
                db, n, urls[n], story(0, 24) | {"title": lead[:-1], "lead": lead}, duplicate_of=7 if n == 8 else None
            )
            address(db, n, urls[n], n, title=lead[:-1])
    migrate(first_release)
    first_release.dispose()
    worker.work()
    while transact(first_release, requeue.redo_unasked):
        worker.work()

    assert sorted(hit.path for hit in site.hits_of("/news/")) == [f"/news/{n}" for n in range(1, 7)]
    assert worker.column("SELECT url FROM articles ORDER BY url") == urls[1:]
    assert set(worker.titles()) > {story(n)["title"] for n in range(1, 7)}
    assert worker.count("articles WHERE duplicate_of IS NOT NULL OR features_version = 1") == 0
    assert worker.column("SELECT DISTINCT cause FROM changes WHERE article_id > 6 AND kind = 'updated'") == ["redo"]
