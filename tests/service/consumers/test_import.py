"""Importing tables again, corrected, and from an export."""

import pytest

from ingest.article.model import Article
from ingest.sources.read import read_records
from ingest.sources.revisions import short_hash
from ingest.sources.tables.columns import Layout
from schema.articles.records import content_of
from schema.reports.export import Selection
from tests.ingest.sources.tables.test_records import write
from tests.publisher import story
from tests.stock import store
from worker.files import import_batch
from worker.files.exporting import export
from worker.files.importing import import_files
from worker.settings import Settings

COMPARED = """SELECT url, external_id, source, language, title, lead, body, published_at, updated_at, first_seen_at,
    authors, section, tags, categories, partial, duplicate_of IS NULL FROM articles ORDER BY first_seen_at, url"""


@pytest.fixture
def settings(tmp_path, database_url):
    return Settings(tmp_path / "home", database_url=database_url, workers=2)


@pytest.fixture
def load(settings, tmp_path):
    """Import rows or a file, and return how many were stored and how many known."""

    def load(rows, name="a.csv"):
        path = write(tmp_path / name, rows) if isinstance(rows, list) else rows
        summary = import_files(settings, read_records([path], Layout(), print), print)
        assert not summary["failed"]
        return summary["stored"], summary["known"]

    return load


def row(number, **more):
    return {"headline": story(number)["title"], "text": story(number)["body"]} | more


def column(db, query):
    return [value for (value,) in db.execute(query)]


def test_the_command_reads_a_table(newsrake):
    write(newsrake.folder / "a.csv", [row(1, Ressort="Coast", source="Orrby Post", date="02/03/2026", views=3)])
    done = newsrake("import", "a.csv", "--column", "section=Ressort", "--dates", "day-first")
    assert done.stderr.count("not used: views") == 1
    [stored] = newsrake.sql("SELECT source, categories, published_at::date::text AS day FROM articles")
    assert stored == {"source": "Orrby Post", "categories": ["Coast"], "day": "2026-03-02"}


def test_an_edit_revises_and_another_archive_stays_apart(load, db):
    first = [row(n, id=n) for n in range(40)]
    assert load([*first, row(0, id=0, headline="Edited in a later batch")]) == (41, 0)
    edited = [row(1, id=1, headline="Edited"), row(2, id=2, headline="Edited too"), row(103, id=3)]
    assert load(edited) == (3, 0)
    assert column(db, "SELECT count(*) FROM articles WHERE duplicate_of IS NULL") == [41]
    assert column(db, "SELECT external_id FROM articles WHERE title = 'Edited'") == ["1"]
    db.execute("DELETE FROM articles WHERE title = 'Edited too'")
    assert load([first[1], *edited], "a.parquet") == (0, 4)


def test_a_corrected_import_without_ids_revises_but_copies_stay_copies(load, db):
    rows = [row(1, label="a"), row(1, label="b"), row(2, label="a")]
    assert (load(rows), load(rows)) == ((3, 0), (0, 3))
    corrected = [each | {"date": "2026-03-02", "id": n, "url": f"https://a.example/{n}"} for n, each in enumerate(rows)]
    assert (load(corrected), load(corrected)) == ((3, 0), (0, 3))
    found = db.execute("SELECT external_id, url, source, published_at IS NULL FROM articles ORDER BY 1").fetchall()
    assert found == [(str(n), f"https://a.example/{n}", "a.example", False) for n in range(3)]


@pytest.mark.parametrize("stage", ["text_of", "places_of"])
def test_a_record_that_raises_is_alone_blamed(settings, tmp_path, db, monkeypatch, stage):
    def harmful(given, *rest):
        if "Harmful" in repr(given):
            raise RecursionError("too deep")
        return work(given, *rest)

    work, fates = getattr(import_batch, stage), []
    monkeypatch.setattr(import_batch, stage, harmful)
    path = write(tmp_path / "a.jsonl", [row(1), row(2, headline="Harmful"), row(3)])
    import_files(settings, read_records([path], Layout(), print), fates.append)
    assert [fate.message for fate in fates if fate.message] == [f"{path}:2: cannot be read (RecursionError: too deep)"]
    assert column(db, "SELECT count(*) FROM articles") == [2]


def test_stories_that_share_an_address_are_all_kept(load, db):
    rows = [row(n, url="https://a.example/briefing") for n in range(3)]
    assert (load(rows), load(rows[::-1])) == ((3, 0), (0, 3))
    assert column(db, "SELECT source FROM articles") == ["a.example"] * 3


def test_what_the_first_release_imported_is_not_doubled(load, db):
    """It read only `body` and `id` of these rows, and made their addresses from what it read."""
    rows = [row(1, id=1), row(2), row(3, link="https://a.example/3"), row(4, date="2026-03-02")]
    for number, each in enumerate(rows, 1):
        each["body"] = each.pop("text")
        content = content_of(Article("", "", each["body"], "en", id=each.get("id")))
        url = "urn:newsrake:" + short_hash(f"{each.get('id')}\n{content['digest']}".encode())
        article_id = store(db, redone=False, url=url, key=url, page_url=url, url_id=-number, **content)
        query = """INSERT INTO newsrake_data.urls (id, key, url, host, state, stage, article_id, imported)
            OVERRIDING SYSTEM VALUE VALUES (%s, %s, %s, '', 'stored', 'parse', %s, %s)"""
        db.execute(query, [-number, url, url, article_id, content["digest"]])
    db.execute("DELETE FROM articles WHERE id = %s", [article_id])
    assert (load(rows, "a.jsonl"), load(rows, "a.jsonl")) == ((3, 1), (0, 4))
    assert column(db, "SELECT title FROM articles ORDER BY id") == [each["headline"] for each in rows[:3]]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_an_export_reads_back_as_the_same_articles(load, db, settings, tmp_path, name):
    dated = {"date": "2026-03-02T08:00:00.5+01:00", "updated": "2026-03-03", "partial": True}
    awkward = {"headline": "=1+1", "lead": "'- he said", "source": "@post", "tags": ["a; b", "NA"], "id": "007"}
    rows = [
        row(1, **dated, **awkward),
        row(1, id="-2", headline="NA", language="nn", section="+47", authors=["Quill, Mara"]),
        {"text": "['Write &amp;amp;amp;lt; for it']"},
        {"text": ""},
        *(row(n, url="https://a.example/briefing") for n in (3, 4)),
    ]
    load(rows, "a.jsonl")
    db.execute("UPDATE articles SET first_seen_at = first_seen_at - interval '1 day' * (9 - id)")
    before, changes = db.execute(COMPARED).fetchall(), column(db, "SELECT count(*) FROM changes")
    export(settings, tmp_path / name, Selection(), [], with_text=True)
    assert load(tmp_path / name) == (0, len(rows))
    assert column(db, "SELECT count(*) FROM changes") == changes
    db.execute("DELETE FROM articles; DELETE FROM newsrake_data.urls")
    assert load(tmp_path / name) == (len(rows), 0)
    assert db.execute(COMPARED).fetchall() == before
