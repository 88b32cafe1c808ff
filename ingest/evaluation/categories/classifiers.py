"""The thesis's two classifiers, on bags of hashed features."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ingest.errors import MissingExtraError
from ingest.text.arrays import Bools, Hashes

try:
    from scipy.sparse import csr_matrix
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC
except ImportError as error:
    raise MissingExtraError("ml") from error


def count_matrix(bags: Sequence[Hashes]) -> Any:
    features, columns = np.unique(np.concatenate(bags), return_inverse=True)
    starts = np.cumsum([0, *map(len, bags)])
    matrix = csr_matrix((np.ones(len(columns)), columns, starts), shape=(len(bags), len(features)))
    matrix.sum_duplicates()
    return matrix


def accuracies(counts: Any, labels: Sequence[Sequence[int]], test: Bools) -> tuple[float, float]:
    """Return the percentage of test articles that a linear SVM, and naive Bayes, put in one of their categories.

    An article with several categories is a training example of each.
    """
    rows, classes = np.array([(row, label) for row in np.flatnonzero(~test).tolist() for label in labels[row]]).T
    training = counts[rows]
    seen = np.flatnonzero(training.getnnz(axis=0))
    training, testing = training[:, seen], counts[test][:, seen]
    if len(seen) and classes.min() < classes.max():
        weighting = TfidfTransformer(sublinear_tf=True)
        with warnings.catch_warnings():
            # Many small categories look like a regression problem to scikit-learn.
            warnings.simplefilter("ignore", UserWarning)
            svm = LinearSVC(dual=True, tol=0.01, random_state=0).fit(weighting.fit_transform(training), classes)
            guesses = [
                svm.predict(weighting.transform(testing)),
                MultinomialNB().fit(training, classes).predict(testing),
            ]
    else:
        guesses = [np.full(testing.shape[0], np.bincount(classes).argmax())] * 2
    truth = [labels[row] for row in np.flatnonzero(test).tolist()]
    svm_right, bayes_right = (sum(g in own for g, own in zip(guess.tolist(), truth, strict=True)) for guess in guesses)
    return 100 * svm_right / len(truth), 100 * bayes_right / len(truth)
