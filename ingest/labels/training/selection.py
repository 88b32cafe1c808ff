"""Which labels and languages have enough examples to be learnt."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ingest.labels.bag import Bag
from ingest.labels.names import name_keys
from ingest.labels.training.tidying import LeftOut
from ingest.labels.training.train import MANY_LABELS, Example, takes_several

MIN_EXAMPLES = 5
MIN_TAG_EXAMPLES = 3
MAX_LABELS = 2_500
TOO_RARE = "too rare"
TOO_MANY = f"not among the {MAX_LABELS:,} commonest"


class Selection(NamedTuple):
    examples: list[Example]
    unlabelled: list[Bag]
    """Examples that had no other label than those left out."""
    left_out: list[LeftOut]
    stray_languages: Counter[str]
    """The examples that are not used because their language has too few."""


def select(examples: Sequence[Example]) -> Selection:
    stray = _stray_languages(examples)
    examples = [example for example in examples if example.bag.language not in stray]
    bags = defaultdict(list)
    for example in examples:
        for label in example.labels:
            bags[label].append(example.bag)
    common = sum(len(own) >= MIN_TAG_EXAMPLES for own in bags.values())
    are_tags = common >= MANY_LABELS and takes_several([example.labels for example in examples])

    kept: set[str] = set()
    left_out = []
    for label, own in sorted(bags.items(), key=lambda item: (-len(item[1]), item[0])):
        if len(kept) == MAX_LABELS:
            left_out.append(LeftOut(label, len(own), TOO_MANY))
        elif len(own) >= MIN_EXAMPLES or (are_tags and _can_learn_tag(label, own)):
            kept.add(label)
        else:
            left_out.append(LeftOut(label, len(own), TOO_RARE))

    pruned = [Example(bag, tuple(label for label in labels if label in kept)) for bag, labels in examples]
    unlabelled = [example.bag for example in pruned if not example.labels]
    return Selection([example for example in pruned if example.labels], unlabelled, left_out, stray)


def _stray_languages(examples: Sequence[Example]) -> Counter[str]:
    """A stray example or two would teach that every article in their language has their label."""
    sizes = Counter((example.bag.language, label) for example in examples for label in example.labels)
    labels = Counter(language for (language, _), size in sizes.items() if size >= MIN_TAG_EXAMPLES)
    others = Counter(example.bag.language for example in examples).most_common()[1:]
    return Counter({language: count for language, count in others if labels[language] <= 1})


def _can_learn_tag(label: str, bags: Sequence[Bag]) -> bool:
    """One example will do for a tag that is named in it: the other tags teach what a name in the text is worth."""
    named = (np.isin(name_keys(label, bag.language), bag.stems["key"]).any() for bag in bags)
    return len(bags) >= MIN_TAG_EXAMPLES or any(named)
