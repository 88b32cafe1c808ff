"""The SQL function `search`, asked as the reader role."""

import psycopg
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from schema.database import connect
from schema.migrate import migrate
from tests.conftest import administer, database_named
from tests.stock import store

# A language, and forms of which each finds all the others.
SAME = [
    ("en", "ferry ferries"),
    ("en", "tax taxes taxed"),
    ("en", "hope hoped hoping"),
    ("en", "ban banned bans"),
    ("en", "crisis crises"),
    ("en", "grandchild grandchildren"),
    ("en", "spokeswoman spokeswomen"),
    ("en", "wolf wolves"),
    ("en", "withdraw withdrew withdrawn"),
    ("nb", "kommune kommunen kommunenes kommuner"),
    ("nb", "lærer læreren lærere lærernes"),
    ("nb", "seer seeren seere seerne"),
    ("da", "bil bilen bilerne"),
    ("nb", "sykkel sykkelen sykler syklene"),
    ("nb", "medlem medlemmet medlemmer"),
    ("nb", "lærebok læreboka lærebøkene"),
    ("nb", "museum museet museer"),
    ("nb", "kjøpesenter kjøpesenteret kjøpesentre"),
    ("nb", "aktuell aktuelt aktuelle"),
    ("nb", "kjøpe kjøpte kjøpt"),
    ("nb", "overta overtok overtatt"),
    ("nn", "fiskar fiskaren fiskarane"),
    ("nn", "regjering regjeringa regjeringar"),
    ("da", "hotel hotellet hotellerne"),
    ("sv", "skola skolan skolorna"),
    ("de", "Krankenhaus Krankenhäuser Krankenhäusern"),
    ("nl", "spoorbaan spoorbanen"),
    ("fr", "hôpital hôpitaux"),
    ("es", "inundación inundaciones"),
    ("pt", "eleição eleições"),
    ("it", "parco parchi"),
    ("ru", "выборы выборов выборах"),
    ("pl", "wybory wyborów wyborach"),
    ("fi", "koulu koulussa koulun"),
    ("tr", "seçim seçimler seçimlerde"),
    ("ar", "حكومة الحكومة والحكومة"),
]
APART = [
    ("en", "hospital hospitality"),
    ("nb", "leserne lese"),
    ("nb", "bydd by"),
    ("en", "universe university"),
    ("en", "new news"),
    ("en", "hop hoping"),
    ("en", "will willing"),
    ("en", "Don don't"),
    ("nb", "kor kort"),
    ("nb", "hel heller"),
    ("nb", "får far"),
    ("nb", "Støre store"),
]
# A language, a text, and queries that find it.
SPELT = [
    ("en", "Mr Blair’s plan", ["blair", "BLAIR'S", '"blair plan"', "“Blair’s plan”", "«blair plans»"]),
    ("en", "a COVID‑19 jab", ["covid", "covid-19", '"Covid 19 jab"']),
    ("en", "and/or <b>gaps</b>,like.This", ["or gaps", '"like this"']),
    ("en", "Recep Erdoğan, Kylian Mbappé", ["erdogan", "Erdoğan", "MBAPPE", "Mbappe\u0301"]),
    ("en", "The Who at St. Ives", ['"the who"', '"St Ives"', "the who at"]),
    ("en", "3.5% less CO₂", ["3.5", "co2"]),
    ("nb", "«Økonomien» på epost", ["ØKONOMI", "økonomi", "e-post", "økono*"]),
    ("nb", "EØS-avtalen og sam\u00adarbeidet", ["eøs", "EØS-avtale", "avtaler", "samarbeid"]),
    ("de", "die Straße in München", ["STRASSE", "münchen"]),
    ("fr", "le prix de l’énergie", ["énergie", "l'énergie", '"prix de l\'energie"']),
    ("el", "ο δρόμος", ["ΔΡΟΜΟΣ"]),
    ("ja", "東京都の小池知事がiPhoneを買った", ["東京", "小池 知事", "iphone"]),
    ("zh", "北京大学的学生", ["北京", "大学 学生"]),
    ("ko", "서울에서 열린 회의", ["서울"]),
    ("th", "นายกรัฐมนตรีไปกรุงเทพ", ["กรุงเทพ"]),
    ("und", "zzyzx", ["Zzyzx"]),
]


def found(db, query, language=None):
    """In the order of the results."""
    with db.transaction():
        db.execute("SET LOCAL ROLE newsrake_reader")
        return [id_ for (id_,) in db.execute("SELECT article_id FROM search(%s, language => %s)", [query, language])]


def text(db, body, language="en", **columns):
    return store(db, language=language, **{"title": "", "body": body} | columns)


def test_each_form_of_a_word_finds_all_the_others(db):
    ids = [{text(db, form, language) for form in forms.split()} for language, forms in SAME]
    for (language, forms), wanted in zip(SAME, ids, strict=True):
        assert {form: set(found(db, form, language)) for form in forms.split()} == dict.fromkeys(forms.split(), wanted)


def test_words_that_only_look_alike_stay_apart(db):
    ids = {word: [text(db, word, language)] for language, words in APART for word in words.split()}
    assert {word: found(db, word) for word in ids} == ids


def check_spellings(db):
    ids = [text(db, body, language) for language, body, _ in SPELT]
    wanted = {query: [id_] for id_, (*_, queries) in zip(ids, SPELT, strict=True) for query in queries}
    assert {query: found(db, query) for query in wanted} == wanted
    assert found(db, "京東") == found(db, "北大") == []


def test_case_accents_punctuation_and_scripts(db):
    check_spellings(db)


def test_the_same_where_the_database_knows_only_ascii_letters(servers):
    provider = "" if psycopg.connect(servers.database_url).info.server_version < 150000 else "LOCALE_PROVIDER libc"
    administer(servers, f"CREATE DATABASE ascii TEMPLATE template0 ENCODING UTF8 LOCALE 'C' {provider}")
    url = database_named(servers, "ascii")
    engine = connect(url, "report")
    migrate(engine)
    engine.dispose()
    with psycopg.connect(url, autocommit=True, options="-csearch_path=newsrake") as db:
        assert db.execute("SELECT lower('Ø')").fetchone() == ("Ø",)
        check_spellings(db)
    administer(servers, "DROP DATABASE ascii WITH (FORCE)")


def test_a_name_has_a_genitive_and_no_other_form(db):
    jensen, jensens = text(db, "Det sier Siv Jensen.", "nb"), text(db, "Han tok Jensens plass.", "nb")
    jens = [text(db, "Det sier Jens.", "nb"), text(db, "Det säger Jens.", "sv")]
    williams, william = text(db, "A win for Serena Williams."), text(db, "A son for Prince William.")
    parties = {text(db, "A win for the Democrats."), text(db, "She is a Democrat.")}
    for query in ("Jensen", "jensen", "Jensens"):
        assert set(found(db, query)) == {jensen, jensens}
    assert sorted(found(db, "Jens")) == jens
    assert (found(db, "Williams"), found(db, "william")) == ([williams], [william])
    assert set(found(db, "Democrats")) == parties
    prices = {text(db, body) for body in ("Says Katie Price.", "The price is low.", "Some prices rose.")}
    assert set(found(db, "Price")) == prices


def test_phrases_alternatives_and_exclusions(db):
    price = text(db, "The oil prices fell in Norway.")
    apart = text(db, "The price of oil. War in the Gulf.")
    parted = text(db, "Prices rise in the war on gas.", title="No more oil")
    every = {price, apart, parted}
    answers = {
        "oil price": every,
        '"oil price"': {price},
        '"oil price': {price},
        '"price of oil"': {apart},
        '"war in the gulf"': {apart},
        '"war on the gulf"': set(),
        "price fall": {price},
        '"price fall"': set(),
        "norway or gulf": {price, apart},
        "war norway OR gulf": {apart},
        '"oil price" or gas': {price, parted},
        "oil AND gas": {parted},
        "oil -norway": {apart, parted},
        "oil NOT norway": {apart, parted},
        'oil -"oil price"': {apart, parted},
        "norway or gulf -wars": {price},
        "-war": {price},
        "-war -norway": set(),
        "the": every,
        "or oil or": every,
        "oil - price": every,
        "nor*": {price},
    }
    assert {query: set(found(db, query)) for query in answers} == answers
    for nothing in (None, "", " ", '""', "-", "*", "!&|()<->:'\\", "or"):
        assert found(db, nothing) == []


def test_headlines_come_first_then_keyphrases_then_the_newest(db):
    older, newer = (text(db, "on the ferries", days_ago=days) for days in (9, 1))
    minor = store(db, "one", "two", "three", "four", "five", "ferry", days_ago=3)
    major = store(db, "ferry terminal", days_ago=4)
    headline = text(db, "", title="Ferries stop", days_ago=5)
    both = store(db, "ferries", title="Ferry stops", days_ago=6)
    assert found(db, "ferry") == [both, headline, major, minor, newer, older]
    assert [score for (score,) in db.execute("SELECT score FROM search('ferry')")] == [7, 5, 3, 2, 1, 1]


def test_languages(db):
    english, bokmal, nynorsk = (text(db, "film", language) for language in ("en", "nb", "nn"))
    assert found(db, "film", "EN") == found(db, "filming") == [english]
    assert (found(db, "filmene", "nn"), sorted(found(db, "film", "no"))) == ([nynorsk], [bokmal, nynorsk])
    assert found(db, "film", "sv") == []


def test_the_index_follows_changes_by_hand(db):
    article = text(db, "a ferry")
    db.execute("UPDATE articles SET body = 'en tunnel', language = 'nb'")
    assert (found(db, "ferry"), found(db, "tunnelen")) == ([], [article])
    db.execute("DELETE FROM articles")
    assert found(db, "-ferry") == []


def test_no_text_is_too_long_or_odd_to_store(db):
    words = " ".join(f"{n:x}" for n in range(300_000))
    han = "".join(map(chr, range(0x20000, 0x2A6D0))) * 4
    ids = [text(db, body, title=f"needle {body}") for body in (words, "𐌰" * 200_000, han, "ﬃ" * 200_000)]
    assert sorted(found(db, "needle")) == ids
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="300 characters"):
        found(db, "needle " * 50)


ODD = st.text(
    st.sampled_from("ab s\"'’-*\\|&!():<>^#+.%é東\u00ad\u0301\n") | st.characters(codec="utf-8", min_codepoint=1)
)


@settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(typed=ODD)
def test_any_query_is_answered_and_any_text_is_found_by_quoting_it(db, typed):
    with db.transaction(force_rollback=True):
        quoted = "needle " + typed.translate(dict.fromkeys(map(ord, '"“”„«»「」\n\f'), " ")) + " pin"
        article = text(db, quoted)
        assert set(found(db, typed)) <= {article}
        assert found(db, f'"{quoted}"') == [article]
