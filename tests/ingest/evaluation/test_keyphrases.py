import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from ingest.evaluation.keyphrases import Outcome
from ingest.evaluation.keyphrases_roc import confusion, roc
from ingest.keyphrases.gold import match_keys
from ingest.text.language import language


def test_phrases_match_by_stems_whatever_the_punctuation():
    assert match_keys(["Wind-Farms", "wind farm", "…", "U.S."], language("en")) == ["wind farm", "u s"]


def test_agreement_by_article_and_pooled():
    outcome = Outcome([[True, False, True], [False]], [4, 1], np.zeros(0), np.zeros(0, bool), [])
    assert outcome.at(2) == pytest.approx((25, 12.5, 100 / 6))
    assert outcome.pooled() == pytest.approx((50, 40, 400 / 9))


def test_confusion():
    scores, labels = np.array([0.9, 0.5, 0.6, 0.1, 0.2, 0.3, 0.4]), np.array([1, 1, 0, 1, 0, 0, 0], bool)
    assert confusion(scores, labels, 0.5) == (2, 1, 1, 3)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0.0, 0.2, 0.5, 1.0]), st.booleans())))
def test_the_area_is_scikit_learns(pairs):
    scores, labels = map(np.array, zip(*pairs, (0.2, True), (0.5, False), strict=True))
    assert roc(scores, labels).area == pytest.approx(roc_auc_score(labels, scores))
