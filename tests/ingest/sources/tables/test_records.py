import csv
import json
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.model import Article
from ingest.errors import InputError, UsageError
from ingest.sources.read import read_records
from ingest.sources.tables.columns import Layout, named_columns
from ingest.sources.tables.values import cell_list, guarded, unguarded

ROW = {
    "ID": 7,
    "Headline": "Pier vote",
    "text": 'One, "two".\n\nThree.',
    "date": date(2026, 3, 2),
    "section": "Coast",
    "source": "Orrby Post",
    "author": "Quill, Mara",
    "keywords": "pier, storm",
    "views": 12,
}
ARTICLE = Article(
    "Pier vote",
    "",
    ROW["text"],
    "",
    id=7,
    published=datetime(2026, 3, 2, tzinfo=UTC),
    authors=("Quill, Mara",),
    section="Coast",
    tags=("pier", "storm"),
    categories=("Coast",),
    source="Orrby Post",
)


def write(path, rows):
    if path.suffix == ".parquet":
        pytest.importorskip("pyarrow.parquet").write_table(pytest.importorskip("pyarrow").Table.from_pylist(rows), path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="," if path.suffix == ".csv" else "\t")
            writer.writeheader()
            writer.writerows(rows)
    return path


def read(*paths, columns=(), **layout):
    notes = []
    records = read_records(paths, Layout(named_columns(columns), **layout), notes.append)
    items = [record.parsed().item for record in records]
    return [str(item) if isinstance(item, InputError) else item for item in items], notes


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.parquet", "a.jsonl", "a.txt", "nameless"])
def test_every_format_gives_the_same_article_and_names_the_rest_once(tmp_path, name):
    path = write(tmp_path / name, [ROW, ROW])
    articles, [note] = read(path, path)
    assert articles == [ARTICLE] * 4
    assert f"{name}: not used: views (" in note


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.jsonl"])
def test_columns_are_named_left_out_and_joined(tmp_path, name):
    path = write(tmp_path / name, [{"Part 1": "One.", "description": "Two.", "date": "week 9", "Ressort": "Coast"}])
    columns = ["text=part_1", "body=Description", "category=Ressort", "published="]
    [article], [note] = read(path, columns=columns)
    assert article == Article("", "", "One.\n\nTwo.", "", categories=("Coast",))
    assert "not used: date (" in note
    assert "--column body=NAME" in read(path)[0][0]
    assert "--column published=" in read(path, columns=columns[:-1])[0][0]
    assert '"Hedline", which is not among' in read(path, columns=[*columns, "title=Hedline"])[0][-1]


@pytest.mark.parametrize("pair", ["body", "colour=red"])
def test_a_wrong_field_is_refused(pair):
    with pytest.raises(UsageError, match="the fields are body, title"):
        named_columns([pair])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"ID": "7.0", "author": "NA", "lead": "\\N"}, {"authors": ()}),
        ({"ID": "007"}, {"id": "007"}),
        ({"author": "Mara Quill, Jon Teague"}, {"authors": ("Mara Quill", "Jon Teague")}),
        ({"category": "Crime, law &amp; justice|coast"}, {"categories": ("Crime, law & justice", "coast")}),
        ({"categories": "Law, Sea"}, {"categories": ("Law", "Sea", "Coast")}),
        ({"source": "https://www.orrby.example/pier"}, {"source": "orrby.example"}),
        ({"link": "https://orrby.example/a#top"}, {"url": "https://orrby.example/a", "source": ""}),
        ({"text": "['One.', \"It's two.\"]"}, {"body": "One.\n\nIt's two."}),
        ({"text": "['Tis the season] said [1]"}, {"body": "['Tis the season] said [1]"}),
        ({"Headline": "'=1' is no sum", "partial": "TRUE"}, {"title": "'=1' is no sum", "partial": True}),
        ({"date": "1772409600.0"}, {}),
    ],
)
def test_cells_as_programs_write_them(tmp_path, cells, expected):
    assert read(write(tmp_path / "a.csv", [ROW | cells]))[0] == [replace(ARTICLE, **expected)]


def test_objects_give_their_names(tmp_path):
    row = ROW | {"source": {"id": None, "name": "Orrby Post"}, "author": [{"name": "Quill, Mara"}]}
    assert read(write(tmp_path / "a.jsonl", [row]), write(tmp_path / "a.parquet", [row]))[0] == [ARTICLE] * 2


def test_the_order_of_day_and_month_is_not_guessed(tmp_path):
    path = write(tmp_path / "a.csv", [ROW | {"date": "02/03/2026 14:30"}])
    assert "a.csv:2: \"date\" is '02/03/2026 14:30'" in (error := read(path)[0][0]) and "--dates" in error
    assert read(path, dates="day-first")[0][0].published == datetime(2026, 3, 2, 14, 30, tzinfo=UTC)
    assert read(path, dates="month-first")[0][0].published == datetime(2026, 2, 3, 14, 30, tzinfo=UTC)


def test_another_encoding_must_be_named(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("tittel;tekst\nBlåbær;Søte\n".encode("cp1252"))
    assert "--encoding windows-1252" in read(path)[0][0]
    assert read(path, encoding="windows-1252")[0] == [Article("Blåbær", "", "Søte", "")]


def test_tables_that_hold_no_articles(tmp_path):
    (addresses := tmp_path / "a.csv").write_text("URL\nhttps://orrby.example/a\n")
    assert read(addresses)[0] == ["https://orrby.example/a"]
    addresses.write_text("url,label\nhttps://orrby.example/a,Coast\n")
    assert 'no "body"' in read(addresses)[0][0]
    write(tmp_path / "b.csv", [{"text": "One.", "id": 1}, {"text": "", "id": "Total"}])
    (article, total), [note] = read(tmp_path)
    assert article.body == "One." and "no text" in total and note.startswith(f"passed over {addresses}")


@pytest.mark.parametrize(
    "cell",
    ['["a b", "c"]', "['a b', 'c']", "['a b'\n 'c']", "('a b', 'c')", '{"a b",c}', "[a b, c]", "a b; c;", "a b|c"],
)
def test_lists_in_cells(cell):
    assert cell_list(cell) == ["a b", "c"]


@settings(derandomize=True)
@given(st.lists(st.text("a'\"\\,; []\n")), st.sampled_from([repr, json.dumps]))
def test_any_printed_list_is_read(items, printed):
    assert cell_list(printed(items)) == items


@settings(derandomize=True)
@given(st.text(" \t\n=+-@a'"))
def test_the_guard_against_formulas_can_be_undone(text):
    assert unguarded(guarded(text)) == text
