import json
import subprocess
import sys

from tests.beats import row, subject_of
from tests.harness import ROOT

SPELLINGS = ("{}", "{}", "News/{}", "{} > Latest")
CHOSEN = "SELECT external_id, label FROM labels JOIN articles ON id = article_id WHERE chosen"


def write(path, rows):
    path.write_text("".join(json.dumps(item) + "\n" for item in rows))
    return path


def test_from_an_archive_to_labels_on_new_articles(newsrake, tmp_path):
    archive = [row(n, categories=[SPELLINGS[n % 4].format(subject_of(n)), "News"]) for n in range(60)]
    archive[0]["categories"].append("Odd\x1b[31m")
    newsrake("import", write(tmp_path / "archive.jsonl", archive), workers=1)
    (tmp_path / "map.csv").write_text("from,to\nMONEY,Business\n")

    shown = newsrake("classifier", "train", "topic", "--on", "categories", "--map", "map.csv").stdout
    assert "3 labels, one an article" in shown and "precision  recall" in shown
    assert "says nothing: News (60)" in shown and "too rare: Odd" in shown and "\x1b" not in shown

    newsrake("import", write(tmp_path / "new.jsonl", [row(100, "money")]), workers=1)
    assert {"external_id": "a100", "label": "Business"} in newsrake.sql(CHOSEN)
    (article_id,) = newsrake.column("SELECT id FROM articles WHERE external_id = 'a100'")
    explained = [item for item in newsrake.json("explain", article_id) if "classifier" in item]
    assert explained[0]["label"] == "Business" and explained[0]["terms"][0]["term"].startswith("money")

    (listed,) = newsrake.json("classifier", "list")
    assert listed | {"name": "topic", "version": 1, "state": "ready", "labels": 3, "examples": 60} == listed
    newsrake("classifier", "remove", "topic")
    assert newsrake.count("labels") == 0
    assert "none is trained" in newsrake("classifier", "show", "topic", status=1).stderr


def test_the_labels_need_one_origin(newsrake):
    assert "give one of --on" in newsrake("classifier", "train", "topic", status=2).stderr


def test_the_pipeline_applies_a_model_without_the_libraries_that_train():
    code = (
        "import sys, worker.pipeline, worker.labelling.backlog; sys.exit(bool({'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
