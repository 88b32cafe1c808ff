"""Word classes by look-up, from the tables that `benchmarks/build_word_classes.py` derives.

A table maps word endings to four letters, each a quarter of the word's uses: N for noun, A for adjective,
V for verb and O for other. The longest ending decides, so compounds and new words get a class too.
"""

import gzip

from ingest.text.wordlists import DATA, KINDRED

FOLDER = DATA / "classes"
CLASSES = "NAVO"
WORD_START = "^"
UNKNOWN = bytes(len(CLASSES))


def languages_with_classes() -> list[str]:
    return sorted(path.name.partition(".")[0] for path in FOLDER.glob("*.txt.gz"))


class WordClasses:
    def __init__(self, code: str) -> None:
        self._endings: dict[str, bytes] = {}
        path = FOLDER / f"{KINDRED.get(code, code)}.txt.gz"
        if code.isalpha() and path.is_file():
            for line in gzip.decompress(path.read_bytes()).decode().splitlines():
                label, *endings = line.split(" ")
                self._endings.update(dict.fromkeys(endings, bytes(map(label.count, CLASSES))))

    def __bool__(self) -> bool:
        return bool(self._endings)

    def quarters(self, word: str) -> bytes:
        """Return how many quarters of a folded word's uses fall in each of `CLASSES`."""
        if endings := self._endings:
            word = WORD_START + word.rpartition("-")[2]
            while word:
                if word in endings:
                    return endings[word]
                word = word[1:]
        return UNKNOWN
