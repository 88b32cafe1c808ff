"""The SQL functions and the cookbook, asked as the reader role."""

import json

import pytest

from benchmarks.fill import clone
from benchmarks.queries import recipes
from tests.publisher import story
from tests.stock import store

# A language, the form that is stored, and one that is asked for.
INFLECTIONS = [
    ("en", "flood barrier", "  “Flood   BARRIERS” "),
    ("en", "university", "universities"),
    ("en", "emergency services", "emergency service"),
    ("en", "Britain’s ports", "britain's port"),
    ("en", "state of emergency", "states of emergency"),
    ("en", "COVID-19 vaccines", "covid‑19 vaccine"),
    ("nb", "elektriske fergen", "elektriske ferger"),
    ("nn", "fiskarane", "FISKAR"),
    ("de", "Krankenhäuser", "Krankenhaus"),
    ("de", "Gebiet", "Gebieten"),
    ("sv", "paketet", "paketets"),
    ("fr", "prix de l’énergie", "prix de l'énergies"),
    ("nl", "fiets", "fietsen"),
    ("ru", "выборы", "выборов"),
    ("pl", "wybory", "Wybory"),
]
# Only a word bank joins these.
IRREGULAR = [
    ("nb", "bok", "bøkene"),
    ("nb", "kunstteater", "kunstteatret"),
    ("nb", "grønt skifte", "grønne skiftet"),
    ("nb", "Høyre", "HØYRES"),
    ("da", "hotel", "hotellerne"),
    ("de", "erneuerbare Energie", "erneuerbaren Energien"),
    ("nl", "spoorbaan", "spoorbanen"),
    ("es", "inundación", "inundaciones"),
    ("it", "parco", "parchi"),
    ("pt", "eleição", "eleições"),
]
APART = [
    ("en", "hospital", "hospitality"),
    ("en", "market", "marketing"),
    ("en", "Federer", "Federated"),
    ("en", "universe", "university"),
    ("nb", "Ikea", "Ike"),
    ("de", "Zeit", "Zeitung"),
]


def ask(db, query, *parameters):
    with db.transaction():
        db.execute("SET LOCAL ROLE newsrake_reader")
        return db.execute(query, parameters or None).fetchall()


def mentions(db, *arguments):
    return sorted(
        row[0] for row in ask(db, f"SELECT * FROM mentions({', '.join(['%s'] * len(arguments))})", *arguments)
    )


@pytest.mark.parametrize(("redone", "cases"), [(True, INFLECTIONS + IRREGULAR), (False, INFLECTIONS)])
def test_a_phrase_is_found_in_an_inflection_that_was_never_stored(db, redone, cases):
    ids = [store(db, stored, language=language, redone=redone) for language, stored, _ in cases]
    found = {asked: (mentions(db, asked), mentions(db, asked, language)) for language, _, asked in cases}
    assert found == {asked: ([n], [n]) for n, (_, _, asked) in zip(ids, cases, strict=True)}


def test_subjects_that_share_a_stem_stay_apart_whether_or_not_both_are_stored(db):
    for language, *pair in APART:
        for stored, asked in (pair, reversed(pair)):
            with db.transaction(force_rollback=True):
                store(db, stored, language=language)
                assert mentions(db, asked) == [], asked
    game, player = store(db, "spill", language="nb"), store(db, "spilleren", language="nb")
    assert (mentions(db, "spillet"), mentions(db, "Spiller")) == ([game], [player])


def test_a_surname_finds_the_people_who_have_it(db):
    def person(name, language="en"):
        return store(db, name, people=[name], language=language)

    musks = [person("Elon Musk"), person("Kimbal Musk"), person("Elon Musk", "nb")]
    leyen, store_, lavrov = (
        person("Ursula von der Leyen"),
        person("Jonas Gahr Støre", "nb"),
        person("Сергей Лавров", "ru"),
    )
    person("Musk Ahmed"), person("Anna Tamusk"), person("William Hague", "nb"), person("Prince William", "nb")
    katie, prices, williams = person("Katie Price"), store(db, "prices"), person("Serena Williams", "nb")
    store(db, "white musk oil", "Camp Musk")
    assert mentions(db, "Musk") == mentions(db, "musk") == mentions(db, "Musk’s") == musks
    assert (mentions(db, "Elon Musk"), mentions(db, "Musk", "nb")) == (musks[::2], musks[2:])
    assert mentions(db, "von der Leyen") == mentions(db, "Leyen") == [leyen]
    assert mentions(db, "STØRE") == mentions(db, "Gahr Støres") == [store_]
    assert (mentions(db, "Лаврова"), mentions(db, "Williams")) == ([lavrov], [williams])
    assert (mentions(db, "price"), mentions(db, "Price"), mentions(db, "Prices")) == (
        [prices],
        [katie, prices],
        [prices],
    )


def test_a_phrase_is_found_on_both_sides_of_a_redo(db):
    ids = [store(db, "storm surges", redone=False), store(db, "storm surge")]
    assert mentions(db, "storm surge") == mentions(db, "Storm surges") == ids


def test_other_words_and_other_languages_endings_are_not_found(db):
    store(db, "plan", "flood", "flood barrier repairs", "car")
    spanish = store(db, "plan", language="es")
    assert mentions(db, "planes") == [spanish]
    for phrase in ["flood barrier", "carpet", "", " ", "%", "'", "\\", "flood " * 500, None]:
        assert mentions(db, phrase) == []


def test_rising_sets_a_phrase_against_its_own_past_and_counts_copies_once(db):
    for day in range(2, 12):
        store(db, "town council", days_ago=day)
    first = store(db, "town council", "storm surge", "wire story")
    for _ in range(2):
        store(db, "town council", "storm surges")
        store(db, "wire story", "storm surge", duplicate_of=first)
        store(db, "next year", days_ago=-30)
    (riser,) = ask(db, "SELECT * FROM rising()")
    assert riser == ("storm surges", "storm surge", 3, 0, 3, "storm surge", "concept", "en", True)
    assert ask(db, "SELECT * FROM rising(language => 'nb')") == []
    assert ask(db, "SELECT key FROM rising('5 days', until => now() - interval '6.5 days')") == [("town council",)]


def test_related_prefers_rare_phrases_and_leaves_out_copies(db):
    first = store(db, "town council", "storm surge")
    copy = store(db, "town council", "storm surge", duplicate_of=first)
    close = store(db, "storm surges")
    distant = [store(db, "town council") for _ in range(3)]
    store(db, "cup final")
    for article in (first, copy):
        assert ask(db, "SELECT tags, kinds FROM related(%s, 1)", article) == [(["storm surge"], ["concept"])]
        found = ask(db, "SELECT article_id, shared FROM related(%s)", article)
        assert found == [(close, ["storm surge"]), *((n, ["town council"]) for n in reversed(distant))]


def test_the_cookbook_ranks_companions_by_association(db):
    for n in range(12):
        store(db, "government", *["flood barriers"] * (n < 4), *["storm surges"] * (n < 3))
    store(db, "cup final")
    assert [row[:2] for row in ask(db, recipes()["Phrases that occur together"])] == [
        ("storm surge", 3),
        ("government", 4),
    ]


def test_the_cookbook_on_the_demo(newsrake, db):
    from worker.demo.server import serving

    with serving() as feeds:
        newsrake("run", "--once", *feeds, workers=1)
    answers = {name: ask(db, query) for name, query in recipes().items()}
    assert len(answers) == 10
    assert all(answers.values()), answers
    found = answers["Articles for a phrase in any inflection"]
    assert any("flood barrier" in title for *_, title in found)
    assert sum(stories for *_, stories in answers["A phrase over time"]) == len(found)
    assert "storm surge" in [phrase.lower() for phrase, *_ in answers["Phrases that occur together"]]
    assert [row[:5] for row in answers["Health by source"]] == [("127.0.0.1", 47, 47, 0, 0)]
    assert ask(db, "SELECT count(*) FROM article_feeds") == [(47,)]


def test_the_benchmarks_clones_are_whole_articles(newsrake, database_url, db):
    (newsrake.folder / "news.jsonl").write_text("".join(json.dumps(story(n)) + "\n" for n in range(10)))
    newsrake("import", "news.jsonl")
    clone(database_url, 100)
    own = "SELECT count(*) FROM newsrake_data.articles a JOIN newsrake_data.urls u ON u.id = url_id AND u.url = a.url"
    assert db.execute(own).fetchone() == (100,)
    assert ask(db, "SELECT sum(articles) FROM events") == ask(db, "SELECT count(*) FROM search('row')") == [(100,)]
    assert ask(db, "SELECT count(*) FROM search('rare1')") == ask(
        db, "SELECT count(*) FROM articles WHERE title ~ 'rare1'"
    )
