"""What single words are known as, in any language: the table of `benchmarks/language_data/build_gazetteer.py`."""

from functools import cache

from ingest.text.table import Table

FOLDER, CODE = "names", "gazetteer"
GIVEN_NAME, SURNAME, TOWN, REGION = 1, 2, 4, 8
"""Bits for the lists that hold a word. A region is a country, a part of one, or a part of the world."""
LISTS = GIVEN_NAME | SURNAME | TOWN | REGION
GUESS_SHIFT = 4
"""The next three bits are one more than the kind that word vectors suggest, or zero."""
GUESS, SURE_GUESS = 7 << GUESS_SHIFT, 128


def guess_of(kind: int) -> int:
    return (kind + 1) << GUESS_SHIFT


@cache
def gazetteer() -> Table[int]:
    """Its words are in lower case. It also has the places with a small word inside, such as "møre og romsdal"."""
    return Table.shipped(FOLDER, CODE, int)
