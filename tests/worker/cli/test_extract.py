import gzip
import json
import os
import signal
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from worker.demo.content import pages

SITE = pages("https://example.com", datetime(2026, 7, 14, 12, tzinfo=UTC))
PAGE = SITE["/courier/flood-barrier-approved.html"][1]
# The command as it runs on a large input: small batches, spooled to disk.
POOLED = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background jobs inherit it as ignored.
from worker.files import extracting
extracting.BATCH_RECORDS, extracting.SPOOL_IN_MEMORY, extracting.FOLD_TALLIES = 7, 1, 20
from worker.cli.main import main
main()
"""
# Six articles make it raise, hang or die, in the first pass or the second.
SABOTAGED = """
import os, signal, time
from worker.files import extracting
def harmed(work, articles_of, first):
    def harmful(given, *rest):
        harms = [lambda: 1 / 0, lambda: time.sleep(99), lambda: os.kill(os.getpid(), signal.SIGKILL)]
        for article in articles_of(given):
            dict(enumerate(harms, first)).get(article.id, int)()
        return work(given, *rest)
    return harmful
extracting.to_article = harmed(extracting.to_article, lambda record: [record], 1)
extracting.analyse_batch = harmed(extracting.analyse_batch, lambda tokenised: tokenised.document.articles, 11)
os.environ["NEWSRAKE_PARSE_SECONDS"] = "2"
"""


def extract(*arguments, stdin=b"", program=("-m", "worker")):
    command = [sys.executable, *program, "extract", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=60)
    return done.returncode, list(map(json.loads, done.stdout.splitlines())), done.stderr.decode()


def corpus(size):
    rows = ({"id": n, "language": "en", "body": f"The flood barrier at gate{n % 9} held. " * 4} for n in range(size))
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def test_a_page_and_its_row_read_back(tmp_path):
    (tmp_path / "flood.html.gz").write_bytes(gzip.compress(PAGE))
    status, [row], errors = extract(tmp_path / "flood.html.gz")
    assert (status, errors) == (0, "")
    assert (row["id"], row["language"], row["published"]) == ("flood", "en", "2026-07-14T05:00:00Z")
    assert row["url"] == "https://example.com/courier/flood-barrier-approved.html"
    assert (row["authors"], row["categories"], row["skipped"]) == (["Imogen Thackray"], ["Politics"], None)
    assert "flood barrier" in [keyphrase["phrase"].lower() for keyphrase in row["keyphrases"][:5]]
    assert 20 < len(row["terms"]) <= 100 and row["features_version"] == 2
    assert ("flood barrier", "concept") in [(keyphrase["tag"], keyphrase["kind"]) for keyphrase in row["keyphrases"]]
    assert extract("-", stdin=json.dumps(row).encode()) == (0, [row], "")


def test_bad_records_are_reported_and_the_rest_goes_on(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(corpus(1) + b"oops\n")
    (tmp_path / "gone.html").write_text("<html><title>Page not found</title><h1>Page not found</h1></html>")
    (tmp_path / "b.txt").write_text("The harbour fees and the flood barrier were debated by the town council.")
    names = ["a.jsonl", "missing.txt", "gone.html", "b.txt"]
    status, rows, errors = extract("--method", "rake", "--top", "2", *(tmp_path / name for name in names))
    assert status == 1
    assert [(row["id"], len(row["keyphrases"]), bool(row["skipped"])) for row in rows] == [
        (0, 2, False),
        ("gone", 0, True),
        ("b", 2, False),
    ]
    first, second = errors.splitlines()
    assert "a.jsonl:2: not JSON" in first
    assert "missing.txt: No such file" in second


def test_many_processes_give_what_one_does():
    alone = extract("--jobs", "1", "-", stdin=corpus(120))
    assert [row["id"] for row in alone[1]] == list(range(120))
    assert extract("--jobs", "2", "-", stdin=corpus(120), program=("-c", POOLED)) == alone


def test_a_record_that_raises_hangs_or_kills_is_alone_blamed():
    status, rows, errors = extract("--jobs", "2", "-", stdin=corpus(20), program=("-c", SABOTAGED + POOLED))
    bad = [1, 2, 3, 11, 12, 13]
    assert (status, [row["id"] for row in rows]) == (1, [n for n in range(20) if n not in bad])
    assert [int(line.split(":")[2]) - 1 for line in errors.splitlines()] == bad


def test_a_table_on_standard_input():
    table = b"Nr;Story;source;views\r\n7;The flood barrier held.;Orrby Post;3\r\n"
    status, [row], errors = extract("-", "--column", "body=Story", "--column", "id=Nr", stdin=table)
    assert (status, row["id"], row["body"], row["source"]) == (0, 7, "The flood barrier held.", "Orrby Post")
    assert "not used: views" in errors


@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_stopping_leaves_no_process(tmp_path, stop):
    (tmp_path / "a.jsonl").write_bytes(corpus(600))
    command = [sys.executable, "-c", POOLED, "extract", "--jobs", "2", tmp_path / "a.jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdout.readline()
        if stop == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        # The pipes close only when every process that holds them has gone.
        _, errors = process.communicate(timeout=30)
    assert process.returncode != 0
    assert b"Traceback" not in errors
