"""Bounded caches of functions of one string."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

_LONGEST_KEY = 64


class Allowance:
    """How many entries some memos may hold between them. When it is spent, the largest starts afresh."""

    def __init__(self, entries: int) -> None:
        self._entries = self.left = entries
        self.memos: WeakValueDictionary[int, Memo[Any]] = WeakValueDictionary()

    def make_room(self) -> None:
        max(self.memos.values(), key=len).clear()
        self.left = self._entries - sum(map(len, self.memos.values()))


class Memo[Value](dict[str, Value]):
    """A hit is a plain dict look-up, twice as fast as `lru_cache`."""

    def __init__(self, function: Callable[[str], Value], allowance: Allowance) -> None:
        self._function, self._allowance = function, allowance
        allowance.memos[id(self)] = self

    def __missing__(self, key: str) -> Value:
        value = self._function(key)
        if len(key) <= _LONGEST_KEY:
            if not self._allowance.left:
                self._allowance.make_room()
            self._allowance.left -= 1
            self[key] = value
        return value
