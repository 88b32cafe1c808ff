"""`newsrake export`."""

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import NewsrakeError
from schema.database import connect
from schema.reports.export import BATCH, Selection, snapshot
from tests.stock import label, store
from worker.files.export_formats import csv_cell, replacing


def exported(newsrake, *options):
    newsrake("export", "out.jsonl", *options)
    return [json.loads(line) for line in (newsrake.folder / "out.jsonl").read_bytes().splitlines()]


def test_the_three_formats_hold_the_same(newsrake, db):
    parquet = pytest.importorskip("pyarrow.parquet")
    store(db, "Flood barriers", "blåbær", title='=1+1, "quoted"', lead="Two\nlines", categories=["=local"])
    label(db, 1, "topic", "coast")
    store(db, published_at=None, stoplist_version=None)
    first, second = rows = exported(newsrake)
    scores = {"score": 1, "rake_score": 4, "section": "body", "offsets": [[0, 14]]}
    scores |= {"tag": "flood barrier", "kind": "concept"}
    assert first["labels"] == [{"classifier": "topic", "rank": 1, "label": "coast", "score": 0.5, "chosen": True}]
    assert first["keyphrases"][0] == {"phrase": "Flood barriers", "key": "flood barrier", **scores}
    assert first["terms"][0] == {"term": "flood barrier", "weight": 1}
    assert (first["extractor_version"], first["stoplist_version"], first["features_version"]) == ("test-1", 3, 2)
    assert (second["keyphrases"], second["terms"], second["published_at"]) == ([], [], None)

    assert "up to change 2" in newsrake("export", "out.PARQUET").stderr
    table = parquet.read_table(newsrake.folder / "out.PARQUET")
    assert table.schema.metadata[b"newsrake_cursor"] == b"2"
    times = ["published_at", "first_seen_at"]
    assert table.drop_columns(times).to_pylist() == [{k: v for k, v in row.items() if k not in times} for row in rows]

    newsrake("export", "out.csv")
    with (newsrake.folder / "out.csv").open(encoding="utf-8", newline="") as file:
        row, _ = csv.DictReader(file)
    assert (row["title"], row["lead"], row["published_at"]) == (
        "'" + first["title"],
        "Two\nlines",
        first["published_at"],
    )
    assert all(json.loads(row[name]) == first[name] for name in ("keyphrases", "terms", "labels", "categories"))


def test_filters(newsrake, db):
    old, norwegian, new = store(db, days_ago=10), store(db, language="nb", days_ago=3), store(db)
    copy = store(db, duplicate_of=new)
    feed = "https://user:secret@paper.example/rss"
    db.execute("INSERT INTO newsrake_data.feeds (url, added_as, host) VALUES (%s, '', '')", [feed])
    listed = "INSERT INTO newsrake_data.urls (key, url, host, article_id, feed_ids) VALUES ('', '', '', %s, '{7,1}')"
    db.execute(listed, [old])

    def ids(*options):
        return [row["id"] for row in exported(newsrake, *options)]

    assert ids("--since", "5d", "--until", "1d") == [norwegian]
    assert ids("--language", "NO", "--language", "de") == [norwegian]
    assert ids("--feed", feed, "--feed", 1) == [old]
    rows = exported(newsrake, "--no-copies", "--no-text")
    assert len(rows) == 3 and all(row["id"] != copy and "body" not in row for row in rows)


def test_rows_come_from_one_moment(db, database_url):
    with db.transaction():
        ids = [store(db, "flood barrier") for _ in range(2 * BATCH + 1)]
    engine = connect(database_url, "reader")
    with snapshot(engine, Selection()) as taken:
        rows = next(taken.batches)
        db.execute("DELETE FROM articles")
        store(db)
        rows += [row for batch in taken.batches for row in batch]
    engine.dispose()
    assert [row["id"] for row in rows if row["keyphrases"] and row["terms"]] == ids
    assert taken.count == taken.cursor == len(ids)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["out.xlsx"], 2, "must end in"),
        (["out.csv", "--until", "soon"], 2, "--until must be"),
        (["out.csv", "--since", "1d", "--until", "2d"], 2, "is not before"),
        (["out.csv", "--feed", "9"], 1, "no feed 9"),
        (["missing/out.csv"], 1, "cannot write missing/out.csv"),
    ],
)
def test_a_mistake_gets_one_line_and_costs_no_file(newsrake, arguments, status, message):
    (earlier := newsrake.folder / "out.csv").write_text("earlier")
    (line,) = newsrake("export", *arguments, status=status).stderr.splitlines()
    assert message in line
    assert list(newsrake.folder.iterdir()) == [earlier] and earlier.read_text() == "earlier"


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    (path := tmp_path / "out.csv").write_text("earlier")
    path.chmod(0o600)
    with pytest.raises(NewsrakeError, match="No space"), replacing(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"
    with replacing(path) as file:
        file.write(b"whole")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("whole", 0o600)


@settings(derandomize=True)
@given(st.text(" \t\r\n=+-@a1'"))
def test_no_cell_starts_a_formula(text):
    cell = csv_cell(text)
    assert cell in (text, "'" + text)
    assert not cell.startswith(("\t", "\r")) and not cell.lstrip().startswith(tuple("=+-@"))
