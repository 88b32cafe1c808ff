"""Finding an article's keyphrases in its text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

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
    known = language(code)
    words = list(known.pattern.finditer(text))
    folded = [known.fold(word[0]) for word in words]
    stems = list(map(known.stem, folded))
    starting: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for keyphrase in keyphrases:
        key = keyphrase["key"].split(" ")
        starting[key[0]].append((keyphrase["rank"], key))
    for forms in (stems, folded):  # Keys made with --no-stem are of the second kind.
        for at, form in enumerate(forms):
            for rank, key in starting.get(form, ()):
                end = at + len(key)
                gaps = (text[words[n - 1].end() : words[n].start()] for n in range(at + 1, end))
                if forms[at:end] == key and not any(gap.strip(" \u00a0") for gap in gaps):
                    yield rank, words[at].start(), words[end - 1].end()
