import io
import random
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.model import Article
from ingest.labels.bag import bag_of
from ingest.labels.classifier import Classifier, classify, explain_labels
from ingest.labels.model import Model
from ingest.labels.training import ridge
from ingest.labels.training import train as training
from ingest.labels.training.report import report
from ingest.labels.training.selection import select
from ingest.labels.training.train import Example, train
from ingest.text.document import Document
from tests.beats import SUBJECTS, bag, document, subject_of, text


def examples(count, **options):
    return [Example(bag(n, subject_of(n), **options), (subject_of(n),)) for n in range(count)]


def accuracy(model, **options):
    return fmean(model.label(bag(n, subject_of(n), **options))[0].label == subject_of(n) for n in range(5000, 5150))


def chosen(model, article):
    return {label.label for label in model.label(article) if label.chosen}


@pytest.fixture(scope="module")
def model():
    return train(examples(150), []).model


def test_new_articles_get_their_subject_and_the_scores_add_up_to_one(model):
    assert fmean(chosen(model, bag(n, subject_of(n))) == {subject_of(n)} for n in range(1000, 1090)) > 0.95
    assert sum(label.score for label in model.label(bag(1000, "sport"))) == pytest.approx(1, abs=0.01)


def test_unlabelled_articles_make_few_examples_go_far():
    few, unlabelled = examples(15, words=4), [bag(n, subject_of(n), words=8) for n in range(100, 500)]
    assert accuracy(train(few, []).model, words=4) < 0.8
    assert accuracy(train(few, unlabelled).model, words=4) > 0.92


@pytest.mark.parametrize("among_the_unlabelled", [0, 100])
def test_an_article_on_another_subject_gets_none_chosen(among_the_unlabelled):
    model = train(examples(150), [bag(n, "opera") for n in range(among_the_unlabelled)]).model
    assert fmean(not chosen(model, bag(n, "opera")) for n in range(50, 150)) > 0.85


def test_an_empty_text_and_another_language_score_zero(model):
    for article in (document(""), document(text(1, "sport"), "de")):
        assert [(label.score, label.chosen) for label in model.label(bag_of(article))] == [(0, False)] * 3


def test_scores_are_as_sure_as_the_labels_allow():
    chance = random.Random(0)
    noisy = [
        Example(own, labels if chance.random() < 0.7 else (chance.choice(SUBJECTS),)) for own, labels in examples(600)
    ]
    model = train(noisy, []).model
    scores = [model.label(bag(n, subject_of(n)))[0].score for n in range(1000, 1200)]
    assert fmean(scores) == pytest.approx(0.8, abs=0.07)


def test_the_newest_are_set_aside_and_then_learnt_from():
    older = examples(120)
    newest = [Example(bag(n, "chess"), ("sport",)) for n in range(10)]
    newest += [example for example in examples(150)[120:] if example.labels != ("sport",)]
    trained = train(older + newest, [])
    assert {id(example) for example, _ in trained.set_aside} == set(map(id, newest))
    by_label = {row["label"]: row for row in report(older + newest, trained)["labels"]}
    assert by_label["sport"]["recall"] < 0.3 and by_label["money"]["recall"] > 0.8
    assert chosen(trained.model, bag(99, "chess")) == {"sport"}


def test_the_report_names_the_labels_that_are_confused():
    twins = [Example(bag(n, "money"), ("finance",)) for n in range(1000, 1050)]
    figures = report(examples(150) + twins, train(examples(150) + twins, []))
    assert {figures["confusions"][0]["label"], figures["confusions"][0]["taken_for"]} == {"money", "finance"}
    assert (figures["examples"], figures["set_aside"]) == (200, 40)


def test_an_article_may_have_several_labels():
    mixes = [("sport",), ("money",), ("health",), ("sport", "money"), ("money", "health")]
    model = train([Example(bag(n, *mixes[n % 5], words=12), mixes[n % 5]) for n in range(200)], []).model
    right = [chosen(model, bag(n, *mixes[n % 5], words=12)) == set(mixes[n % 5]) for n in range(1000, 1100)]
    assert fmean(right) > 0.9


def test_one_label_among_more_than_get_a_probability():
    model = train([Example(bag(n, f"beat{n % 40}", words=30), (str(n % 40),)) for n in range(240)], []).model
    assert fmean(chosen(model, bag(1000, f"beat{n}", words=30)) == {str(n)} for n in range(40)) > 0.9


def test_blocks_learn_as_well_as_one_solution(monkeypatch):
    monkeypatch.setattr(ridge, "BLOCK", 40)
    monkeypatch.setattr(training, "BLOCK", 40)
    trained = train(examples(300), [])
    assert accuracy(trained.model) > 0.95
    assert len(trained.set_aside) == 60


def test_among_many_tags_one_example_will_do_for_a_tag_that_is_named():
    def tagged(number, town):
        return Example(
            bag_of(document(f"{town} votes. {text(number, subject_of(number))}")), (subject_of(number), town)
        )

    towns = [f"Town{n}x" for n in range(110)]
    given = [tagged(n, towns[n % 110]) for n in range(440)] + [tagged(440, "Saltwick")]
    given.append(Example(bag(441, "sport"), ("sport", "Editor's pick")))
    selection = select(given)
    assert [(label, reason) for label, _, reason in selection.left_out] == [("Editor's pick", "too rare")]
    model = train(selection.examples, []).model
    found = model.label(tagged(1000, "Saltwick").bag)
    assert len(found) == 5 and {label.label for label in found[:2]} == {"money", "Saltwick"}


def test_each_language_of_the_examples_is_labelled():
    def norwegian(number, code):
        return bag_of(document(text(number, f"no{subject_of(number)}").replace(" and ", " og "), code))

    model = train(examples(240) + [Example(norwegian(n, "nb"), (subject_of(n),)) for n in range(90)], []).model
    assert fmean(chosen(model, norwegian(n, "nn")) == {subject_of(n)} for n in range(1000, 1060)) > 0.8


def test_a_stray_example_does_not_make_its_language_known():
    selection = select([*examples(30), Example(bag_of(document("Der Ball ist rund.", "de")), ("sport",))])
    assert (len(selection.examples), selection.stray_languages) == (30, {"de": 1})


def test_only_the_text_is_a_feature():
    article = Article("Title", "Lead", text(1, "sport"), "en")
    labelled = replace(article, section="Money", tags=("money",), categories=("money",), url="https://a.example/money")
    assert bag_of(Document(article)).stems.tobytes() == bag_of(Document(labelled)).stems.tobytes()


def test_a_stored_model_is_plain_arrays_and_labels_alike(model):
    data = model.to_bytes()
    with np.load(io.BytesIO(zstandard.decompress(data)), allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} <= set("biufU")
    assert Model.from_bytes(data).label(bag(7, "money")) == model.label(bag(7, "money"))


def test_the_terms_behind_a_label_are_its_subjects_and_add_up_to_its_score(model):
    article = document(text(1000, "sport", words=15))
    first = explain_labels(article, [Classifier(1, "topic", 1, None, model)])[0]
    assert first["label"] == "sport" and all(term["term"].startswith("sport") for term in first["terms"][:5])
    evidence = model.scorer.evidence(bag_of(article), 0, several=False)
    _, shares = model.scorer.shares(bag_of(article), evidence.labels[0])
    assert shares.sum() == pytest.approx(evidence.scores[0], abs=1e-4)


def test_a_classifier_for_one_language_gives_others_no_labels(model):
    classifiers = [Classifier(1, "english", 1, "en", model), Classifier(2, "norsk", 3, "nb", model)]
    [(english, norwegian)] = classify(document(text(1, "sport")), classifiers)
    assert english.labels[0].label == "sport" and norwegian == (2, 3, ())


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*text(1, "sport", "money").split(), "42", "…", "\n\n"]), max_size=40))
def test_any_text_gets_ordered_probabilities_and_at_most_one_choice(model, words):
    labels = model.label(bag_of(document(" ".join(words))))
    scores = [label.score for label in labels]
    assert scores == sorted(scores, reverse=True) and scores[-1] >= 0 and sum(scores) <= 1.001
    assert not any(label.chosen for label in labels[1:])


@pytest.mark.parametrize("bodies", [[f"word{n}x" for n in range(10)], [f"same {'word ' * n}" for n in range(10)]])
def test_examples_that_teach_nothing_give_a_model_that_is_unsure(bodies):
    given = [Example(bag_of(document(body)), ("ab"[n % 2],)) for n, body in enumerate(bodies)]
    assert all(0 <= label.score < 0.8 for label in train(given, []).model.label(bag_of(document("same word"))))
