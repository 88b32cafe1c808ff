"""Tags, pins and aliases, from the command line to the stored keyphrases."""

import json

from tests.ingest.keyphrases.ranked.test_learning import archive, story


def write(path, articles):
    rows = ({name: getattr(each, name) for name in ("url", "title", "body", "language", "tags")} for each in articles)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_the_service_learns_from_tags_and_follows_pins_and_aliases(newsrake, tmp_path):
    def redone():
        newsrake("requeue", "--stale")
        newsrake("run", "--once")
        query = "select tag, score from keyphrases k join articles a on a.id = k.article_id where url like '%/100'"
        return {row["tag"]: row["score"] for row in newsrake.sql(query)}

    def stoplist(command, *arguments):
        run = newsrake if arguments else newsrake.json
        return run("stoplist", command, "-l", "en", *arguments)

    closing = "There is a heron, an otter and a tide table in Burma."
    newsrake("import", write(tmp_path / "a.jsonl", [*archive("otter"), story(100, closing=closing, tags=("heron",))]))
    stoplist("pin", "Tide  Table")
    stoplist("alias", "Myanmar", "Burma")
    assert stoplist("aliases") == [{"alias": "Burma", "name": "Myanmar", "key": "myanmar"}]
    tags = redone()
    assert tags["otter"] > 2 * tags["heron"]
    assert {"Myanmar", "Burma", "tide table"} & tags.keys() == {"Myanmar"}

    stoplist("unalias", "burma")
    assert stoplist("aliases") == []
    stoplist("rollback", str(stoplist("versions")[-2]["version"]))
    assert [row["alias"] for row in stoplist("aliases")] == ["Burma"]


def test_a_damaged_tally_holds_up_no_other(newsrake, tmp_path):
    newsrake.sql("insert into newsrake_data.pending_tallies (language, added, tally) values ('en', true, '\\x02ff')")
    newsrake("import", write(tmp_path / "a.jsonl", [story(1), story(2)]))
    assert newsrake.column("select articles from newsrake_data.corpora") == [2]
    assert newsrake.count("newsrake_data.pending_tallies") == 0
