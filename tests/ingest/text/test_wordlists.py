import pytest
import wordfreq

from benchmarks.language_data.build_word_lists import levels, spacy_lists
from ingest.text import frequencies
from ingest.text.frequencies import LEVELS_A_DECADE, NO_LIST, RARE, Frequencies
from ingest.text.table import Table
from ingest.text.wordlists import KINDRED, spacy_words

REBUILD = "the library has changed: run python -m benchmarks.language_data.build_word_lists"


def test_the_shipped_lists_are_those_of_spacy():
    lists = spacy_lists()
    assert len(lists) > 60
    for code in lists.keys() - KINDRED.keys():
        for kind, words in lists[code].items():
            assert spacy_words(code, kind) == set(words.splitlines()), REBUILD


@pytest.mark.parametrize("code", sorted(wordfreq.available_languages("small")))
def test_the_shipped_frequencies_are_those_of_wordfreq(code):
    assert dict(Table.shipped(frequencies.FOLDER, code, str).items()) == levels(code), REBUILD


@pytest.mark.parametrize(("code", "common", "rarer"), [("en", "the", "harbour"), ("fi", "ja", "satama")])
def test_levels_follow_the_zipf_scale(code, common, rarer):
    level = Frequencies(code).level
    decades = wordfreq.zipf_frequency(common, code, "small") - wordfreq.zipf_frequency(rarer, code, "small")
    assert level(common) - level(rarer) == pytest.approx(decades * LEVELS_A_DECADE, abs=1)
    assert level("qzxqzx") == RARE


def test_a_language_without_a_list_has_no_levels():
    assert Frequencies("se").level("ja") == NO_LIST
