import pytest
import wordfreq

from benchmarks.build_word_lists import stop_words
from ingest.text import frequencies
from ingest.text.frequencies import LEVELS_A_DECADE, NO_LIST, RARE, Frequencies
from ingest.text.word_classes import languages_with_classes
from ingest.text.wordlists import spacy_stop_words

REBUILD = "the library has changed: run benchmarks/build_word_lists.py"


def test_the_shipped_stop_words_are_those_of_spacy():
    lists = stop_words()
    assert len(lists) > 60
    assert [code for code, words in lists.items() if spacy_stop_words(code) != set(words) and code != "nn"] == [], (
        REBUILD
    )


@pytest.mark.parametrize("code", languages_with_classes())
def test_the_shipped_frequencies_are_those_of_wordfreq(code):
    assert (frequencies.FOLDER / f"{code}.table").read_bytes() == frequencies.derive(code), REBUILD


@pytest.mark.parametrize(("code", "common", "rarer"), [("en", "the", "harbour"), ("fi", "ja", "satama")])
def test_levels_follow_the_zipf_scale_whether_shipped_or_not(code, common, rarer):
    level = Frequencies(code).level
    decades = wordfreq.zipf_frequency(common, code, "small") - wordfreq.zipf_frequency(rarer, code, "small")
    assert level(common) - level(rarer) == pytest.approx(decades * LEVELS_A_DECADE, abs=1)
    assert level("qzxqzx") == RARE


def test_a_language_without_a_list_has_no_levels():
    assert Frequencies("se").level("ja") == NO_LIST
