"""How well the built-in classifier labels articles, beside a linear SVM on their full text.

    python -m benchmarks.classifiers data/categories/*.jsonl data/editors/*.train.jsonl

A file with `category` is tried in two ways, three times each: with the labels of four fifths of the articles, and with
ten labels a class. The other articles are there as unlabelled ones, and are scored. Each of the three largest classes
is also left out in turn. A file with `keyphrases` takes those for tags, and is scored on its last fifth.

Figures are in percent. `error` is the calibration error: the mean gap between score and share right, in ten bins.
"""

import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.common import Row, command_line, read_rows
from benchmarks.peers.svm_labels import Svm
from ingest.article.model import Article
from ingest.labels.bag import bag_of
from ingest.labels.classifier import Classifier, classify
from ingest.labels.model import Label
from ingest.labels.training.selection import select
from ingest.labels.training.train import Example, train
from ingest.text.document import Document

TRIES, FEW, BINS = 3, 10, 10


class Corpus:
    def __init__(self, rows: list[Row]) -> None:
        parts = ("title", "lead", "body")
        self.documents = [Document(Article(*(row.get(part) or "" for part in parts), row["language"])) for row in rows]
        self.bags = list(map(bag_of, self.documents))
        self.truth = [list(dict.fromkeys(row.get("keyphrases") or [row["category"]])) for row in rows]
        self.svm = Svm(rows)
        self.milliseconds: list[float] = []

    def others(self, known: list[int]) -> list[int]:
        return sorted(set(range(len(self.bags))) - set(known))

    def label(self, known: list[int], tried: list[int]) -> list[tuple[Label, ...]]:
        selection = select([Example(self.bags[at], tuple(self.truth[at])) for at in sorted(known)])
        model = train(selection.examples, [self.bags[at] for at in self.others(known)]).model
        classifiers, began = [Classifier(1, "tried", 1, None, model)], time.process_time()
        found = [classify(self.documents[at], classifiers)[0][0].labels for at in tried]
        self.milliseconds.append(1000 * (time.process_time() - began) / len(tried))
        return found

    def measure(self, known: list[int], top: int) -> dict[str, float]:
        """With `top` 1, the F1 is the accuracy."""
        tried = self.others(known)
        truths = [set(self.truth[at]) for at in tried]

        def f1(rankings: list[list[str]]) -> float:
            pairs = zip(rankings, truths, strict=True)
            return fmean(2 * len(truth.intersection(ranking[:top])) / (top + len(truth)) for ranking, truth in pairs)

        found = self.label(known, tried)
        judged = [(x.score, x.label in own, x.chosen) for xs, own in zip(found, truths, strict=True) for x in xs[:top]]
        scores, right, chosen = map(np.array, zip(*judged, strict=True))
        gaps = np.bincount(np.minimum(scores * BINS, BINS - 1).astype(int), scores - right)
        return {
            "newsrake": f1([[label.label for label in labels] for labels in found]),
            "SVM": f1(self.svm.rankings({at: self.truth[at] for at in known}, tried)),
            "with a chosen label": fmean(labels[0].chosen for labels in found),
            "chosen and right": right[chosen].mean(),
            "error": np.abs(gaps).sum() / len(scores),
        }

    def draw(self, seed: int, few: bool) -> list[int]:
        members = defaultdict(list)
        for at in random.Random(seed).sample(range(len(self.bags)), len(self.bags)):
            members[self.truth[at][0]].append(at)
        return [at for own in members.values() for at in own[: FEW if few else len(own) * 4 // 5]]

    def measure_classes(self, few: bool) -> dict[str, float]:
        tries = []
        for seed, (absent, _) in enumerate(Counter(own[0] for own in self.truth).most_common(TRIES)):
            known = self.draw(seed, few)
            strangers = [at for at, own in enumerate(self.truth) if own == [absent]]
            found = self.label(list(set(known) - set(strangers)), strangers)
            tries.append(self.measure(known, 1) | {"left out, none chosen": fmean(not x[0].chosen for x in found)})
        return mean(tries)


def mean(rows: list[dict[str, float]]) -> dict[str, float]:
    return {name: fmean(row[name] for row in rows) for name in rows[0]}


def show(name: str, figures: dict[str, float]) -> None:
    print(f"{name:32}", *(f"{what} {100 * share:.1f}" for what, share in figures.items()), sep="   ", flush=True)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("files", type=Path, nargs="+", help='JSON Lines of articles with "category" or "keyphrases"')
    by_way = defaultdict(list)
    for path in parser.parse_args().files:
        rows = read_rows(path)
        corpus = Corpus(rows)
        if "keyphrases" in rows[0]:
            show(f"{path.stem}, F1@5", corpus.measure(list(range(len(rows) * 4 // 5)), 5))
        else:
            for way, few in (("all labels", False), ("ten a class", True)):
                by_way[way].append(corpus.measure_classes(few))
                show(f"{path.stem}, {way}", by_way[way][-1])
        print(f"{path.stem}: {fmean(corpus.milliseconds):.2f} ms of CPU to label an article")
    for way, figures in by_way.items():
        show(f"mean, {way}", mean(figures))


if __name__ == "__main__":
    main()
