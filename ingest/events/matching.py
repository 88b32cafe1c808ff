"""Deciding which of a few events an article reports, if any."""

from collections.abc import Mapping
from math import exp

from ingest.events.profile import Profile
from ingest.events.vectors import cosines

FADING_DAYS = 1.5
DISTANT = 0.48
"""The share of a likeness that counts however far apart the dates are: publishers misdate, and stories come back."""

RIVALS = 4
MARGIN = 0.12
"""How far the best event must stand above the mean likeness of the next `RIVALS`."""
LOWEST_BAR = 0.16
HIGHEST_BAR = 0.42
"""With no limit, the parts of a large story would be each other's rivals, and every new article a further part."""


def choose(article: Profile, events: Mapping[int, Profile], own: int | None = None) -> int | None:
    """Return the event that the article reports, or None for a new one. `own` is where a revised article is now."""
    if not article.vector:
        return own
    comparable = {id_: event for id_, event in events.items() if event.language == article.language and event.vector}
    if not comparable:
        return None
    likeness = dict(zip(comparable, cosines(article.vector, [e.vector for e in comparable.values()]), strict=True))
    # The own event still holds the article's earlier text, so a small revision leaves it far ahead.
    staying = likeness.pop(own, 0.0) if own is not None else 0.0
    scores = {id_: alike * _timeliness(article, comparable[id_]) for id_, alike in likeness.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and scores[best] > staying and scores[best] >= _bar(likeness, best):
        return best
    return own if staying >= LOWEST_BAR else None


def _timeliness(article: Profile, event: Profile) -> float:
    """By the event's mean date and not its last, or a running subject would be one event for ever."""
    if article.mean_day is None or event.mean_day is None:
        return 1.0 if article.mean_day == event.mean_day else DISTANT
    return DISTANT + (1 - DISTANT) * exp(-abs(article.mean_day - event.mean_day) / FADING_DAYS)


def _bar(likeness: Mapping[int, float], best: int) -> float:
    """An article that is like many events shares only a subject with them, as one football match does with another."""
    rivals = sorted((alike for id_, alike in likeness.items() if id_ != best), reverse=True)[:RIVALS]
    return min(max(MARGIN + sum(rivals) / RIVALS, LOWEST_BAR), HIGHEST_BAR)
