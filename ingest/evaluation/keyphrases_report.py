"""The tables of `evaluate keyphrases`: agreement at each cut and above each score, and the model as a classifier."""

from collections.abc import Mapping, Sequence

from ingest.evaluation.keyphrases import Agreement, Outcome, mean
from ingest.evaluation.keyphrases_roc import Curve, confusion, roc

Row = dict[str, object]


def agreement_rows(outcomes: Mapping[str, Outcome], cuts: Sequence[int]) -> list[Row]:
    """Return a row for each set and cut, and the mean of several sets."""
    by_set = {name: [*map(found.at, cuts), found.pooled()] for name, found in outcomes.items()}
    rows = []
    for name, agreements in by_set.items():
        rows += _rows(name, len(outcomes[name].gold), cuts, agreements)
    if len(by_set) > 1:
        articles = sum(len(found.gold) for found in outcomes.values())
        means = [mean(at_cut) for at_cut in zip(*by_set.values(), strict=True)]
        rows += _rows("mean", articles, cuts, means)
    return rows


def _rows(name: str, articles: int, cuts: Sequence[int], agreements: Sequence[Agreement]) -> list[Row]:
    rows: list[Row] = []
    for k, agreement in zip((*cuts, "all"), agreements, strict=True):
        figures = {measure: round(value, 1) for measure, value in agreement._asdict().items()}
        rows.append({"set": name, "articles": articles, "k": k, **figures})
    return rows


def score_rows(outcomes: Mapping[str, Outcome], scores: Sequence[float]) -> list[Row]:
    """Say what keeping only the keyphrases from each score up would leave."""
    rows: list[Row] = []
    for name, found in outcomes.items():
        for score in scores:
            kept, precision = found.above(score)
            rows.append({"set": name, "from_score": score, "keyphrases": round(kept, 1), "gold": round(precision, 1)})
    return rows


def roc_curves(outcomes: Mapping[str, Outcome]) -> dict[str, Curve]:
    """Return a curve for each set that has both gold candidates and others."""
    mixed = {name: found for name, found in outcomes.items() if found.labels.any() and not found.labels.all()}
    return {name: roc(found.scores, found.labels) for name, found in mixed.items()}


def classification_rows(outcomes: Mapping[str, Outcome], curves: Mapping[str, Curve], threshold: float) -> list[Row]:
    rows: list[Row] = []
    for name, curve in curves.items():
        matrix = confusion(outcomes[name].scores, outcomes[name].labels, threshold)
        rates = {"accuracy": round(matrix.accuracy, 1), "candidate_recall": round(matrix.recall, 1)}
        rows.append({"set": name, **matrix._asdict(), **rates, "auc": round(curve.area, 3)})
    return rows
