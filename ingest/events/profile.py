"""What an article, or a whole event, is compared by."""

from collections.abc import Sequence
from typing import NamedTuple

from ingest.events.vectors import Vector, total, vector_of
from ingest.text.wordlists import KINDRED


class Profile(NamedTuple):
    language: str
    """Nynorsk counts as Bokmål: the same publishers write both, and the names and most stems are the same."""
    source: str | None
    """The publisher of all its stories, if there is one."""
    vector: Vector
    stories: int
    dated_stories: int
    mean_day: float | None
    """Days since 1970; None when no story has a date."""
    last_day: float | None


def profile_of(
    language: str, source: str | None, terms: Sequence[str], weights: Sequence[float], day: float | None
) -> Profile:
    vector = vector_of(terms, weights)
    return Profile(KINDRED.get(language, language), source, vector, 1, int(day is not None), day, day)


def combined(parts: Sequence[Profile]) -> Profile:
    dated_stories = sum(part.dated_stories for part in parts)
    days = sum(part.mean_day * part.dated_stories for part in parts if part.mean_day is not None)
    return Profile(
        language=parts[0].language,
        source=parts[0].source if all(part.source == parts[0].source for part in parts) else None,
        vector=total([part.vector for part in parts]),
        stories=sum(part.stories for part in parts),
        dated_stories=dated_stories,
        mean_day=days / dated_stories if dated_stories else None,
        last_day=max((part.last_day for part in parts if part.last_day is not None), default=None),
    )
