"""When the service folds tallies into the counts, and when it publishes a stoplist from them."""

from ingest.stoplist.learn import MIN_ARTICLES

GROWTH = 1.5
HOUR, DAY = 3600, 86_400


def fold_is_due(articles: int, waiting: int, seconds_waited: float, batch: int) -> bool:
    """A fold rewrites the language's counts, so the larger they are, the longer tallies are left to gather."""
    first_statistics = articles < MIN_ARTICLES <= articles + waiting
    return first_statistics or waiting >= batch or (waiting > 0 and seconds_waited >= min(10 + articles / 200, 600))


def version_is_due(articles: int, articles_then: int, age: float) -> bool:
    """Say whether changed counts call for a new version. Each one makes all earlier results stale."""
    if articles_then < MIN_ARTICLES:
        return articles >= MIN_ARTICLES
    change = max(articles, articles_then) / max(1, min(articles, articles_then))
    return change >= GROWTH or (change >= 1.05 and age >= HOUR) or age >= DAY
