import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest

import ingest
from ingest import InputError, KeyphraseOptions, extract, extract_all
from tests.harness import ROOT, Newsrake
from tests.publisher import page, story
from worker.files.json_lines import json_line


def as_row(result):
    listed = {name: [each._asdict() for each in getattr(result, name)] for name in ("keyphrases", "terms")}
    return json.loads(json_line(asdict(result) | listed))


def printed(folder, name, content):
    (folder / name).write_text(content)
    with Newsrake(folder, forks=True) as newsrake:
        rows = newsrake.json("extract", name)
    return [{field: value for field, value in row.items() if field != "features_version"} for row in rows]


def parts(number):
    return {name: story(number)[name] for name in ("title", "lead", "body")}


def test_one_article_or_page_gives_what_the_command_prints(tmp_path):
    result = extract(**parts(0))
    assert result.keyphrases and result.terms
    assert [as_row(result)] == printed(tmp_path, "a.jsonl", json.dumps(parts(0)))
    for html in (page(story(1)), "<html><body></body></html>"):
        assert [as_row(extract(html=html)) | {"id": "a"}] == printed(tmp_path, "a.html", html)
        assert extract(html=html.encode()) == extract(html=html)


def test_many_articles_give_what_the_command_prints(tmp_path):
    rows = [parts(n) | {"id": n, "published": "2026-03-02"} for n in range(12)]
    rows += [{"body": ""}, {"Tittel": "Ny ferge", "text": "Den elektriske fergen er ikke klar.", "lang": "nb"}]
    assert list(map(as_row, extract_all(iter(rows)))) == printed(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows)))
    assert extract_all([]) == []


def test_options_and_a_stated_language():
    result = extract(**parts(0), language="Norwegian", options=KeyphraseOptions(top=2, method="rake"))
    assert (result.language, len(result.keyphrases)) == ("nb", 2)
    assert extract(title="Flood barriers", language="en").keyphrases
    assert "no candidates" in extract().note


def test_the_rows_of_a_data_frame():
    pandas = pytest.importorskip("pandas")
    dated = {"body": "The pier.", "published": pandas.Timestamp("2026-03-02"), "categories": np.array(["Coast"])}
    rows = pandas.DataFrame([dated | {"id": 1, "tags": ("a", "b")}, {"html": page(story(0))}]).to_dict("records")
    first, second = extract_all(rows)
    assert (first.id, first.published.day, first.categories, first.tags) == (1, 2, ("Coast",), ("a", "b"))
    assert (second.id, second.title) == (None, story(0)["title"])


def test_a_stoplist_is_read_anew_for_each_call(tmp_path):
    options = KeyphraseOptions(method="rake", stoplist=tmp_path / "stop.txt")
    for stopped, left in (("pier", "harbour"), ("harbour", "pier")):
        options.stoplist.write_text(stopped)
        assert [found.phrase for found in extract(body="pier harbour", language="en", options=options).keyphrases] == [
            left
        ]


def test_threads_get_the_same_results():
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda n: extract(**parts(n)), range(3))) == [extract(**parts(n)) for n in range(3)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: extract(body="x", html="<p>x"), "not both"),
        (lambda: extract(body=b"x"), '"body" must be text'),
        (lambda: extract(body="x", url="no address"), '"url" is'),
        (lambda: extract_all([{"body": "x"}, {"titel": "x"}]), r'articles\[1\]: no "body"'),
        (lambda: extract_all(["x"]), "expected a mapping"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_the_package_imports_nothing_until_it_is_used():
    code = "import sys, ingest; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
    assert all(getattr(ingest, name).__name__ == name for name in ingest.__all__)
    assert not hasattr(ingest, "nothing")
