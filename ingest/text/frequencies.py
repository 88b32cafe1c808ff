"""How common a word is in its language at large, from wordfreq's lists (Robyn Speer; the data is CC BY-SA 4.0).

`benchmarks/language_data/build_word_lists.py` derives the tables. Importing wordfreq and reading a list would take as
long as fifty articles do, and 4 MB a language in every process.
"""

from ingest.text.table import Table
from ingest.text.wordlists import KINDRED

FOLDER = "frequencies"
NO_LIST, RARE = 0, 1
LEVELS_A_DECADE = 20
_CODES = {"hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil", **KINDRED}


class Frequencies:
    def __init__(self, code: str) -> None:
        self._levels = Table.shipped(FOLDER, _CODES.get(code, code), int)
        self._unlisted = RARE if self._levels else NO_LIST

    def level(self, word: str) -> int:
        return self._levels.get(word.casefold(), self._unlisted)
