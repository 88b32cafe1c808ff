import csv
import gzip
import io
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import InputError
from ingest.sources.record import MAX_RECORD_BYTES
from ingest.sources.tables.delimited import Delimited
from ingest.sources.tables.parquet import Parquet
from ingest.sources.tables.read import read_table

ROWS = [{"article_id": "007", "label": "Blåbær, ripe"}, {"article_id": "8", "label": "Sport"}]
CSV = 'article_id,label\n007,"Blåbær, ripe"\n8,Sport\n'
SAVED = {
    "excel": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CSV.replace("\n", "\r").encode(),
    "Unicode text": "Article ID\tLabel\r\n007\tBlåbær, ripe\r\n8\tSport".encode("utf-16"),
    "semicolons": "sep=;\narticleId;LABEL \n007;Blåbær, ripe\n;\n8;Sport\n;\n".encode(),
    "titled": f"Labels, second round\nLabel,by hand\n\n{CSV}\n  \n".encode(),
    "spaced": 'article_id, label\n007, "Blåbær, ripe"\n8, Sport\n'.encode(),
    "trailing": 'article_id,label\n007,"Blåbær, ripe",\n8,Sport,\n'.encode(),
    "joined": 'article_id,label\n007,"Blåbær, ripe"\n\ufeffarticle_id,label\n8,Sport\n'.encode(),
    "gzipped": gzip.compress(CSV.encode()),
    "json": '{"Article ID": "007", "label": "Blåbær, ripe"}\n{"article_id": "8", "label": "Sport"}'.encode(),
}


def stream(data):
    return io.BufferedReader(io.BytesIO(data.encode() if isinstance(data, str) else data))


def cells(data):
    """Each row's cells, or its error's message."""
    rows = Delimited(stream(data), "a", ["id", "body"]).rows()
    return [str(row) if isinstance(row, InputError) else list(row.values()) for _, row in rows]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it(tmp_path, name):
    (tmp_path / "table").write_bytes(SAVED[name])
    assert [row for _, row in read_table(tmp_path / "table", ["article_id", "label"])] == ROWS


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"\n", "the file is empty"),
        (b"PK\x03\x04", "workbook"),
        (CSV.encode("cp1252"), "table:2: not UTF-8"),
        (b"article_id,label\n1,Food, drink\n", "table:2: the row has 3 cells and the header 2"),
    ],
)
def test_the_first_fault_is_raised(tmp_path, data, why):
    (tmp_path / "table").write_bytes(data)
    with pytest.raises(InputError, match=why):
        list(read_table(tmp_path / "table", ["article_id", "label"]))


@pytest.mark.parametrize(
    ("damaged", "why"),
    [
        ('2,"Never closed,x', "a quote is never closed"),
        ('2,"She said "no", and\n\nthen, at last, left.\nThe end.",x', "nothing is read up to line 6"),
        ("2,Fish, chips,", "4 cells and the header 3"),
        ("2,Cut", "2 cells"),
        ("2," + "x" * MAX_RECORD_BYTES + ",x", "larger than 16 MB"),
    ],
    ids=range(5),
)
def test_a_damaged_row_costs_only_itself(damaged, why):
    first, error, *rest = cells(f'id,body,tag\n1,One,x\n{damaged}\n3,Three,x\n4,"Four\nlines, too",x\n')
    assert [first, *rest] == [["1", "One", "x"], ["3", "Three", "x"], ["4", "Four\nlines, too", "x"]]
    assert error.startswith("a:3: ") and why in error


def test_a_file_that_ends_inside_a_text_gives_none_of_its_paragraphs():
    whole, error = cells('id,body\n1,One\n2,"Two.\nMore, and more\nAnd, cut sh')
    assert whole == ["1", "One"] and error.endswith("nothing is read up to line 5")


def test_tsv_may_have_quotes_that_are_only_text():
    rows = [["1", '"We won" says Quill', "x"], ["2", '"Never closed', "x"], ["3", 'A pipe of 5"', "x"]]
    assert cells("\n".join(map("\t".join, [["id", "body", "tag"], *rows]))) == rows


def test_one_column_may_hold_commas_and_no_column_hides_another():
    assert cells("body\nFish, chips; peas\n") == [["Fish, chips; peas"]]
    assert Delimited(stream(",body,Body"), "a", ["body"]).columns == ["column 1", "body", "Body 2"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.text('a,;"\n\r ').map("x{}".format), min_size=3, max_size=3)), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read(rows, delimiter):
    csv.writer(written := io.StringIO(), delimiter=delimiter).writerows([["id", "body", "tag"], *rows])
    assert cells(written.getvalue()) == rows


def test_parquet_has_plain_values_and_damage_costs_its_group(tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    times = pa.array([1_000_000_001] * 4, pa.timestamp("ns", "Europe/Oslo"))
    table = pa.table({"Label": [b"a", b"\xff", b"c", b"d"], "At": times})
    pq.write_table(table, path := tmp_path / "a.parquet", row_group_size=3, use_dictionary=False)
    assert next(read_table(path, [])) == (f"{path}: row 1", {"label": "a", "at": datetime(1970, 1, 1, 0, 0, 1)})  # noqa: DTZ001

    def labels(data):
        return [
            place if isinstance(row, InputError) else row["Label"] for place, row in Parquet(stream(data), "a").rows()
        ]

    data = path.read_bytes()
    assert labels(data) == ["a", "a: row 2", "c", "d"]
    assert labels(data[:4] + b"\xff" * 8 + data[12:]) == ["a: rows 1 to 3", "d"]
    with pytest.raises(InputError, match="cut short"):
        labels(data[:-9])
