import gzip
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.sources.json_rows import read_rows
from ingest.sources.read import read_articles, read_sources, to_article
from ingest.sources.record import MAX_RECORD_BYTES
from ingest.web.page import Page

STORY = "The town council voted on Tuesday to rebuild the pier, which was damaged in a storm last winter."
ROWS = [{"id": 1, "language": "en", "body": "Café one"}, {"id": "b", "language": "en", "body": "Two"}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_sources([(tmp_path / name).relative_to(tmp_path)]))

    return read


def test_a_json_article(read):
    row = {
        "ID": 7.0,
        "url": "https://example.com/pier?utm_source=x",
        "language": "no-NO",
        "Title": " Pi\0er\nvote\ud800",
        "lead": float("nan"),
        "body": "One. \r\n\r\nTwo.",
        "category": "Coast",
        "categories": ["Coast", "Politics"],
        "published": "2 March 2026 09:00 CET",
        "keyphrases": [{"phrase": "ignored"}],
    }
    [record] = read("a.jsonl", "\n" + json.dumps(row))
    published, categories = datetime(2026, 3, 2, 8, tzinfo=UTC), ("Coast", "Politics")
    assert (record.place, record.id) == ("a.jsonl:2", 7)
    assert record.item == Article(
        "Pier vote", "", "One.\n\nTwo.", "nb", "https://example.com/pier", 7, published, categories=categories
    )


@pytest.mark.parametrize(
    ("written", "body"),
    [
        ('<p>Fish &amp; <a href="/c">chips</a>.</p>\n<p>Caf&eacute;</p><script>x</script>', "Fish & chips.\n\nCafé"),
        ("Acme <ACM> fell if a < b &notice; R&D", "Acme <ACM> fell if a < b &notice; R&D"),
    ],
)
def test_html_left_in_a_body_is_removed(read, written, body):
    assert read("a.jsonl", json.dumps({"body": written, "language": "en"}))[0].item.body == body


def test_a_stated_language_is_believed_and_a_missing_one_detected(read):
    rows = json.dumps([{"body": STORY, "language": "de"}, {"body": STORY}])
    assert [record.item.language for record in read("a.json", rows)] == ["de", "en"]


SAVED = {
    "bom.jsonl": LINES.encode("utf-8-sig"),
    "utf16.JSONL": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "mac.ndjson": LINES.replace("\n", "\r").encode(),
    "joined.jsonl": b"".join(line.encode("utf-8-sig") for line in LINES.splitlines(keepends=True)),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(ROWS, indent=2).encode(),
    "jq.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    "nameless": LINES.encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_json_as_people_save_it(read, name):
    assert [(record.id, record.item.body) for record in read(name, SAVED[name])] == [(1, "Café one"), ("b", "Two")]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (b'{"body": "cut', "not JSON"),
        (b"[1]", "expected an object"),
        (b'{"words": "a"}', 'no "body" among the fields (words)'),
        (b'{"body": {"a": 1}}', '"body" must be text'),
        (b'{"body": "a", "id": [1]}', '"id" must be'),
        (b'{"body": "a", "published": "01/02/2024"}', "not one clear date"),
        (b'{"body": "a", "language": "klingon!"}', '"language" is'),
        (b'{"body": "a", "url": "pier"}', "http://"),
        (b'{"body": "Caf\xe9"}', "not UTF-8"),
        (b'{"body":' + b"[" * 100_000, "nested too deeply"),
        (b"x" * (MAX_RECORD_BYTES + 9), "larger than 16 MB"),
    ],
    ids=range(11),
)
def test_a_bad_line_costs_only_itself(read, line, why):
    first, bad, last = read("a.jsonl", LINES.encode().replace(b"\n", b"\n" + line + b"\n", 1))
    assert (first.id, last.id, last.place) == (1, "b", "a.jsonl:3")
    assert isinstance(bad.item, InputError)
    assert str(bad.item).startswith("a.jsonl:2: ")
    assert why in str(bad.item)


def test_a_cut_archive_keeps_what_came_before(read):
    *good, bad = read("a.jsonl.gz", gzip.compress(LINES.encode())[:-4])
    assert [record.id for record in good] == [1, "b"]
    assert str(bad.item) == "a.jsonl.gz: the gzip data is damaged or cut short"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_a_body(read, encoding):
    [record] = read("pier.v2.txt", f"{STORY}\r\n\r\nThe café’s view.\r\nhttps://example.com/\r\n".encode(encoding))
    assert record.item == Article("", "", f"{STORY}\n\nThe café’s view.\nhttps://example.com/", "en", id="pier.v2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_list_of_addresses(read, encoding):
    lines = 'URL\r\n# mine\r\nhttps://example.com/pier#top\r\n\r\nferry\r\n"https://example.com/quay"\r\n'
    pier, bad, quay = read("list.txt", lines.encode(encoding))
    assert (pier.item, quay.item) == ("https://example.com/pier", "https://example.com/quay")
    assert str(bad.item).startswith("list.txt:5: ")
    with pytest.raises(InputError, match="newsrake import"):
        to_article(pier)


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [("a.pdf", "%PDF-1.7", "not a kind of file"), ("a.txt", b"%PDF-1.7", "not a text file"), ("a.html", "", "empty")],
)
def test_files_that_cannot_be_read(read, name, data, why):
    [record] = read(name, data)
    assert why in str(record.item)


def test_folders_are_read_in_order(tmp_path):
    for name in ["b.txt", "a/z.HTML.gz", "c.html", "c_files/frame.html", ".git/x.txt", "photo.jpg"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress(b"<p>Z") if name.endswith(".gz") else STORY.encode())
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "empty").mkdir()
    missing, empty, *records = read_sources([tmp_path / "missing.txt", tmp_path / "empty", tmp_path])
    assert "missing.txt: No such file" in str(missing.item)
    assert "holds no" in str(empty.item)
    assert [record.id for record in records] == ["z", "b", "c"]
    assert records[0].item == Page(b"<p>Z")


def test_strict_readers_stop_at_a_bad_record(tmp_path):
    (tmp_path / "a.jsonl").write_text(LINES + "oops\n", "utf-8")
    rows, articles = read_rows(tmp_path / "a.jsonl"), read_articles([tmp_path / "a.jsonl"])
    assert [next(rows)[1], next(rows)[1]] == ROWS
    assert [next(articles).id, next(articles).id] == [1, "b"]
    for reader in (rows, articles):
        with pytest.raises(InputError, match=r"a\.jsonl:3"):
            next(reader)


values = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12), st.lists)
fields = st.sampled_from(["id", "url", "language", "title", "category", "published", "authors"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(fields, values, max_size=2))
def test_any_row_is_an_article_or_an_error(tmp_path_factory, row):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text(json.dumps({"body": "a"} | row))
    [record] = read_sources([path])
    assert isinstance(record.item, Article | InputError)
