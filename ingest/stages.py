"""The stages of an article's way, in order. `requeue --from`, staleness and the version string follow from it."""

from collections.abc import Mapping
from typing import Literal, get_args

Stage = Literal["fetch", "parse", "keyphrases"]
STAGES: tuple[Stage, ...] = get_args(Stage)

# What a fetch gives depends on the publisher alone, so it has no version. The string names the last stage first.
_VERSIONED = STAGES[:0:-1]


def comes_before(stage: Stage, other: Stage) -> bool:
    return STAGES.index(stage) < STAGES.index(other)


def version_string(versions: Mapping[Stage, str]) -> str:
    """Join the stages' versions as they are stored with an article, such as `ranked-1-5a1c09e2/split3`."""
    return "/".join(versions[stage] for stage in _VERSIONED)


def versions_in(string: str) -> dict[Stage, str]:
    return dict(zip(_VERSIONED, string.split("/"), strict=False))


def first_changed(stored: str, current: str) -> Stage | None:
    """Return the earliest stage whose version differs between two version strings."""
    before, now = versions_in(stored), versions_in(current)
    return next((stage for stage in STAGES if before.get(stage) != now.get(stage)), None)
