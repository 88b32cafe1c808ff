"""How common a word is in its language at large, from wordfreq's lists (Robyn Speer; the data is CC BY-SA 4.0)."""

import gzip

import msgpack

from ingest.text.wordlists import KINDRED, package_folder

NO_LIST, RARE = 0, 1
LEVELS_A_DECADE = 20
_CODES = {"hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil", **KINDRED}
_CENTIBELS = 570
"""Rarer words than two in a million are all `RARE`, which keeps a language's list near a megabyte or two."""


class Frequencies:
    def __init__(self, code: str) -> None:
        self._levels: dict[str, int] = {}
        # The file is read directly because importing wordfreq takes longer than fifty articles do.
        path = package_folder("wordfreq") / "data" / f"small_{_CODES.get(code, code)}.msgpack.gz"
        if code.isalpha() and path.is_file():
            _, *bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))
            for centibels, words in enumerate(bands[:_CENTIBELS]):
                self._levels.update(dict.fromkeys(words, RARE + (_CENTIBELS - centibels) * LEVELS_A_DECADE // 100))

    def level(self, word: str) -> int:
        return self._levels.get(word.casefold(), RARE) if self._levels else NO_LIST
