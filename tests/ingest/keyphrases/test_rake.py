from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.analysis import analyse
from ingest.article.model import Article
from ingest.errors import UsageError
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions

DEFAULT = KeyphraseOptions(method="rake")
PLAIN = replace(DEFAULT, word_score="ratio", stem=False, trigrams=False, nouns_only=False, cluster=False)
# Occurrences, as section and length of candidate:
#   pier: title 2, lead 1, body 3    vote: title 2, body 1
#   council: lead 2    harbour: lead 2, body 3    repair: body 3
WORKED = Article("pier vote", "harbour council, pier", "harbour pier repair, vote", "en")


def keyphrases(text, options=DEFAULT, language="en", **changes):
    article = text if isinstance(text, Article) else Article("", "", text, language)
    return analyse(article, Extractor(replace(options, **changes))).keyphrases


def scores(*arguments, **changes):
    return {found.phrase: found.score for found in keyphrases(*arguments, **changes)}


@pytest.mark.parametrize(
    ("word_score", "weights", "pier", "vote", "council", "harbour", "repair"),
    [
        ("frequency", (9, 6, 1), 3, 2, 1, 2, 1),
        ("degree", (1, 1, 1), 6, 3, 2, 5, 3),
        ("ratio", (1, 1, 1), 2, 1.5, 2, 2.5, 3),
        ("degree", (9, 6, 1), 27, 19, 12, 15, 3),
        ("ratio", (9, 6, 1), 9, 9.5, 12, 7.5, 3),
    ],
)
def test_example_worked_by_hand(word_score, weights, pier, vote, council, harbour, repair):
    found = scores(WORKED, PLAIN, word_score=word_score, weights=weights)
    assert found == {
        "pier vote": pier + vote,
        "harbour council": harbour + council,
        "pier": pier,
        "harbour pier repair": harbour + pier + repair,
        "vote": vote,
    }
    assert list(found.values()) == sorted(found.values(), reverse=True)


def test_top_is_a_number_or_a_third():
    text = "pier, ferry, bridge, tunnel, harbour, canal, dock"
    assert list(scores(text, top="third")) == ["pier", "ferry"]
    assert len(scores(text, top=3)) == 3
    assert list(scores("pier", top="third")) == ["pier"]


def test_a_cluster_scores_the_phrases_that_contain_it():
    assert scores(WORKED, PLAIN, cluster=True) == {"pier": 9 + 18.5 + 19.5, "vote": 9.5 + 18.5, "harbour council": 19.5}
    assert scores("pier, pier pier", PLAIN, cluster=True, word_score="frequency") == {"pier": 3 + 6}


def test_a_trigram_must_occur_twice():
    text = "The axis of evil is a figure of speech. The axis of evil is here."
    assert scores(text, PLAIN, trigrams=True) == scores(text, PLAIN) | {"axis of evil": 2}
    assert "axis, of evil" not in scores("An axis, of evil. An axis, of evil.", trigrams=True)
    assert "axis 2 evil" not in scores("An axis 2 evil. An axis 2 evil.", trigrams=True)
    assert "axis of evil" not in scores(text, trigrams=True, max_words=2)


def test_a_trigram_takes_a_whole_name():
    found = scores("It is the Bank of New York. We are at the Bank of New York.", trigrams=True)
    assert set(found) == {"Bank of New York"}


def test_proper_nouns_go_before_candidates_are_formed():
    assert scores("It is by goalkeeper Ada Quill.", PLAIN, proper_nouns=False) == {"goalkeeper": 1}


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("en", "The ferry is beautiful, and it arrived in Oslo.", {"ferry", "Oslo"}),
        ("nb", "Brannsjefen er vakker, og han kjøpte en sykkel.", {"Brannsjefen", "sykkel"}),
        ("nn", "Brannsjefen er ikkje vakker, og ho kjøpte ein sykkel.", {"Brannsjefen", "sykkel"}),
        ("und", "alpha, beta", {"alpha", "beta"}),
    ],
)
def test_the_noun_filter_by_word_bank(language, text, kept):
    assert set(scores(text, language=language, nouns_only=True)) == kept


def test_the_noun_filter_comes_after_scoring():
    assert scores("a beautiful ferry is beautiful", PLAIN, nouns_only=True) == {"beautiful ferry": 3.5}


def test_a_long_run_is_no_phrase():
    text = "The flood barrier is here. " * 5 + "A regional coastal engineering advisory panel deputy chair election."
    assert list(scores(text)) == ["flood barrier"]
    assert len(scores(text, max_words=8)) == 2


def test_words_with_digits_and_hyphens_stay_whole():
    text = "The COVID-19 vaccine was guarded by G4S. A long-term contract for the F-35 was signed in 2024."
    assert set(scores(text)) - {"guarded", "signed"} == {"COVID-19 vaccine", "G4S", "long-term contract", "F-35"}


def test_apostrophes_leave_no_fragments():
    text = "The council’s budget isn’t ready and they’ll miss the deadline."
    assert scores(text) == scores(text.replace("’", "'"))
    assert {"council", "budget", "deadline"} <= set(scores(text)) <= {"council", "budget", "ready", "miss", "deadline"}


def test_an_abbreviation_stays_in_its_name():
    assert set(scores("The U.S. Senate is in recess. A vote in the U.S. Senate is due.")) == {
        "U.S. Senate",
        "recess",
        "vote",
    }


def test_inflections_are_one_entry_in_a_form_from_the_text():
    text = "Wind Farms are on the rise. The wind farm is new. Talks on wind farms are over."
    [found] = [found for found in keyphrases(text) if "wind" in found.key]
    assert (found.phrase, found.key) == ("wind farm", "wind farm")
    assert [text[start:end] for start, end in found.offsets] == ["Wind Farms", "wind farm", "wind farms"]
    assert {"wind farm", "wind farms"} <= set(scores(text, stem=False))


def test_turkish_capitals():
    found = keyphrases("İZMİR LİMANI ve İzmir Limanı için karar. IRMAK ve ırmak.", language="tr")
    assert [(each.phrase, len(each.offsets)) for each in found] == [("İzmir Limanı", 2), ("ırmak", 2), ("karar", 1)]


def test_an_unspaced_script_gets_a_reason():
    analysis = analyse(Article("", "", "བོད་ཀྱི་སློབ་གྲྭ་གསར་པ་སྒོ་ཕྱེས།", "bo"), Extractor(DEFAULT))
    assert not analysis.keyphrases and "script" in analysis.note


def test_explain_shows_the_sum():
    first = Extractor(replace(PLAIN, cluster=True)).explain(WORKED)[0]
    assert first["words"] == [{"word": "pier", "frequency": 3, "degree": 27, "score": 9}]
    assert {row["phrase"]: row["score"] for row in first["absorbed"]} == {
        "pier vote": 18.5,
        "harbour pier repair": 19.5,
    }
    assert (first["phrase"], first["score"]) == ("pier", 47)


WORDS = st.sampled_from(["pier", "Piers", "of", "the", "New", "York", "7", ",", ".", "quickly", "'s", "\n\n", "桥"])
TEXTS = st.lists(WORDS, max_size=25).map(" ".join)
SWITCHES = dict.fromkeys(("stem", "trigrams", "nouns_only", "cluster", "proper_nouns"), st.booleans())
OPTIONS = st.builds(KeyphraseOptions, st.sampled_from(["rake", "textrank"]), max_words=st.integers(1, 12), **SWITCHES)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS, OPTIONS)
def test_phrases_are_distinct_short_ordered_and_stand_in_the_text(title, body, options):
    article = Article(title, "", body, "en")
    found = keyphrases(article, options)
    assert len({each.key for each in found}) == len(found)
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    assert [row["phrase"] for row in Extractor(options).explain(article)] == [each.phrase for each in found]
    for each in found:
        assert each.phrase in f"{title} | {body}"
        assert 1 <= len(each.phrase.split()) <= options.max_words
        assert all(getattr(article, each.section)[start:end].strip() for start, end in each.offsets)


@pytest.mark.parametrize(
    "wrong",
    [
        {"method": "yake"},
        {"word_score": "sum"},
        {"top": 0},
        {"top": "half"},
        {"max_words": 13},
        {"weights": (1, 1)},
        {"weights": (0, 0, 0)},
        {"weights": (1, -1, 1)},
        {"weights": (float("nan"), 1, 1)},
    ],
)
def test_a_wrong_option_is_named(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        KeyphraseOptions(**wrong)
