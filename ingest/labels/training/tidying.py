"""From labels as publishers and users write them to one spelling of each, without those that say nothing."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from ingest.labels.training.empty_labels import GENERAL, names_site

Origin = Literal["categories", "section", "tags", "file"]

EVERYWHERE_SHARE = 0.95
SAYS_NOTHING = "says nothing"
SITE_NAME = "the site's name"
EVERYWHERE = "on nearly every article"
BY_MAP = "dropped by the map"

_SPACES = re.compile(r"[\s_-]+")
# A slash between digits, as in 9/11, parts nothing.
_PATH_MARK = re.compile(r"(?<!\d)/|/(?!\d)|[>»›→\\|]|::")


class Written(NamedTuple):
    """One article's labels as they were given."""

    labels: Sequence[str]
    source: str


class LeftOut(NamedTuple):
    label: str
    articles: int
    reason: str


class Tidied(NamedTuple):
    labels: list[tuple[str, ...]]
    """For each article, in order."""
    left_out: list[LeftOut]
    unused_renames: list[str]


@lru_cache(maxsize=2**16)
def key_of(label: str) -> str:
    """Return what a label's spellings share. Case, spaces, hyphens, underscores and a last full stop do not count."""
    return _SPACES.sub(" ", unicodedata.normalize("NFKC", label).casefold()).strip(" .") or label.strip()


@lru_cache(maxsize=2**16)
def _steps(label: str) -> tuple[str, ...]:
    if key_of(label) in GENERAL:
        return (label,)
    return tuple(step.strip() for step in _PATH_MARK.split(label) if any(map(str.isalnum, step)))


def tidy(articles: Sequence[Written], origin: Origin, renames: Mapping[str, str]) -> Tidied:
    """Fold and rename the labels. `renames` drops a label by renaming it to nothing.

    A section's path stands for its first step that says something. A user's own labels are never judged.
    """
    folder = _Folder(articles, origin, renames)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    left_out: Counter[tuple[str, str]] = Counter()
    keys = []
    for article in articles:
        folded = [folder.fold(label, article.source) for label in article.labels]
        for label, _ in folded:
            spellings[key_of(label)][label] += 1
        left_out.update({(key_of(label), reason) for label, reason in folded if reason})
        keys.append(dict.fromkeys(key_of(label) for label, reason in folded if not reason))

    spelt = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    spelt |= {key_of(label): label for label in renames.values()}
    return Tidied(
        [tuple(spelt[key] for key in own) for own in keys],
        [LeftOut(spelt[key], count, reason) for (key, reason), count in left_out.most_common()],
        [label for label in renames if folder.path_key(label) not in folder.renamed],
    )


class _Folder:
    def __init__(self, articles: Sequence[Written], origin: Origin, renames: Mapping[str, str]) -> None:
        self._has_paths = origin in ("categories", "section")
        self._renames = {self.path_key(old): new for old, new in renames.items()}
        self.renamed: set[str] = set()
        self._empty = {} if origin == "file" else self._empty_labels(articles)

    def path_key(self, label: str) -> str:
        return "/".join(map(key_of, self._path(label)))

    def fold(self, label: str, source: str) -> tuple[str, str]:
        """Return what a label becomes, and why that is left out, if it is."""
        steps = self._path(label) or (label,)
        keys = [key_of(step) for step in steps]
        reasons = [self._empty.get((key, source), "") for key in keys]
        # The map's most exact entry counts: the whole path, its last step, the path without that, and so on.
        for end in range(len(steps), 0, -1):
            for start in range(end):
                if (new := self._renames.get(old := "/".join(keys[start:end]))) is not None:
                    self.renamed.add(old)
                    if new or not reasons[end - 1]:
                        return (new, "") if new else (steps[end - 1], BY_MAP)
        if not any(map(str.isalnum, label)) and self._has_paths:
            return label, SAYS_NOTHING
        telling = reasons.index("") if "" in reasons else -1
        return steps[telling], reasons[telling]

    def _path(self, label: str) -> tuple[str, ...]:
        return _steps(label) if self._has_paths else (label,)

    def _empty_labels(self, articles: Sequence[Written]) -> dict[tuple[str, str], str]:
        """Return why a label is to be left out, by its key and its source."""
        at_source: Counter[tuple[str, str]] = Counter()
        anywhere, alone = Counter[str](), Counter[str]()
        sources = Counter(article.source for article in articles)
        for article in articles:
            keys = {key_of(step) for label in article.labels for step in self._path(label)}
            at_source.update((key, article.source) for key in keys)
            anywhere.update(keys)
            if len(keys) == 1:
                alone.update(keys)

        def reason(key: str, source: str) -> str:
            count = at_source[key, source]
            if key in GENERAL:
                return SAYS_NOTHING
            # A name that other sites use as much, as Sport is to sport.example, is a subject.
            if 2 * count > anywhere[key] and names_site(key, source, count / sources[source]):
                return SITE_NAME
            # The larger of two classes is on most articles too, but not on those that have another label.
            beside_others = anywhere[key] - alone[key]
            return EVERYWHERE if beside_others > EVERYWHERE_SHARE * (len(articles) - alone[key]) else ""

        return {pair: why for pair in at_source if (why := reason(*pair))}
