"""Labelling an article by the classifiers that users have trained, and saying which words a label rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingest.labels.bag import Bag, bag_of, bags_of, language_group
from ingest.labels.model import Label, Model
from ingest.text.document import Document
from ingest.text.language import STANDARD

TERMS_SHOWN = 8


class Verdict(NamedTuple):
    """What one version of one classifier makes of an article."""

    classifier_id: int
    version: int
    labels: tuple[Label, ...]
    """Likeliest first. Empty when the classifier keeps to another language."""


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    id: int
    name: str
    version: int
    language: str | None
    """When set, articles in other languages get no labels."""
    model: Model

    def covers(self, language: str) -> bool:
        return self.language is None or language_group(self.language) == language_group(language)

    def verdict(self, bag: Bag) -> Verdict:
        return Verdict(self.id, self.version, self.model.label(bag) if self.covers(bag.language) else ())


def classify(document: Document, classifiers: Sequence[Classifier]) -> list[tuple[Verdict, ...]]:
    """Return for each article a verdict of each classifier, in their order."""
    if not classifiers:
        return [()] * len(document.articles)
    return [tuple(classifier.verdict(bag) for classifier in classifiers) for bag in bags_of(document)]


def label_rows(classifiers: Sequence[Classifier], verdicts: Sequence[Verdict]) -> list[dict[str, object]]:
    """Return verdicts with the columns of the view `labels`."""
    return [
        {"classifier": classifier.name, "rank": rank, **label._asdict()}
        for classifier, verdict in zip(classifiers, verdicts, strict=True)
        for rank, label in enumerate(verdict.labels, 1)
    ]


def explain_labels(document: Document, classifiers: Sequence[Classifier]) -> list[dict[str, object]]:
    """Return `label_rows`, each with `terms`: the words that add most to the label's score, and what they add."""
    bag = bag_of(document)
    return [
        row | {"terms": _terms_behind(document, bag, classifier.model, str(row["label"]))}
        for classifier in classifiers
        for row in label_rows([classifier], [classifier.verdict(bag)])
    ]


def _terms_behind(document: Document, bag: Bag, model: Model, label: str) -> list[dict[str, object]]:
    rows, shares = model.scorer.shares(bag, model.labels.tolist().index(label))
    firsts = bag.stems["first"][bag.stems["key"].searchsorted(model.scorer.vocabulary.keys[rows])]
    telling = (shares > 0) & ~document.has(STANDARD)[firsts]
    best = sorted(zip(shares[telling].tolist(), firsts[telling].tolist(), strict=True), reverse=True)[:TERMS_SHOWN]
    return [{"term": document.written(first, first + 1), "effect": round(share, 4)} for share, first in best]
