"""A bounded cache of a function of one string."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")
_LONGEST_KEY = 64


class Memo(dict[str, Value]):
    """A hit is a plain dict look-up, twice as fast as `lru_cache`. When full it starts afresh."""

    def __init__(self, function: Callable[[str], Value], limit: int) -> None:
        self._function, self._limit = function, limit

    def __missing__(self, key: str) -> Value:
        value = self._function(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= self._limit:
                self.clear()
            self[key] = value
        return value
