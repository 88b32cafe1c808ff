"""How common a word is in its language at large, from wordfreq's lists (Robyn Speer; the data is CC BY-SA 4.0).

Importing wordfreq takes longer than fifty articles do, so `benchmarks/language_data/build_word_lists.py` derives
the tables of the languages with a word bank beforehand. Any other language's is derived when it is first met.
"""

from ingest.text.table import Table, pack
from ingest.text.wordlists import KINDRED

FOLDER = "frequencies"
NO_LIST, RARE = 0, 1
LEVELS_A_DECADE = 20
_CODES = {"hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil", **KINDRED}
_CENTIBELS = 570
"""Rarer words than two in a million are all `RARE`, which keeps a language's table under 200 kB."""


def derive(code: str) -> dict[str, str]:
    """Return the level of each listed word; none if wordfreq has no list for the language."""
    import wordfreq

    path = wordfreq.available_languages("small").get(code)
    # `get_frequency_list` would keep every language's words for good, at 4 MB each.
    bands = wordfreq.read_cBpack(path) if path else []
    levels: dict[str, str] = {}
    for centibels, words in enumerate(bands[:_CENTIBELS]):
        levels.update(dict.fromkeys(words, str(RARE + (_CENTIBELS - centibels) * LEVELS_A_DECADE // 100)))
    return levels


class Frequencies:
    def __init__(self, code: str) -> None:
        code = _CODES.get(code, code)
        self._levels = Table.shipped(FOLDER, code, int)
        if not self._levels and code != "und":
            self._levels = Table(pack(derive(code)), int)
        self._unlisted = RARE if self._levels else NO_LIST

    def level(self, word: str) -> int:
        return self._levels.get(word.casefold(), self._unlisted)
