"""Deciding which of a few events an article reports, if any."""

from collections.abc import Mapping
from math import exp

from ingest.events.profile import Profile
from ingest.events.vectors import dot_products

FADING_DAYS = 1.5
DISTANT = 0.47
"""The share of a likeness that counts however far apart the dates are: publishers misdate, and stories come back."""
SERIES_DAYS = 3
"""What one publisher alone writes again after this long is the next of a series, such as the week's lottery numbers."""

RIVALS = 4
MARGIN = 0.13
"""How far the best event must stand above the mean likeness of the next `RIVALS`."""
LOWEST_BAR = 0.14
HIGHEST_BAR = 0.38
"""With no limit, the parts of a large story would be each other's rivals, and every new article a further part."""

LOYALTY = 2
"""A revised article leaves its companions only for an event that is this many times as like it."""


def choose(article: Profile, events: Mapping[int, Profile], own: int | None = None) -> int | None:
    """Return the event that the article reports, or None for a new one. `own` is where a revised article is now."""
    if not article.vector:
        return own
    likeness = _likeness(article, events)
    staying = 0.0
    # The own event still holds the article's earlier text, so one that is alone is compared with its former self.
    if own in likeness and (alike := likeness.pop(own)) >= LOWEST_BAR:
        staying = alike * LOYALTY if events[own].stories > 1 else alike
    scores = {id_: alike * _timeliness(article, events[id_]) for id_, alike in likeness.items() if alike >= LOWEST_BAR}
    if scores:
        best = max(scores, key=scores.__getitem__)
        if scores[best] > staying and scores[best] >= _bar(likeness, best):
            return best
    has_left = own in events and not staying
    return None if has_left else own


def _likeness(article: Profile, events: Mapping[int, Profile]) -> dict[int, float]:
    """Return the mean cosine to each event's stories.

    The cosine to their centroid would rise as the event gets vaguer, until it has swallowed a whole subject.
    """
    ids = [id_ for id_, event in events.items() if event.language == article.language and event.vector]
    products = dot_products(article.vector, [events[id_].vector for id_ in ids]) if ids else []
    return {id_: product / events[id_].stories for id_, product in zip(ids, products, strict=True)}


def _timeliness(article: Profile, event: Profile) -> float:
    """By the event's mean date and not its last, or a running subject would be one event for ever."""
    if article.mean_day is None or event.mean_day is None:
        return 1.0 if article.mean_day == event.mean_day else DISTANT
    days_apart = abs(article.mean_day - event.mean_day)
    if article.source and article.source == event.source and days_apart > SERIES_DAYS:
        return 0.0
    return DISTANT + (1 - DISTANT) * exp(-((days_apart / FADING_DAYS) ** 2))


def _bar(likeness: Mapping[int, float], best: int) -> float:
    """An article that is like many events shares only a subject with them, as one football match does with another."""
    rivals = sorted([alike for id_, alike in likeness.items() if id_ != best], reverse=True)[:RIVALS]
    return min(max(MARGIN + sum(rivals) / RIVALS, LOWEST_BAR), HIGHEST_BAR)
