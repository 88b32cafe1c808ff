from dataclasses import replace
from math import exp, sqrt

import pytest

from ingest.analysis import Knowledge, analyse
from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.stoplist.figures import figures
from ingest.stoplist.learn import MIN_ARTICLES, compose, learn
from ingest.stoplist.tally import tallies_of
from tests.newsroom import FILLER, articles, counted

ARTICLES = articles(600)


def adding(sentence, where, made=ARTICLES):
    return [replace(a, body=f"{a.body} {sentence}") if where(a.id) else a for a in made]


def learnt(made, previous=()):
    return {stopword.word for stopword in learn(counted(made), previous)}


@pytest.mark.parametrize("without", [{}, {"categories": ()}, {"categories": (), "published": None}])
def test_filler_is_learnt_and_subjects_are_not(without):
    assert learnt([replace(article, **without) for article in ARTICLES]) == set(FILLER)


def test_figures_worked_by_hand():
    def story(category, body):
        return Article("", "", body, "en", categories=(category,))

    made = [story("local", "a pier pier Pier")] * 8 + [story("local", "a b c d")] * 12
    made += [story("world", "a pier c d")] * 2 + [story("world", "a b c d")] * 18
    found = figures(counted(made).tables, ["pier"])
    a, b, c, d = 8.5, 2.5, 12.5, 18.5
    assert found.document_frequency.item() == 10
    assert found.odds_ratio.item() == pytest.approx(a * d / (b * c) / exp(2 * sqrt(1 / a + 1 / b + 1 / c + 1 / d)))
    assert found.burstiness.item() == pytest.approx(40 * (1 - exp(-26 / 40)) / 10)
    assert found.capitalised.item() == pytest.approx(8 / 26)


def test_a_word_of_one_category_is_kept_though_it_is_never_repeated():
    assert "offside" not in learnt(adding("It was offside.", lambda number: number % 6 == 0))
    assert "offside" in learnt(adding("It was offside.", lambda number: number % 7 == 0))


@pytest.mark.parametrize("span", [range(100, 125), range(200, 400)])
def test_a_running_story_is_kept(span):
    made = adding("It is quarantined.", span.__contains__, [replace(a, categories=()) for a in ARTICLES])
    assert "quarantined" not in learnt(made)
    assert "quarantined" in learnt([replace(article, published=None) for article in made])


def test_names_and_rare_words_are_kept():
    assert "norway" not in learnt(adding("It is in Norway.", lambda number: True))
    assert "seldom" not in learnt(adding("It is seldom so.", lambda number: number % 61 == 0))


def test_a_word_in_half_the_articles_is_learnt_however_it_is_spread():
    assert "reuter" in learnt(adding("It is reuter, reuter, reuter.", lambda number: number % 3))


def test_a_noun_is_held_to_a_stricter_limit_and_takes_its_forms_along():
    made = adding("It is music, quickly.", lambda number: number % 7 == 0)
    made = adding("It is music, quickly.", lambda number: number % 35 in (0, 7) and number % 70 != 7, made)
    made = adding("It is musics.", lambda number: number % 11 == 0, made)
    assert 1.18 < figures(counted(made).tables, ["music"]).burstiness.item() < 1.3
    assert learnt(made) - set(FILLER) == {"quickly"}


def test_a_listed_word_stays_just_past_a_limit_but_not_far_past():
    made = articles(800)
    near = adding("It is seldom so.", lambda number: number % 43 == 0, made[:790])
    assert "seldom" not in learnt(near)
    assert "seldom" in learnt(near, ["seldom"])
    assert "seldom" not in learnt(adding("It is seldom so.", lambda number: number % 61 == 0, made), ["seldom"])


def test_learning_in_parts_gives_the_same_list():
    counts, words, counted_articles = Counts("en"), [], tallies_of(ARTICLES)
    for start in range(0, 600, 100):
        counts.fold(counted_articles[start : start + 100])
        words = [stopword.word for stopword in learn(counts, words)]
    assert set(words) == set(FILLER)


def test_a_small_corpus_teaches_only_a_language_with_no_list():
    few = ARTICLES[: MIN_ARTICLES - 1]
    assert not learnt(few)
    assert {"the", "and"} <= learnt([replace(article, language="und") for article in few])


def test_the_list_in_use_joins_standard_learnt_and_pinned_words():
    counts = counted(ARTICLES)
    pins = {"Market": True, "likely": False, "against": False, "zeppelin": True}
    rows = {row.word: row for row in compose(counts, learn(counts), pins)}
    assert [rows[word].origin for word in ("the", "tuesday", "new", "market")] == ["standard"] * 2 + [
        "corpus",
        "pinned",
    ]
    assert "likely" not in rows and "against" not in rows
    assert rows["the"].document_frequency == 600
    assert rows["new"].odds_ratio < 3 < rows["market"].odds_ratio
    assert rows["zeppelin"] == ("zeppelin", "pinned", 0, None, None, None)


@pytest.mark.parametrize(
    "body",
    [
        "The new ferry is in New York.",
        "New York is to have a new ferry.",
        'He said: "New York is to have a new ferry."',
    ],
)
def test_a_learnt_word_breaks_no_name(body):
    corpus = Corpus.from_counts(counted(ARTICLES))
    found = analyse(
        Article("", "", body, "en"), Extractor(KeyphraseOptions(method="rake")), Knowledge(corpus)
    ).keyphrases
    assert {keyphrase.phrase for keyphrase in found} == {"New York", "ferry"}
