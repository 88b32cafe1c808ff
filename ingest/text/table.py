"""A read-only table from words, or their endings, to labels. It takes about four bytes a word.

A table's file is mapped and not read, so opening one costs nothing and all processes share its memory.
"""

import json
import mmap
import struct
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import BinaryTrie

from ingest.text.wordlists import DATA

WORD_START = "^"
"""Opens an ending that holds only for the whole word."""

# A packed table is this header, a trie of the words spelt backwards, each word's label by number, and the labels.
_HEADER = struct.Struct("<II")  # The sizes in bytes of the trie and of the numbers.


def pack(entries: Mapping[str, str]) -> bytes:
    labels = sorted(set(entries.values()))
    number_of = {label: number for number, label in enumerate(labels)}
    trie = BinaryTrie(sorted(map(_backwards, entries)))
    numbers = np.zeros(len(entries), _number_type(len(labels)))
    for word, label in entries.items():
        numbers[trie[_backwards(word)]] = number_of[label]
    words: bytes = trie.tobytes()
    return _HEADER.pack(len(words), numbers.nbytes) + words + numbers.tobytes() + json.dumps(labels).encode()


def path_of(folder: str, code: str) -> Path:
    return DATA / folder / f"{code}.table"


class Table[Value]:
    def __init__(self, packed: bytes | mmap.mmap, parse: Callable[[str], Value]) -> None:
        """`parse` turns a label into the value that a look-up returns."""
        self._packed = memoryview(packed)  # The trie reads this memory, but does not keep it alive.
        trie_size, numbers_size = _HEADER.unpack_from(packed)
        numbers_start = _HEADER.size + trie_size
        self._trie: Any = BinaryTrie()
        self._trie.map(self._packed[_HEADER.size : numbers_start])
        self.values = [parse(label) for label in json.loads(bytes(self._packed[numbers_start + numbers_size :]))]
        self._number = np.frombuffer(packed, _number_type(len(self.values)), len(self._trie), numbers_start).item

    @classmethod
    def shipped(cls, folder: str, code: str, parse: Callable[[str], Value]) -> Table[Value]:
        """Return a language's table from a folder of `data`; an empty one if the language has none."""
        path = path_of(folder, code)
        if not code.isalpha() or not path.is_file():
            return cls(pack({}), parse)
        with path.open("rb") as file:
            return cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), parse)

    def __bool__(self) -> bool:
        return bool(self.values)

    def items(self) -> Iterator[tuple[str, Value]]:
        for word, at in self._trie.items():
            yield word[::-1].decode(), self.values[self._number(at)]

    def get(self, word: str, default: Value) -> Value:
        at = self._trie.get(_backwards(word))
        return default if at is None else self.values[self._number(at)]

    def by_ending(self, word: str, default: Value) -> Value:
        """Return the value of the longest entry that ends the word."""
        endings = self._trie.prefixes(_backwards(WORD_START + word))
        return self.values[self._number(self._trie[endings[-1]])] if endings else default

    def ending_size(self, word: str) -> int:
        """Return the size in bytes of the longest entry that ends the word."""
        endings = self._trie.prefixes(_backwards(word))
        return len(endings[-1]) if endings else 0


def _backwards(word: str) -> bytes:
    return word.encode("utf-8", "replace")[::-1]


def _number_type(labels: int) -> str:
    return "u1" if labels <= 256 else "<u2"
