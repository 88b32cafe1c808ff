"""From examples to a model, and to what it made of the newest examples before it had seen their labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ingest.labels.bag import Bag
from ingest.labels.evidence import Scorer
from ingest.labels.model import Label, Model
from ingest.labels.names import Names
from ingest.labels.training.calibrating import Trial, calibrate
from ingest.labels.training.profiles import Profiler
from ingest.labels.training.ridge import BLOCK, BlockRidge
from ingest.labels.training.self_training import SelfTraining, balance
from ingest.labels.training.space import learn_space
from ingest.labels.vectors import Matrix, Weights
from ingest.text.arrays import Ints

SEVERAL_SHARE = 0.05
"""If more of the examples than this have two labels, so may any article."""
MANY_LABELS = 100
"""So many, at several an article, are a newsroom's tags: they come and go with the news, and are often names."""
FEW_EXAMPLES = 500
"""With more examples of several labels each, guessing the unlabelled articles' labels adds only mistakes."""
FOLDS = 5
MAX_SET_ASIDE = 5_000
FORWARD_TRIALS = 3


class Example(NamedTuple):
    bag: Bag
    labels: tuple[str, ...]


class Trained(NamedTuple):
    model: Model
    set_aside: list[tuple[Example, tuple[Label, ...]]]
    """The newest examples, with their labels by a model that learnt only from the older ones."""


def takes_several(labels: Sequence[Sequence[str]]) -> bool:
    return sum(len(own) > 1 for own in labels) > SEVERAL_SHARE * len(labels)


def train(examples: Sequence[Example], unlabelled: Sequence[Bag]) -> Trained:
    """`examples` has each story once, oldest first. `unlabelled` has other stories in their languages, newest first."""
    several = takes_several([example.labels for example in examples])
    sizes = Counter(label for example in examples for label in example.labels)
    for_tags = several and len(sizes) >= MANY_LABELS
    examples = examples if for_tags else _interleaved(examples, sizes)
    fitter = _Fitter(examples, unlabelled, several, for_tags)
    everything = np.arange(len(examples))

    trials: list[Trial] = []
    for known, unseen in _splits(everything, for_tags):
        earlier, newest = trials, fitter.trials(known, unseen)
        trials = earlier + newest
    has_floor = not for_tags
    model = Model(
        np.array(fitter.labels),
        np.array(fitter.languages),
        np.array(several),
        fitter.scorer(everything),
        calibrate(trials, has_floor),
    )
    untried = model._replace(calibration=calibrate(earlier, has_floor))
    found = (untried.judge(trial.evidence) for trial in newest)
    return Trained(model, list(zip(examples[-len(newest) :], found, strict=True)))


def _interleaved(examples: Sequence[Example], sizes: Counter[str]) -> list[Example]:
    """Order examples by their age within their rarest label, so that the newest fifth has the newest fifth of each."""
    by_label = defaultdict(list)
    for example in examples:
        by_label[min(example.labels, key=lambda label: (sizes[label], label))].append(example)
    ages = [((at + 0.5) / len(own), example) for own in by_label.values() for at, example in enumerate(own)]
    return [example for _, example in sorted(ages, key=lambda pair: pair[0])]


def _splits(everything: Ints, for_tags: bool) -> list[tuple[Ints, Ints]]:
    """Return pairs of examples to learn from and to try. The last pair tries the newest on all the others."""
    if len(everything) <= BLOCK and not for_tags:
        return [(np.setdiff1d(everything, fold), fold) for fold in np.array_split(everything, FOLDS)]
    size = min(len(everything) // FOLDS, MAX_SET_ASIDE)
    cuts = (len(everything) - size * back for back in range(FORWARD_TRIALS, 0, -1))
    return [(everything[:cut], everything[cut : cut + size]) for cut in cuts]


class _Fitter:
    def __init__(self, examples: Sequence[Example], unlabelled: Sequence[Bag], several: bool, for_tags: bool) -> None:
        self.labels = _commonest_first([label for example in examples for label in example.labels])
        self.languages = _commonest_first([example.bag.language for example in examples])
        self._several = several
        self._bags = [example.bag for example in examples]
        self._spoken = np.array([self.languages.index(bag.language) for bag in self._bags])
        self._targets = _targets(examples, self.labels)

        corpus = [*self._bags, *unlabelled]
        self._space = learn_space(corpus, len(self.labels))
        self._names = Names.of(self.labels, self.languages)
        self._profiler = Profiler(self._space, self._names, self._bags, self._spoken, self._targets, several)
        self._learner: SelfTraining | BlockRidge
        if len(examples) <= (FEW_EXAMPLES if several else BLOCK) and not for_tags:
            self._learner = SelfTraining(self._space, corpus, self._targets, several)
        else:
            targets = self._targets if several else self._targets @ sparse.diags_array(balance(self._targets))
            self._learner = BlockRidge(self._space, self._bags, targets)

    def scorer(self, known: Ints) -> Scorer:
        linear = self._learner.fit(known)
        weights = Weights(Matrix.of(linear.of_stems), linear.of_topics)
        return Scorer(self._space.vocabulary, self._space.topics, weights, self._names, self._profiler.profiles(known))

    def trials(self, known: Ints, unseen: Ints) -> list[Trial]:
        scorer = self.scorer(known)
        found = (scorer.evidence(self._bags[at], self._spoken[at], self._several) for at in unseen)
        truths = self._targets[unseen].astype(bool).toarray()
        return [Trial(evidence, truth[evidence.labels]) for evidence, truth in zip(found, truths, strict=True)]


def _commonest_first(items: list[str]) -> list[str]:
    return [item for item, _ in Counter(items).most_common()]


def _targets(examples: Sequence[Example], labels: list[str]) -> sparse.csr_array:
    numbers = {label: number for number, label in enumerate(labels)}
    columns = [numbers[label] for example in examples for label in example.labels]
    starts = np.cumsum([0, *(len(example.labels) for example in examples)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(examples), len(labels)))
