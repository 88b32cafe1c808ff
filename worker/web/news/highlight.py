"""Finding an article's keyphrases in its text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ingest.keyphrases.tags import keys_of
from ingest.text.language import language

Keyphrases = Sequence[Mapping[Any, Any]]


class Piece(NamedTuple):
    text: str
    rank: int | None = None
    """Of the keyphrase that this is."""


def pieces(text: str, section: str, code: str, keyphrases: Keyphrases) -> list[Piece]:
    """Cut a section's text into keyphrases and what lies between. Of two that overlap, the better one is marked."""
    stored = {(k["rank"], *span) for k in keyphrases if k["section"] == section for span in k["offsets"]}
    taken, marks = bytearray(len(text)), []
    # Offsets are stored only for a phrase's first section, so the later ones are searched.
    for rank, start, end in sorted(stored | set(_occurrences(text, code, keyphrases))):
        if 0 <= start < end <= len(text) and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            marks.append((start, end, rank))
    cut, done = [], 0
    for start, end, rank in sorted(marks):
        cut += [Piece(text[done:start]), Piece(text[start:end], rank)]
        done = end
    return [*cut, Piece(text[done:])]


def _occurrences(text: str, code: str, keyphrases: Keyphrases) -> Iterator[tuple[int, int, int]]:
    """Stems find the runs of words that may be a keyphrase, and keys tell whether they are."""
    known = language(code)

    def stems_of(words: Iterable[str]) -> list[str]:
        return [known.stem(known.fold(word)) for word in words]

    starting: dict[str, list[tuple[list[str], Mapping[Any, Any]]]] = defaultdict(list)
    for keyphrase in keyphrases:
        for form in {keyphrase["phrase"], keyphrase["tag"]}:
            if wanted := stems_of(word[0] for word in known.pattern.finditer(form)):
                starting[wanted[0]].append((wanted, keyphrase))
    words = list(known.pattern.finditer(text))
    stems = stems_of(word[0] for word in words)
    for at, stem in enumerate(stems):
        for wanted, keyphrase in starting.get(stem, ()):
            if stems[at : at + len(wanted)] == wanted:
                run = words[at : at + len(wanted)]
                start, end = run[0].start(), run[-1].end()
                is_unbroken = not any(text[one.end() : other.start()].strip(" \u00a0") for one, other in pairwise(run))
                is_as_stored = text[start:end] in (keyphrase["phrase"], keyphrase["tag"])
                if is_as_stored or (is_unbroken and keyphrase["key"] in keys_of(text[start:end], code)):
                    yield keyphrase["rank"], start, end
