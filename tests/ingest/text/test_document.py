import pickle
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.model import Article
from ingest.text.arrays import extend, hashes
from ingest.text.document import Document
from ingest.text.patterns import PARAGRAPH, PUNCTUATION, SENTENCE, SPACE


def document(body, language="en", title=""):
    return Document(Article(title, "", body, language))


def words(found, chosen=None):
    return [found.written(at, at + 1) for at in range(len(found)) if chosen is None or chosen[at]]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "COVID-19, G4S and a long-term F-35", "COVID-19|G4S|and|a|long-term|F-35"),
        ("en", "The U.S. Senate's U.S.-led vote", "The|U.S.|Senate|'s|U.S.-led|vote"),
        ("en", "They’ll say it isn’t O’Neill", "They|’ll|say|it|isn’t|O’Neill"),
        ("en", "AT&T paid 1,000.50 at 09:30", "AT&T|paid|1,000.50|at|09:30"),
        ("en", "It ended.Then came vg.no", "It|ended|Then|came|vg.no"),
        ("en", "a pier--a long one", "a|pier|a|long|one"),
        ("fr", "L'homme d’État qu'on voit aujourd'hui", "L'|homme|d’|État|qu'|on|voit|aujourd'hui"),
        ("it", "dell'Unione l'anno", "dell'|Unione|l'|anno"),
        ("ca", "el col·legi", "el|col·legi"),
        ("sv", "EU:s budget", "EU:s|budget"),
        ("tr", "İzmir'de liman", "İzmir|'de|liman"),
        ("hi", "नई दिल्ली में बारिश।", "नई|दिल्ली|में|बारिश"),
        ("ta", "சென்னை மழை", "சென்னை|மழை"),
        ("ar", "الْحُكُومَةُ الْجَدِيدَةُ", "الْحُكُومَةُ|الْجَدِيدَةُ"),
        ("fa", "می\u200cرود خانه", "می\u200cرود|خانه"),
    ],
)
def test_words_stay_whole(language, text, expected):
    assert words(document(text, language)) == expected.split("|")


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "Café", unicodedata.normalize("NFD", "CAFÉ")),
        ("de", "Bundes\u00adtag", "Bundestag"),
        ("en", "O’Neill", "O'Neill"),
        ("en", "long‑term", "long-term"),
        ("tr", "IRMAK", "ırmak"),
        ("tr", "İZMİR", "izmir"),
        ("en", "İzmir", "Izmir"),
    ],
)
def test_spellings_of_one_word_fold_alike(language, one, other):
    first, second = document(f"{one} {other}", language).word
    assert first == second


def test_a_long_run_of_joints_is_read_in_one_pass():
    assert len(document("a://-" * 20_000)) == 20_000


def test_gaps():
    found = document("Mr. Hill met George W. Bush, at last. It was\nover\n\nNext")
    kinds = dict(zip(words(found), found.gap.tolist(), strict=True))
    assert [kinds[word] for word in ("Hill", "Bush", "over")] == [SPACE] * 3
    assert [kinds[word] for word in ("at", "It", "Next")] == [PUNCTUATION, SENTENCE, PARAGRAPH]


def test_sections():
    found = Document(Article("Pier vote", "It passed", "Work starts", "en"))
    assert found.section.tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("title", ["STORM CLOSES HULL FERRY PORT", "Storm Closes Hull Ferry Port"])
def test_a_headlines_capitals_make_no_names(title):
    found = document("A storm shut the port of Hull.", title=title)
    assert [word.lower() for word in words(found, found.proper)] == ["hull", "hull"]


def test_a_name_that_opens_a_sentence_is_whole_and_an_office_is_left_out():
    found = document("Kari Nordmann kom. Statsminister Ola Hansen gikk.", "nb")
    assert words(found, found.proper) == ["Kari", "Nordmann", "Ola", "Hansen"]


def test_hashes_are_fixed_for_ever():
    """Stored corpus counts are keyed by them."""
    found = document("wind farms")
    wind, farm = hashes(["wind", "farm"])
    assert found.stem.tolist() == [wind, farm] == [5401363755199370465, -5979439361125902029]
    assert found.ngrams(2)[1] == extend(np.array([wind]), np.array([farm]))


def test_a_pickled_document_shares_its_language():
    found = document("Wind farms grow")
    copy = pickle.loads(pickle.dumps(found))
    assert copy.language is found.language
    assert copy.key(0, 2) == "wind farm"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text() | st.text("aZé1 .'’-:/@\n\u0301\u00ad跨"), st.sampled_from(["en", "fr", "tr", "ja", "und"]))
def test_words_are_in_order_and_hold_every_letter(text, language):
    found = document(text, language)
    assert (found.start < found.end).all()
    assert (found.end[:-1] <= found.start[1:]).all()
    assert sum(map(str.isalpha, "".join(words(found)))) == sum(map(str.isalpha, text))
    assert len(found.name_joints) == len(found) + 1
