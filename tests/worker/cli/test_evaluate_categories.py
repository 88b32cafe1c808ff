import json
import re

import pytest
from click.testing import CliRunner

from tests.newsroom import articles
from worker.cli.evaluate import categories

QUICK = ("--folds", "3", "--repeats", "1")


@pytest.fixture
def file(tmp_path):
    """Articles of which every other one has a second category."""
    rows = (
        {
            "id": a.id,
            "language": "en",
            "title": a.title,
            "body": a.body,
            "category": [*a.categories, *["long"][a.id % 2 :]],
        }
        for a in articles(90)
    )
    path = tmp_path / "articles.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def evaluate(*arguments):
    return CliRunner().invoke(categories, [*QUICK, "--workers", "1", *map(str, arguments)], catch_exceptions=False)


def test_the_table_has_both_stoplists_and_the_baselines(file):
    done = evaluate(file)
    header, *rows = done.stdout.splitlines()
    assert re.split("  +", header)[1:] == [f"{a}, {b} list" for a in ("SVM", "Bayes") for b in ("corpus", "standard")]
    assert [row.split()[0] for row in rows] == ["TextRank", "RAKE,", "RAKE,", "Weighted,", "Weighted,", "As"]
    assert "90 of 90 articles, in 4 categories" in done.stderr


def test_a_stoplist_file_is_used_alone(file, tmp_path):
    (tmp_path / "stop.txt").write_text("the and it is")
    rows = map(json.loads, evaluate(file, "--json", "--stoplist", tmp_path / "stop.txt").stdout.splitlines())
    assert [row["stoplist"] for row in rows] == ["file"] * 6


def test_one_source_is_needed(file):
    assert evaluate().exit_code == evaluate(file, "--database").exit_code == 2


def test_stored_articles_are_tested_on_several_cores(newsrake, file):
    newsrake("import", file)
    rows = newsrake.json("evaluate", "categories", "--database", "--workers", 2, *QUICK)
    assert [row["stoplist"] for row in rows] == ["corpus", "standard"] * 6
    assert rows[-1]["svm"] > 80
