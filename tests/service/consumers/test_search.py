"""`search` and `changes --match`, on articles that went the whole way."""

import json

from tests.publisher import story

FERRY = story(1) | {"url": "https://www.coast.example/1", "title": "Gondolas halted", "published": "2026-03-02T10:00Z"}
ASIDE = story(2) | {
    "url": "https://inland.example/2",
    "lead": "She came by gondola, said Hamas.",
    "published": "2026-03-05",
}


def imported(newsrake, *articles):
    (newsrake.folder / "news.jsonl").write_text("".join(json.dumps(article) + "\n" for article in articles))
    newsrake("import", "news.jsonl")


def test_the_command_with_its_filters_and_its_total(newsrake):
    imported(newsrake, FERRY, ASIDE, *map(story, range(3, 25)))

    def urls(*arguments):
        return [row["url"] for row in newsrake.json("search", *arguments)]

    assert urls("gondola") == urls("gondola", "--newest")[::-1] == [FERRY["url"], ASIDE["url"]]
    assert urls("gondola", "-hamas") == urls("--source", "https://WWW.coast.example/") == [FERRY["url"]]
    assert urls("gondola", "--language", "EN-gb", "--since", "3 March 2026", "--until", "1d") == [ASIDE["url"]]
    table = newsrake("search", "the")
    assert len(table.stdout.splitlines()) == 21 and "20 of 24 articles" in table.stderr
    assert len(urls("the")) == 24
    for arguments, cause in [
        ([], "Give a word"),
        (["x", "--sinse", "1d"], "--sinse"),
        (["x", "--since", "?"], "--since"),
    ]:
        assert cause in newsrake("search", *arguments, status=2).stderr


def test_a_revision_a_redo_and_a_deletion_show_in_searches_and_in_matched_changes(newsrake):
    def matched(query):
        return [(change["url"], change["kind"]) for change in newsrake.json("changes", "--match", query)]

    imported(newsrake, FERRY, ASIDE, story(3))
    assert matched("gondolas -hamas") == [(FERRY["url"], "created")]
    imported(newsrake, FERRY | {"title": "Funicular halted"})
    newsrake("requeue", "--all")
    newsrake("run", "--once", workers=1)
    assert matched("funicular")[:2] == [(FERRY["url"], "created"), (FERRY["url"], "updated")]
    assert newsrake.count("search('gondola')") == 1
    newsrake.sql("DELETE FROM articles WHERE url = %s", ASIDE["url"])
    assert matched("gondola") == []
    stale = "SELECT * FROM newsrake_data.search_texts EXCEPT SELECT * FROM newsrake_data.texts_to_search"
    assert newsrake.sql(stale) == [] and newsrake.count("newsrake_data.search_texts") == 2
    assert "needs a word" in newsrake("changes", "--match", " ", status=2).stderr
