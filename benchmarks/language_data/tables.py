"""What the builders share: reading the word banks, and writing a table of words or of endings."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import spacy

from ingest.text.table import WORD_START, pack, path_of


def lookups(name: str) -> Any:
    """Return a table of spacy-lookups-data, such as `nb_lemma_exc`."""
    code, _, kind = name.partition("_")
    return spacy.util.load_language_data(spacy.registry.lookups.get(code)[kind])


def simplemma_lemmas(code: str) -> dict[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    pairs = DefaultDictionaryFactory().get_dictionary(code).items()
    return {word: lemma for word, lemma in pairs if word.isalpha() and word.islower() and lemma.islower()}


def rows_of(paths: Iterable[Path]) -> Iterator[dict[str, Any]]:
    for path in paths:
        lines = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        yield from map(json.loads, lines.splitlines())


def annotated_words(paths: Iterable[Path], code: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield the spelling, class, lemma and form of each lower-case word that a treebank marks in this language."""
    for row in rows_of(paths):
        if row["language"] == code:
            for start, end, kind, lemma, form in row["words"]:
                if (word := row["text"][start:end]).isalpha() and word.islower():
                    yield word, kind, lemma, form


def write(folder: str, code: str, entries: Mapping[str, str]) -> None:
    path = path_of(folder, code)
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)  # A running program may have mapped the old file.
    path.write_bytes(pack(entries))
    print(f"{folder}/{path.name}: {len(entries):,} entries, {path.stat().st_size:,} bytes")


def endings(labels: Mapping[str, str], heads_from: int | None = None) -> dict[str, str]:
    """Return just the endings that give every word its label.

    An exception holds for its word alone, lest a chance ending spread it to every name that ends alike. But a word of
    `heads_from` letters or more also decides for the compounds that end in it.
    """
    words = sorted(((WORD_START + word)[::-1], label) for word, label in labels.items())
    return dict(_endings(words, 0, "", heads_from, False))


def _endings(
    words: list[tuple[str, str]], depth: int, inherited: str, heads_from: int | None, headed: bool
) -> Iterator[tuple[str, str]]:
    """`words` are spelt backwards and sorted, and share their first `depth` letters. If `headed`, those hold a head."""
    labels = Counter(label for _, label in words)
    head = next((own for word, own in words if word[depth:] == WORD_START), None)
    if heads_from and depth >= heads_from and head is not None:
        label, headed = head, True
    elif not depth or (headed and len(words) > 1):
        label = inherited  # "Energiedichte" follows "Dichte", although it also ends as "Gedichte" does.
    else:
        label = max(labels, key=lambda label: (labels[label], label == inherited))
    ending = words[0][0] if len(words) == 1 else words[0][0][:depth]
    if heads_from and len(words) == 1 and len(ending) > max(depth, heads_from):
        ending = ending.removesuffix(WORD_START)
    if label != inherited:
        yield ending[::-1], label
    if len(words) > 1 and set(labels) != {label}:
        for _, group in groupby(words, lambda item: item[0][depth]):
            yield from _endings(list(group), depth + 1, label, heads_from, headed)
