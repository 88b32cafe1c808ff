"""A home and a backup of release 1.0.0 open whole, and its cookbook still works."""

import json
import re
import subprocess

import pytest
from alembic import command
from alembic.config import Config

from schema.database import as_json, connect, run, value
from schema.migrate import FOLDER, grant_reader
from tests.harness import ROOT, Newsrake, eventually
from tests.publisher import answer, page, story

RELEASE = "f004fa5"
# Enough for the corpus to have statistics.
STORIES = 60
FLOOD = story(0) | {"title": "Council approves flood barrier", "lead": "The flood barrier will guard the harbour."}

# What users could read, in the columns that the release had.
VIEWS = {
    "articles": "id, url, source, language, title, lead, body, published_at, first_seen_at, categories, stored_at",
    "keyphrases": "article_id, rank, phrase, score, rake_score, section, offsets",
    "terms": "article_id, rank, term, weight",
    "article_features": "id, keyphrases, terms",
    "article_feeds": "article_id, feed_id",
    "urls": "url, state, reason, article_id",
    "feeds": "id, url, title, state",
    "stopwords": "language, version, word, origin",
    "corpus": "language, articles, stoplist_version",
    "changes": "cursor, article_id, kind, changed_at",
}


def contents(newsrake):
    return {view: newsrake.sql(f"SELECT {names} FROM {view} ORDER BY {names}") for view, names in VIEWS.items()}


def made_by_release(code, newsrake, feed):
    """Return the release's cookbook, and leave its home with the server running and its backup beside it."""
    newsrake.python_path = [code]
    service = newsrake.start("run", feed, workers=1)
    eventually(lambda: newsrake.count("newsrake_data.processes") == 2)
    newsrake.python_path = [ROOT]
    assert "an older newsrake is running" in newsrake("status", status=1).stderr
    newsrake.python_path = [code]
    newsrake("run", "--once", workers=0)
    service.terminate()
    service.wait(60)
    newsrake("db", "url")
    newsrake("db", "backup", "old.dump")
    newsrake.python_path = [ROOT]
    return (code / "docs" / "cookbook.md").read_text("utf-8")


def made_without_history(newsrake, feed):
    """The same, from revision 0001 as it stands in the tree, filled with what today's code stores."""
    newsrake("run", "--once", feed)
    newsrake("db", "url")
    tables = {name: name for name in ("feeds", "urls", "articles", "keyphrases")} | {"terms": "newsrake.terms"}
    engine = connect(newsrake.database_url, "report")
    with engine.begin() as db:
        stored = {name: value(db, f"SELECT json_agg(t) FROM {source} t") for name, source in tables.items()}
        run(db, "DROP SCHEMA newsrake, newsrake_data CASCADE; CREATE SCHEMA newsrake_data")
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(FOLDER))
        command.upgrade(config, "0001")
        grant_reader(db)
        run(db, "SET LOCAL search_path = newsrake_data")
        for name, rows in stored.items():
            source = f"json_populate_recordset(NULL::{name}, :rows)"
            run(db, f"INSERT INTO {name} OVERRIDING SYSTEM VALUE SELECT * FROM {source}", rows=as_json(rows))
        for name in ("feeds", "urls", "articles"):
            run(db, f"SELECT setval('{name}_id_seq', max(id)) FROM {name}")
    engine.dispose()
    dump = [newsrake.servers.postgres.program("pg_dump"), "-Fc", "-n", "newsrake*", newsrake.database_url]
    subprocess.run([*dump, "-f", newsrake.folder / "old.dump"], check=True)
    return (ROOT / "docs" / "cookbook.md").read_text("utf-8")


@pytest.fixture
def release(tmp_path):
    """The folder of the release's code, or None in a checkout that has no history."""
    (code := tmp_path / "release").mkdir()
    script = f"git -C '{ROOT}' archive {RELEASE} ingest schema worker docs/cookbook.md | tar -x"
    subprocess.run(script, shell=True, cwd=code, capture_output=True)
    return code if (code / "worker").exists() else None


def test_a_home_and_a_backup_of_the_first_release_open_whole(embedded, release, site, tmp_path):
    links = [site.put("/flood", page(FLOOD)), *site.stories(range(1, STORIES)), site.put("/refused", answer(403))]
    feed = site.feed(*[(link, f"<category>{story(n)['category']}</category>") for n, link in enumerate(links)])
    cookbook = made_by_release(release, embedded, feed) if release else made_without_history(embedded, feed)
    before = contents(embedded)
    assert len(before["articles"]) == STORIES
    embedded.servers.postgres.stop()

    with Newsrake(tmp_path, forks=True, home=tmp_path / "restored") as restored:
        restored("db", "restore", "old.dump")
        for upgraded in (embedded, restored):
            upgraded("db", "url")
            assert contents(upgraded) == before
            assert upgraded.column("SELECT score > 1 FROM search('approved barriers guarding')") == [True]
    assert embedded.column("SHOW dynamic_shared_memory_type") == ["mmap"]

    recipes = dict(re.findall(r"^## ([^\n]+)\n.*?```sql\n(.*?)```", cookbook, re.M | re.S))
    assert len(recipes) >= 8
    finding = [
        "Articles for a phrase in any inflection",
        "An article's keyphrases",
        "Related articles",
        "A training set",
    ]

    def run_cookbook():
        answers = {name: embedded.json("sql", query) for name, query in recipes.items()}
        assert [name for name in finding if not answers[name]] == [], json.dumps(answers)

    run_cookbook()

    # The service redoes the old articles, fetches none of them again, and retries the refused one.
    site.hits.clear()
    site.put("/refused", page(story(STORIES)))
    embedded("run", "--once")
    assert [hit.path for hit in site.hits if hit.path not in {"/feed.xml", "/robots.txt"}] == ["/refused"]
    assert contents(embedded)["changes"][: len(before["changes"])] == before["changes"]
    assert embedded.column("SELECT articles FROM corpus") == [STORIES + 1]
    assert embedded.count("keyphrases WHERE tag IS NULL") == embedded.count("articles WHERE event_id IS NULL") == 0
    run_cookbook()
