"""What one would build in a notebook: a linear SVM for each label, on the TF-IDF of the stemmed full text."""

from collections import Counter

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.common import Row, full_text, stems

MIN_EXAMPLES = 3


class Svm:
    def __init__(self, articles: list[Row]) -> None:
        words = [stems(full_text(article), article["language"]) for article in articles]
        self._features = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(words)

    def rankings(self, examples: dict[int, list[str]], tried: list[int]) -> list[list[str]]:
        """Learn from the labels of some articles, given by their numbers, and return five labels for each tried."""
        sizes = Counter(label for own in examples.values() for label in own)
        binarizer = MultiLabelBinarizer()
        targets = binarizer.fit_transform([x for x in own if sizes[x] >= MIN_EXAMPLES] for own in examples.values())
        svm = OneVsRestClassifier(LinearSVC(random_state=0)).fit(self._features[list(examples)], targets)
        return [
            binarizer.classes_[(-row).argsort()[:5]].tolist() for row in svm.decision_function(self._features[tried])
        ]
