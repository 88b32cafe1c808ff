"""One thing read from a user's file."""

from dataclasses import dataclass

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.web.page import Page

MAX_RECORD_BYTES = 16 * 2**20
TOO_LARGE = f"larger than {MAX_RECORD_BYTES >> 20} MB"


@dataclass(frozen=True, slots=True)
class Record:
    place: str
    """Where it stands, such as `a.jsonl:12`."""
    id: str | int | None
    """A JSON row's `id`, a file's name without extensions, or an archived page's address. Not always unique."""
    item: Article | Page | str | InputError
    """A string is an address to fetch. An error's message starts with the place."""


def bad_record(place: str, why: object) -> Record:
    return Record(place, None, InputError(f"{place}: {why}"))
