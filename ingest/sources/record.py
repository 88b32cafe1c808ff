"""One thing read from a user's file."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.web.page import Page

MAX_RECORD_BYTES = 16 * 2**20
TOO_LARGE = f"larger than {MAX_RECORD_BYTES >> 20} MB"


class Unparsed(Protocol):
    """A row, before the work of making an article of it."""

    @property
    def size(self) -> int: ...

    def parse(self, place: str) -> Record: ...


@dataclass(frozen=True, slots=True)
class Record:
    place: str
    """Where it stands, such as `a.jsonl:12`."""
    id: str | int | None
    """A row's `id`, a file's name without extensions, or an archived page's address. Not always unique."""
    item: Article | Page | Unparsed | str | InputError
    """A string is an address to fetch. An error's message starts with the place."""
    first_seen: datetime | None = None
    """As an export gives it."""
    first_reading: Article | None = None
    """A row as the first release read it, which is all that is left to know it by if its article was then deleted."""

    @property
    def size(self) -> int:
        if isinstance(self.item, str | InputError):
            return 0
        return len(self.item.body) if isinstance(self.item, Article | Page) else self.item.size

    def parsed(self) -> Record:
        """Return the record with an article or an error in place of a row."""
        return self if isinstance(self.item, Article | Page | str | InputError) else self.item.parse(self.place)


def bad_record(place: str, why: object) -> Record:
    return Record(place, None, InputError(f"{place}: {why}"))


def unreadable(place: str, error: Exception) -> str:
    """Describe an exception that nothing expected. One record that trips a library must not cost the others."""
    return f"{place}: cannot be read ({type(error).__name__}: {str(error)[:200]})"
