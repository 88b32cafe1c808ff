from dataclasses import replace

import numpy as np
import pytest

from ingest.errors import InputError
from ingest.evaluation.categories.classifiers import accuracies, count_matrix
from ingest.evaluation.categories.experiment import Experiment
from ingest.evaluation.categories.labels import held_out, select
from ingest.evaluation.categories.variants import variants
from ingest.keyphrases.options import KeyphraseOptions
from ingest.text.stopwords import LEARNT
from tests.newsroom import articles

RAKE = KeyphraseOptions(method="rake", top="third")


def experiment(made, options=RAKE, whole_phrases=False):
    prepared = Experiment(select(made, 3, 5000), options, 3, 1, whole_phrases)
    list(prepared.learn_stoplists())
    return prepared


def test_small_universal_and_missing_categories_are_left_out():
    made = [
        replace(a, categories=(a.categories[0].upper() if a.id % 2 else a.categories[0], "News")) for a in articles(30)
    ]
    data = select([*made, replace(made[0], categories=("rare", "news")), replace(made[0], categories=())], 5, 5000)
    assert (data.categories, len(data.articles), data.read) == (["business", "politics", "sport"], 30, 32)


def test_a_sample_is_drawn_from_the_whole_input():
    ids = [article.id for article in select(iter(articles(300)), 5, 60).articles]
    assert len(ids) == 60 and 15 < sum(number >= 150 for number in ids) < 45


def test_one_category_is_too_few():
    with pytest.raises(InputError, match="two categories of 5 articles"):
        select(articles(12), 5, 5000)


def test_each_run_tests_every_article_once_in_stratified_folds():
    tests = np.array(list(held_out([[0]] * 20 + [[1]] * 5 + [[0, 2]] * 5, 5, 2)))
    assert (tests[:5].sum(axis=0) == 1).all() and (tests[5:].sum(axis=0) == 1).all()
    assert (tests[:, 20:25].sum(axis=1) == 1).all() and (tests[:, 25:].sum(axis=1) == 1).all()
    assert (tests[:5] != tests[5:]).any()


def test_any_of_an_articles_categories_is_a_right_guess():
    counts = count_matrix([np.array([feature]) for feature in (1, 1, 2, 2, 1, 2, 1, 2)])
    labels = [[0], [0], [1], [1], [0, 2], [1], [1, 2], [1]]
    assert accuracies(counts, labels, np.arange(8) >= 4) == (75, 75)


def test_with_no_features_the_commonest_category_is_guessed():
    counts = count_matrix([np.zeros(0, np.int64)] * 5)
    assert accuracies(counts, [[0], [1], [1], [0], [1]], np.arange(5) >= 3) == (50, 50)


@pytest.mark.parametrize("method", ["rake", "ranked"])
@pytest.mark.parametrize("whole_phrases", [False, True])
def test_subjects_give_the_category_away(method, whole_phrases):
    options = replace(RAKE, method=method, top=10)
    found = experiment(articles(90), options, whole_phrases).run(options)
    assert [row.stoplist for row in found] == ["corpus", "standard"]
    assert min(min(row.svm, row.bayes) for row in found) > 90


def test_meaningless_categories_score_as_chance_does():
    made = [replace(article, categories=(f"{article.id // 3 % 3}",)) for article in articles(180)]
    assert max(max(row.svm, row.bayes) for row in experiment(made).run(RAKE)) < 45


def test_a_stoplist_never_sees_its_test_articles():
    made = articles(90)
    test = next(held_out(select(made, 3, 5000).labels, 3, 1))
    prepared = experiment([replace(a, body=f"{a.body} So seldom.") if test[a.id] else a for a in made])
    last_marks = [
        {prepared.marks[article][chosen[article]][-1] for article in np.flatnonzero(test)}
        for chosen in prepared.learnt_marks
    ]
    assert [LEARNT in marks for marks in last_marks] == [False, True, True]


def test_the_grid_has_every_combination_once():
    rows = variants(RAKE, grid=True)
    assert len({row.options for row in rows[6:]}) == len({row.name for row in rows[6:]}) == 96
    assert rows[:6] == variants(RAKE, grid=False)
