"""From phrases to keyphrases as they are listed: the form to show, its subject, and where it stands."""

import numpy as np

from ingest.keyphrases.phrases import Phrases
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tags import subject
from ingest.text.arrays import Bools, Ints
from ingest.text.document import SECTIONS
from ingest.text.language import UPPER


class Listing:
    """Holds in lists what is asked for one phrase at a time, since they are several times quicker than arrays."""

    def __init__(self, phrases: Phrases, shown: Ints) -> None:
        """`shown` has each phrase's occurrence to show. A phrase's occurrences must be in the order of the text."""
        self._document = document = phrases.document
        self._stem = phrases.stem
        starts, heads = phrases.starts, phrases.bounds[:-1]
        self._first: list[int] = starts[shown].tolist()
        self._last: list[int] = (starts + phrases.lengths)[shown].tolist()

        sections = document.section[starts]
        base = document.section_starts[document.owner[starts] * len(SECTIONS) + sections]
        offsets = (document.start[starts] - base).tolist(), (document.end[starts + phrases.lengths - 1] - base).tolist()
        self._offsets: list[tuple[int, int]] = list(zip(*offsets, strict=True))
        self._section: list[int] = sections[heads].tolist()
        self._head: list[int] = heads.tolist()
        self._tail: list[int] = (heads + _count(phrases, sections == sections[heads].repeat(phrases.count))).tolist()
        self._abbreviations = _abbreviations(phrases, shown)

    def keyphrase(self, phrase: int, score: float, rake_score: float) -> Keyphrase:
        document, first, last = self._document, self._first[phrase], self._last[phrase]
        key, tag, kind = subject(document, first, last)
        if not self._stem:
            key = document.key(first, last, stem=False)
        written = document.written(first, last)
        # Where the article mostly says "WHO", that is the phrase, and the tag spells it out.
        if (short := self._abbreviations.get(phrase)) and short not in written.upper().split():
            written = short
        offsets = self._offsets[self._head[phrase] : self._tail[phrase]]
        return Keyphrase(written, key, score, rake_score, SECTIONS[self._section[phrase]], offsets, tag, kind)


def _count(phrases: Phrases, occurrences: Bools) -> Ints:
    return np.add.reduceat(occurrences, phrases.bounds[:-1], dtype=np.intp)


def _abbreviations(phrases: Phrases, shown: Ints) -> dict[int, str]:
    """Return, by phrase, the abbreviation of each long name that mostly stands as one word."""
    document, starts, short = phrases.document, phrases.starts, phrases.lengths == 1
    abbreviation = short & (document.flags[starts] & UPPER > 0) & document.telling[starts]
    shortened = (~short[shown] & (2 * _count(phrases, short) > phrases.count) & phrases.any(abbreviation)).nonzero()[0]
    firsts = starts[phrases.best(abbreviation.view(np.int8))[shortened]].tolist()
    return {phrase: document.written(at, at + 1) for phrase, at in zip(shortened.tolist(), firsts, strict=True)}
