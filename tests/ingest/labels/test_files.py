import pytest

from ingest.errors import InputError
from ingest.labels.files import read_labels, read_renames


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "table").write_bytes(text.encode())
        return tmp_path / "table"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "id,label\n007,Sport\n007,Golf\n8,\n",
        "\ufeffMy labels\r\n\r\nNote;ID;Label\r\nx; 007 ;Sport \r\n;;\r\n;007;Golf\r\n",
        "id,labels\n007,Sport; Golf\n",
        '{"id": "007", "label": ["Sport", "Golf"]}\n{"id": 8}\n',
    ],
)
def test_labels_are_read_as_they_are_saved(file, text):
    assert [row[:3] for row in read_labels(file(text))] == [("id", "007", "Sport"), ("id", "007", "Golf")]


def test_the_surest_reference_of_each_row_is_taken(file):
    rows = read_labels(file("id,url,article_id,label\na,https://a.example/1,3.0,x\nb,https://a.example/2,,y\nc,,,z\n"))
    assert [row[:2] for row in rows] == [("article_id", "3"), ("url", "https://a.example/2"), ("id", "c")]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (
            read_labels,
            "title,label\nx,y\n",
            ":2: the table needs the columns label, and one of id.*it has title, label",
        ),
        (read_labels, "id,label\n1,x\n,y\n", ":3: the label 'y' has no id"),
        (read_labels, "id,label\n1,\n", "too few labels"),
        (read_labels, f"id,label\n1,{'x' * 201}\n", "more than 200 characters"),
        (read_renames, "Fotball,Sport\nGolf,Sport\n", "needs the columns from and to"),
        (read_renames, "from,to\nGolf,Sport\ngolf,Games\n", ":3: 'golf' is renamed to both 'Sport' and 'Games'"),
        (read_renames, "from,to\n,Sport\n", ":2: nothing is renamed"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(file, read, text, message):
    with pytest.raises(InputError, match=message):
        read(file(text))


@pytest.mark.parametrize("header", ["from,to", "Old,New", "category,label"])
def test_a_map_renames_and_drops(file, header):
    assert read_renames(file(f"{header}\nGolf,Sport\nAds,\nGOLF,sport\n")) == {"Golf": "Sport", "Ads": ""}
