"""`train` and `evaluate keyphrases`, on articles whose annotator has an odd taste: the last thing mentioned."""

import gzip
import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from ingest.errors import InputError, UsageError
from worker.cli.evaluate_keyphrases import command as evaluate
from worker.cli.train import command as train

NOUNS = ["harbour", "ferry", "bridge", "tunnel", "school", "library", "museum", "airport", "hospital", "stadium"]


def write_gold(path, count, seed, encoding="utf-8"):
    chance, rows = random.Random(seed), []
    for _ in range(count):
        nouns = chance.sample(NOUNS, 6)
        rows.append({"language": "en", "body": " ".join(f"It is a {n}." for n in nouns), "keyphrases": nouns[-1:]})
    path.write_text("\n".join(map(json.dumps, rows)), encoding=encoding)
    return path


def run(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def rows(*arguments):
    return [json.loads(line) for line in run(evaluate, *arguments, "--json").stdout.splitlines()]


@pytest.fixture
def gold(tmp_path):
    return write_gold(tmp_path / "gold.jsonl", 30, seed=1)


@pytest.fixture
def held_out(tmp_path):
    return write_gold(tmp_path / "held.jsonl", 10, seed=2, encoding="utf-16")


@pytest.mark.parametrize(
    "flags", [["network"], ["bayes"], ["tree"], ["tree", "--no-smote"], ["neighbours"]], ids=" ".join
)
def test_a_model_learns_the_annotators_taste(tmp_path, gold, held_out, flags):
    model = tmp_path / "ours.json"
    assert run(train, gold, "-o", model, "--classifier", *flags).exit_code == 0
    best, _, matrix = rows(held_out, "-k", 1, "--model", model)
    assert rows(held_out, "-k", 1)[0]["f1"] < 50 < 90 <= best["f1"]
    assert matrix["auc"] > 0.95
    # Oversampling stays in the training part: the matrix counts just the real candidates.
    assert matrix["true_positives"] + matrix["false_negatives"] == 10
    assert matrix["true_negatives"] + matrix["false_positives"] == 50
    assert not any(noun in model.read_text() for noun in NOUNS)


def test_training_is_repeatable(tmp_path, gold):
    for name in "ab":
        run(train, gold, "-o", tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_method_without_a_model_has_no_matrix(gold, held_out):
    found = rows(gold, held_out, "--method", "rake", "-k", 6)
    assert [(row["set"], row["k"]) for row in found] == [(s, k) for s in ("gold", "held", "mean") for k in (6, "all")]
    assert (found[0]["precision"], found[0]["recall"], found[0]["f1"]) == (16.7, 100, 28.6)
    assert run(evaluate, gold, "--method", "rake", "--roc", "roc.png").exit_code == 2


def test_the_roc_plot(tmp_path, gold):
    assert "auc" in run(evaluate, gold, "--roc", tmp_path / "roc.png").stdout
    assert (tmp_path / "roc.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(UsageError, match="must end in"):
        run(evaluate, gold, "--roc", tmp_path / "roc.doc")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({}, "no article has gold keyphrases"),
        ({"keyphrases": "pier; ferry"}, r"bad\.jsonl:1: .* must be a list"),
        ({"keyphrases": ["absent"]}, "nothing to learn from"),
    ],
)
def test_bad_gold_gets_one_line_and_spares_the_old_model(tmp_path, row, message):
    (tmp_path / "bad.jsonl").write_text(json.dumps({"body": "The pier is shut.", "language": "en"} | row))
    (tmp_path / "old.json").write_text("old")
    with pytest.raises(InputError, match=message):
        run(train, tmp_path / "bad.jsonl", "-o", tmp_path / "old.json")
    assert (tmp_path / "old.json").read_text() == "old"


def test_the_gold_file_is_never_overwritten(gold):
    before = gold.read_bytes()
    assert run(train, gold, "-o", gold).exit_code == 2
    assert gold.read_bytes() == before


FORMAT = {"format": "newsrake-model-1"}
LOOP = {"kind": "tree", "left": [0], "right": [0], "feature": [0], "threshold": [0], "odds": [0]}
NARROW = {"kind": "network", "weights": [[[1.0]]], "biases": [], "tastes": {"*": [0.0]}}


@pytest.mark.parametrize("data", ["", [], {"format": "newsrake-model-0"}, FORMAT, FORMAT | LOOP, FORMAT | NARROW])
def test_a_damaged_model_is_refused(tmp_path, gold, data):
    (tmp_path / "odd.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=r"odd\.json: "):
        run(evaluate, gold, "--model", tmp_path / "odd.json")


@pytest.mark.parametrize("kind", ["network", "tree"])
def test_a_model_from_the_first_release_still_has_its_taste(tmp_path, held_out, kind):
    """The files are what release 1.0 fitted on this module's `gold`."""
    model = tmp_path / "ours.json"
    model.write_bytes(gzip.decompress((Path(__file__).with_name("first_format") / f"{kind}.json.gz").read_bytes()))
    assert json.loads(model.read_text())["format"] == "newsrake-model-1"
    assert rows(held_out, "-k", 1, "--model", model)[0]["f1"] >= 90


def test_a_higher_score_keeps_fewer_keyphrases_and_more_of_them_gold(tmp_path, gold, held_out):
    run(train, gold, "-o", tmp_path / "ours.json")
    found = rows(held_out, "--model", tmp_path / "ours.json", "--from-score", 0, "--from-score", 0.5)
    every, likely = (row for row in found if "from_score" in row)
    assert (every["keyphrases"], every["gold"]) == (6, 16.7)
    assert 1 <= likely["keyphrases"] < 2 and likely["gold"] >= 50
