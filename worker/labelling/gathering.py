"""Gathering what a classifier learns from: one example of each labelled story, and some unlabelled stories."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from sqlalchemy import Engine

from ingest.labels.bag import Bag, bags_by_id, language_group
from ingest.labels.training.tidying import Origin, Tidied, Written, tidy
from ingest.labels.training.train import Example
from schema.articles import records
from schema.database import transact
from schema.labels import examples as stored
from schema.labels.examples import Stored
from worker.files.pool import spread
from worker.labelling.backlog import KnownBags
from worker.terminal import progress

MAX_LABELLED = 100_000
MAX_UNLABELLED = 10_000
BATCH = 200


class Gathered(NamedTuple):
    examples: list[Example]
    """Oldest first."""
    unlabelled: list[Bag]
    """Newest first."""
    bags: KnownBags
    tidied: Tidied
    articles: int
    """Stored, in the language."""
    labelled: int
    """Of those, with a label as given."""
    copies: int
    """Labelled articles that were passed over for another of the same story."""


def gather(
    engine: Engine,
    origin: Origin,
    given: Mapping[int, list[str]],
    renames: Mapping[str, str],
    language: str | None,
    processes: int,
) -> Gathered:
    """`given` has the labels by article when they come from a file."""
    with engine.connect() as db:
        everything = stored.newest_first(db, None if origin == "file" else origin)
        wanted = (a for a in everything if not language or language_group(a.language) == language_group(language))
        labelled, others, articles, articles_labelled = _survey(wanted, given)

    tidied = tidy([Written(article.labels, article.source) for article in labelled], origin, renames)
    labels_of = {article.id: own for article, own in zip(labelled, tidied.labels, strict=True) if own}
    # Oldest first, so that a story has its first report's labels. A story that has labels is no unlabelled one.
    candidates = [article for article in reversed(labelled) if article.id in labels_of]
    candidates += [*others, *(article for article in labelled if article.id not in labels_of)][:MAX_UNLABELLED]
    bags = _read(engine, candidates, processes)

    examples, unlabelled = [], []
    for article, bag in _each_story_once(candidates, bags):
        if article.id in labels_of:
            examples.append(Example(bag, labels_of[article.id]))
        else:
            unlabelled.append(bag)
    known = {(article.id, article.digest): bags[article.id] for article in candidates if article.id in bags}
    return Gathered(examples, unlabelled, known, tidied, articles, articles_labelled, len(labels_of) - len(examples))


def _survey(articles: Iterable[Stored], given: Mapping[int, list[str]]) -> tuple[list[Stored], list[Stored], int, int]:
    """Return the first labelled articles, the first others in their languages, and the totals: all, and labelled."""
    labelled: list[Stored] = []
    others: list[Stored] = []
    others_in = Counter[str]()
    count = 0
    for article in articles:
        count += 1
        if labels := [label for label in given.get(article.id, article.labels) if label.strip()]:
            if len(labelled) < MAX_LABELLED:
                labelled.append(article._replace(labels=labels))
        else:
            others_in[article.language] += 1
            if others_in[article.language] <= MAX_UNLABELLED:
                others.append(article)
    languages = {language_group(article.language) for article in labelled}
    others = [article for article in others if language_group(article.language) in languages]
    return labelled, others, count, count - others_in.total()


def _each_story_once(articles: Sequence[Stored], bags: Mapping[int, Bag]) -> Iterator[tuple[Stored, Bag]]:
    """Copies that are too short to have been marked as such are known by their words."""
    stories, texts = set(), set()
    for article in articles:
        if (bag := bags.get(article.id)) is None or not len(bag.stems):
            continue
        text = hash(bag.stems.tobytes())
        if article.story not in stories and text not in texts:
            yield article, bag
        stories.add(article.story)
        texts.add(text)


def _read(engine: Engine, articles: Sequence[Stored], processes: int) -> dict[int, Bag]:
    ids = sorted(article.id for article in articles)
    batches = (transact(engine, records.load, [*ids[at : at + BATCH]]) for at in range(0, len(ids), BATCH))
    bags: dict[int, Bag] = {}
    with progress("articles read", len(ids)) as bar, closing(spread(bags_by_id, batches, processes)) as results:
        for batch in results:
            bags |= batch
            bar.update(len(batch))
    return bags
