import pickle
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import MAX_LISTED, Counts
from ingest.stoplist.groups import GROUPS, groups_of
from ingest.stoplist.sketch import GRAMS, keys_of
from ingest.stoplist.statistics import Statistics
from ingest.stoplist.tables import Tables
from ingest.stoplist.tally import MAX_WORDS, Tally, tallies_of
from ingest.text.arrays import extend, hashes
from tests.newsroom import articles, counted

TALLIES = tallies_of(articles(150))


def folded(added, removed=()):
    counts = Counts("en")
    counts.fold(added, removed)
    return counts


DIGEST = folded(TALLIES).digest()


def story(body, **fields):
    return Article("", "", body, "en", **fields)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.permutations(TALLIES), st.integers(0, len(TALLIES)))
def test_order_batching_and_storage_change_nothing(shuffled, cut):
    counts = Counts.from_bytes("en", folded(shuffled[:cut]).to_bytes())
    counts.fold(shuffled[cut:])
    whole = folded(TALLIES)
    assert (counts.digest(), counts.articles, counts.tables.spellings) == (whole.digest(), 150, whole.tables.spellings)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text(), st.text(), st.lists(st.text(), max_size=12), st.sampled_from(["en", "nb", "tr", "el", "zh", "und"]))
def test_removing_any_article_undoes_adding_it(title, body, categories, language):
    extra = tallies_of([Article(title, "", body, language, categories=tuple(categories))])
    counts = folded(TALLIES + extra * 3)
    assert counts.articles == 153
    counts.fold([], extra * 3)
    assert counts.digest() == DIGEST


@pytest.mark.parametrize("size", [5, MAX_LISTED, MAX_LISTED + 1, 150])
def test_counts_shrink_back_through_storage(size):
    counts = Counts.from_bytes("en", folded(iter(TALLIES[:size])).to_bytes())
    assert counts.articles == size
    counts.fold([], iter(TALLIES[2:size]))
    assert Counts.from_bytes("en", counts.to_bytes()).digest() == folded(TALLIES[:2]).digest()


def test_a_removal_may_be_folded_before_its_addition():
    counts = Counts.from_bytes("en", folded(TALLIES[:2], TALLIES[2:3]).to_bytes())
    counts.fold(TALLIES[2:3])
    assert counts.digest() == folded(TALLIES[:2]).digest()


def test_a_revision_replaces_the_old_text():
    counts = folded(TALLIES[:10])
    counts.fold([TALLIES[10]], [TALLIES[0]])
    assert counts.digest() == folded(TALLIES[1:11]).digest() != folded(TALLIES[:10]).digest()


def test_words_are_counted_once_an_article_whatever_their_case():
    counts = counted([story("Pier, pier and PIER."), story("A pier and a ferry.")])
    assert counts.tables.document_frequency(keys_of(hashes(["pier", "ferry", "bridge", "and"]))).tolist() == [
        2,
        1,
        0,
        2,
    ]


def test_statistics_of_stems_and_phrases():
    counts = counted([story("The wind farm is one of two wind farms."), story("We like Wind. Farm work is hard.")])
    statistics = Statistics.from_bytes(counts.statistics().to_bytes())
    wind = statistics.stems(hashes(["wind"]))
    assert {name: value.item() for name, value in wind._asdict().items() if name != "after_verbal"} == {
        "df": 2,
        "repeated_df": 1,
        "occurrences": 3,
        "telling": 3,
        "capitalised": 1,
        "after_nominal": 1,
        "after_stop": 3,
        "before_stop": 1,
    }
    assert np.ravel(statistics.phrases(extend(hashes(["wind"]), hashes(["farm"])), np.array([2]))).tolist() == [1, 1]
    assert statistics.stems(hashes(["the", "unseen"])).df.tolist() == [0, 0]


def test_crowded_slots_do_not_make_unseen_phrases_frequent():
    chance = np.random.default_rng(0)
    grams = np.stack([chance.poisson(400, GRAMS.size), chance.poisson(20, GRAMS.size)]).astype(np.int32)
    frequent = hashes(["frequent"])
    grams[0, GRAMS.slots(keys_of(frequent))] += 100_000
    tables = Tables()
    tables.grams = grams
    statistics = tables.statistics()
    unseen = statistics.phrases(hashes(map(str, range(1000))), np.full(1000, 2)).df
    assert np.median(unseen) == 0
    assert (unseen > statistics.noise[1]).mean() < 0.08
    assert statistics.phrases(frequent, np.array([2])).df.item() == pytest.approx(100_000, rel=0.05)


def test_only_frequent_words_are_spelt():
    spelt = set(counted(articles(300)).tables.spellings.values())
    assert "expected" in spelt
    assert not any(word.startswith("item") for word in spelt)


def test_spellings_are_forgotten_as_a_word_grows_rare():
    counts = counted([story("A zeppelin.")] * 3)
    assert set(counts.tables.spellings.values()) == {"zeppelin"}
    counts.fold(TALLIES * 3)
    assert "zeppelin" not in counts.tables.spellings.values()


def test_sizes_are_bounded():
    assert len(folded(TALLIES[:1]).to_bytes()) < 5_000
    huge = story(" ".join(f"w{number}x" for number in range(4 * MAX_WORDS)))
    assert Tally.from_bytes(tallies_of([huge])[0]).length == MAX_WORDS
    for number in range(1, 3000, 7):
        tags = tuple(f"tag {number} {other}" for other in range(50))
        groups = groups_of(story("", categories=tags, published=datetime(number, 5, 5, tzinfo=UTC)))
        assert max(groups) < GROUPS and len(groups) <= 24


def test_categories_count_the_same_in_any_case_and_order():
    plain = story("A pier.", categories=("sport", "local"))
    assert tallies_of([plain]) == tallies_of([replace(plain, categories=("Local ", "SPORT", "sport"))])


@pytest.mark.parametrize("data", [b"", b"\x63 later format", b"\x01 not compressed"])
def test_unreadable_bytes_get_a_message(data):
    for read in (Statistics.from_bytes, lambda data: Counts.from_bytes("en", data)):
        with pytest.raises(InputError, match="counts"):
            read(data)


def test_an_unreadable_tally_gets_a_message():
    with pytest.raises(InputError, match="counts"):
        folded([b"\x63" + TALLIES[0][1:]])


@pytest.mark.parametrize("size", [0, 1, 60])
def test_a_corpus_of_any_size_can_be_sent_to_a_worker(size):
    corpus = pickle.loads(pickle.dumps(Corpus.from_tallies("en", TALLIES[:size])))
    assert corpus.articles == size
    assert bool(corpus.learnt) == (size == 60)
