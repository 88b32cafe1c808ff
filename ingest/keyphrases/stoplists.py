"""Which stoplist applies: the user's file, else the corpus's list, else the language's standard one."""

from functools import lru_cache
from pathlib import Path

from ingest.errors import InputError
from ingest.stoplist.corpus import Corpus
from ingest.text.arrays import Ints
from ingest.text.document import Document
from ingest.text.language import Language
from ingest.text.stopwords import Stopwords, standard_stopwords

MAX_LISTED = 200_000
_SEPARATORS = str.maketrans(',;"', "   ")


class Stoplists:
    def __init__(self, path: Path | None) -> None:
        self.words = None if path is None else read_stoplist(path)

    def mark(self, document: Document, corpus: Corpus | None) -> Ints:
        if self.words is not None:
            return _folded(self.words, document.language).mark(document)
        return (corpus or standard_stopwords(document.language)).mark(document)


@lru_cache(maxsize=64)
def _folded(words: frozenset[str], language: Language) -> Stopwords:
    return Stopwords(map(language.fold, words))


def read_stoplist(path: Path) -> frozenset[str]:
    """Read words parted by white space, commas or semicolons. `#` and Snowball's `|` start a comment."""
    from ingest.sources.streams import lines_of, name_of, opened

    words: set[str] = set()
    with opened(path) as stream:
        for place, line in lines_of(stream, name_of(path)):
            if isinstance(line, InputError):
                raise line
            words.update(line.partition("#")[0].partition("|")[0].translate(_SEPARATORS).split())
            if len(words) > MAX_LISTED:
                raise InputError(f"{place}: a stoplist may hold {MAX_LISTED:,} words")
    return frozenset(words)
