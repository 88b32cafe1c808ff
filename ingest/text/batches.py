"""Which articles to put in one `Document`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ingest.article.model import Article
from ingest.text.document import MAX_ARTICLES

BATCH_CHARACTERS = 120_000
"""With more, the arrays no longer fit the processor's cache."""


def in_batches[Result](work: Callable[[list[Article]], list[Result]], articles: Sequence[Article]) -> list[Result]:
    """Return a result for each article, in their order. `work` is given batches of one language."""
    found: dict[int, Result] = {}
    for numbers in batches(articles):
        found.update(zip(numbers, work([articles[number] for number in numbers]), strict=True))
    return [found[number] for number in range(len(articles))]


def failing_alone[Result](
    work: Callable[[list[Article]], list[Result]], articles: Sequence[Article]
) -> list[Result | Exception]:
    """As `in_batches`, but an article that raises has the error for its result, and the others do not suffer."""
    return in_batches(partial(_attempt, work), articles)


def _attempt[Result](work: Callable[[list[Article]], list[Result]], batch: list[Article]) -> list[Result | Exception]:
    try:
        return list(work(batch))
    except Exception as error:
        return [error] if len(batch) == 1 else [_attempt(work, [article])[0] for article in batch]


def batches(articles: Sequence[Article]) -> Iterator[list[int]]:
    """Yield the numbers of all articles, in batches of one language."""
    by_language: dict[str, list[int]] = {}
    for number, article in enumerate(articles):
        by_language.setdefault(article.language, []).append(number)
    for numbers in by_language.values():
        batch: list[int] = []
        characters = 0
        for number in numbers:
            size = len(articles[number].title) + len(articles[number].lead) + len(articles[number].body)
            if batch and (len(batch) == MAX_ARTICLES or characters + size > BATCH_CHARACTERS):
                yield batch
                batch, characters = [], 0
            batch.append(number)
            characters += size
        yield batch
