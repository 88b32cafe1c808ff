"""Word classes by look-up, from the tables that `benchmarks/language_data/build_word_classes.py` derives.

A table maps word endings to four letters, each a quarter of the word's uses: N for noun, A for adjective,
V for verb and O for other. The longest ending decides, so compounds and new words get a class too.
"""

from ingest.text.table import Table
from ingest.text.wordlists import DATA

FOLDER = "classes"
CLASSES = "NAVO"
UNKNOWN = bytes(len(CLASSES))


def languages_with_classes() -> list[str]:
    return sorted(path.stem for path in (DATA / FOLDER).glob("*.table"))


class WordClasses:
    def __init__(self, code: str) -> None:
        self._endings = Table.shipped(FOLDER, code, lambda label: bytes(map(label.count, CLASSES)))

    def __bool__(self) -> bool:
        return bool(self._endings)

    def quarters(self, word: str) -> bytes:
        """Return how many quarters of a folded word's uses fall in each of `CLASSES`."""
        return self._endings.by_ending(word.rpartition("-")[2], UNKNOWN)
