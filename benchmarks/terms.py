"""How well an article's terms and keyphrases tell its category, beside its full text.

    python -m benchmarks.terms data/categories/*.jsonl

Each figure is the accuracy, in percent, of a linear SVM over five stratified folds. `extract` does not see the
categories. Terms keep their weights; the other features are stems, weighted by TF-IDF.
"""

from pathlib import Path
from statistics import fmean

from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.common import EXTRACT, Row, command_line, full_text, read_rows, run_blind, stems

FOLDS = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)


def terms(row: Row) -> dict[str, float]:
    return {term["term"]: term["weight"] for term in row["terms"]}


def best_phrases(row: Row, count: int) -> list[tuple[str, ...]]:
    return [stems(keyphrase["phrase"], row["language"]) for keyphrase in row["keyphrases"][:count]]


def ten_phrases(row: Row) -> list[str]:
    return [repr(phrase) for phrase in best_phrases(row, 10)]


def twenty_phrases_and_words(row: Row) -> list[str]:
    return [feature for phrase in best_phrases(row, 20) for feature in (repr(phrase), *phrase)]


def all_words(article: Row) -> tuple[str, ...]:
    return stems(full_text(article), article["language"])


def measure(articles: list[Row]) -> dict[str, float]:
    results = run_blind(EXTRACT, articles, answer="category").rows
    tfidf = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    features = {
        "terms": (FeatureHasher(alternate_sign=False), map(terms, results)),
        "10 phrases": (tfidf, map(ten_phrases, results)),
        "20 with words": (tfidf, map(twenty_phrases_and_words, results)),
        "full text": (tfidf, map(all_words, articles)),
    }
    categories = [article["category"] for article in articles]
    accuracy = {}
    for name, (vectorizer, rows) in features.items():
        classifier = make_pipeline(vectorizer, LinearSVC(random_state=0))
        accuracy[name] = 100 * cross_val_score(classifier, list(rows), categories, cv=FOLDS, error_score="raise").mean()
    return accuracy


def show(name: str, accuracy: dict[str, float]) -> None:
    print(f"{name:14}", *(f"{features} {percent:.1f}" for features, percent in accuracy.items()), sep="   ", flush=True)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("files", type=Path, nargs="+", help='JSON Lines of articles with a "category"')
    table = []
    for path in parser.parse_args().files:
        table.append(measure(read_rows(path)))
        show(path.stem, table[-1])
    if len(table) > 1:
        show("mean", {features: fmean(row[features] for row in table) for features in table[0]})


if __name__ == "__main__":
    main()
