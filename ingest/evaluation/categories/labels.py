"""The articles that can take part in the test, and their folds."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.text.arrays import Bools


class Labelled(NamedTuple):
    articles: list[Article]
    labels: list[list[int]]
    """The numbers of each article's categories. The commonest category is 0, and comes first."""
    categories: list[str]
    read: int
    """How many articles there were, with those left out."""


def select(articles: Iterable[Article], folds: int, sample: int, seed: int = 0) -> Labelled:
    """Take at most `sample` articles at random, and keep the categories that have an article for every fold."""
    chosen: list[Article] = []
    chance, read, labelled = random.Random(seed), 0, 0
    for article in articles:
        read += 1
        if not article.categories:
            continue
        labelled += 1
        if len(chosen) < sample:
            chosen.append(article)
        elif (place := chance.randrange(labelled)) < sample:
            chosen[place] = article

    names = [{name.casefold() for name in article.categories} for article in chosen]
    sizes = Counter(name for own in names for name in own)
    # A label that every article has, such as the paper's name, would make every guess right.
    categories = sorted((n for n, size in sizes.items() if folds <= size < len(chosen)), key=lambda n: (-sizes[n], n))
    if len(categories) < 2:
        raise InputError(
            f"the test needs two categories of {folds} articles or more, and found {len(categories)}: "
            f"{labelled} of {read} articles have a category"
        )
    numbers = {name: number for number, name in enumerate(categories)}
    labels = [sorted(numbers[name] for name in own if name in numbers) for own in names]
    kept = [article for article, own in zip(chosen, labels, strict=True) if own]
    return Labelled(kept, [own for own in labels if own], categories, read)


def held_out(labels: list[list[int]], folds: int, repeats: int, seed: int = 0) -> Iterator[Bools]:
    """Yield the test articles of each fold of each run. Folds are stratified by an article's rarest category."""
    rarest = np.array([own[-1] for own in labels])
    chance = np.random.default_rng(seed)
    for _ in range(repeats):
        fold = np.empty(len(labels), int)
        fold[np.lexsort((chance.random(len(labels)), rarest))] = np.arange(len(labels)) % folds
        for number in range(folds):
            yield fold == number
