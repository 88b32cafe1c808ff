"""The public views: their columns, their comments, the reference page, and that readers cannot write."""

import re

import psycopg
import pytest

from tests.harness import ROOT
from tests.stock import label, store

CONTRACT = {
    "articles": "id url source language title lead body published_at first_seen_at categories partial duplicate_of "
    "extractor_version stoplist_version features_version",
    "keyphrases": "article_id rank phrase key score rake_score section offsets tag kind",
    "terms": "article_id rank term weight",
    "urls": "url state reason attempts next_attempt_at article_id",
    "feeds": "id url title state last_success_at last_new_at last_error next_poll_at",
    "stopwords": "language version word origin document_frequency odds_ratio",
    "corpus": "language articles",
    "changes": "cursor article_id kind cause",
}
COLUMNS = """SELECT relname, obj_description(c.oid), attname, replace(format_type(atttypid, NULL),
        'timestamp with time zone', 'timestamptz'), col_description(c.oid, attnum)
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE relnamespace = 'newsrake'::regnamespace
    ORDER BY c.oid, attnum"""
FUNCTIONS = "SELECT proname, obj_description(oid) FROM pg_proc WHERE pronamespace = 'newsrake'::regnamespace"
WRITES = [
    "DELETE FROM articles",
    "UPDATE keyphrases SET phrase = 'x'",
    "DELETE FROM newsrake_data.articles",
    "WITH gone AS (DELETE FROM keyphrases RETURNING 1) SELECT count(*) FROM gone",
    "DROP VIEW terms CASCADE",
    "CREATE TABLE mine (n int)",
    "SELECT setval('newsrake_data.articles_id_seq', 99)",
    "SELECT newsrake_data.release_copies(1)",
]


def test_the_reader_finds_every_column_of_the_contract(db):
    db.execute("SET ROLE newsrake_reader")
    for view, columns in CONTRACT.items():
        found = db.execute(f"SELECT * FROM {view}").description
        assert set(columns.split()) <= {column.name for column in found}


def test_everything_has_a_comment_and_the_reference_agrees(db):
    page = (ROOT / "docs/sql.md").read_text()
    sections = dict(re.findall(r"^### (\w+)\n(.*?)(?=^##|\Z)", page, re.M | re.S))
    expected = {}
    for view, about, column, kind, meaning in db.execute(COLUMNS):
        assert about and meaning, f"{view}.{column}"
        assert about in sections[view]
        expected.setdefault(view, []).append(f"| `{column}` | {kind} | {meaning} |")
    for name, about in db.execute(FUNCTIONS):
        assert about in " ".join(sections.pop(name).split())
    assert {view: re.findall(r"^\| `.*", text, re.M) for view, text in sections.items()} == expected


def test_the_reader_role_cannot_write_or_see_the_tables(db):
    db.execute("SET ROLE newsrake_reader")
    for statement in [*WRITES, "SELECT url FROM newsrake_data.feeds"]:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            db.execute(statement)


@pytest.mark.parametrize(
    "statement", [WRITES[3], "COMMIT; RESET ROLE; BEGIN READ WRITE; DELETE FROM keyphrases; COMMIT"]
)
def test_sql_cannot_write(db, newsrake, statement):
    store(db, "flood barrier")
    newsrake("sql", statement, status=1)
    assert newsrake.count("keyphrases") == 1


def test_features_are_one_row_an_article(db):
    first = store(db, "Flood barriers", "sea wall", categories=["local"])
    label(db, first, "topic", "weather", "coast", "sport", chosen=2)
    label(db, first, "desk", "local", chosen=0)
    store(db)
    assert db.execute("SELECT keyphrase_tags, kinds, labels FROM article_features ORDER BY id").fetchall() == [
        (["flood barrier", "sea wall"], ["concept", "concept"], {"topic": ["weather", "coast"], "desk": []}),
        ([], [], {}),
    ]
    rows = db.execute("SELECT categories, keyphrases, keys, terms FROM article_features ORDER BY id").fetchall()
    terms = {"flood barrier": 1, "sea wall": 0.5}
    assert rows == [(["local"], ["Flood barriers", "sea wall"], list(terms), terms), ([], [], [], {})]


def test_an_article_that_is_not_redone_has_stand_ins(db):
    store(db, "Sea walls", "Bank of Orrby", "Ålesund", redone=False)
    found = db.execute("SELECT keyphrase_tags, kinds, features_version FROM article_features").fetchall()
    assert found == [(["Sea walls", "Bank of Orrby", "Ålesund"], ["concept", "name", "name"], 1)]
