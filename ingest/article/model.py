"""The article, as it passes between the stages."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Article:
    """Times are in UTC. No text holds a NUL or a lone surrogate."""

    title: str
    lead: str
    body: str
    """Paragraphs, parted by a blank line."""
    language: str
    """A lower-case ISO 639 code (`nb` and `nn` for Norwegian), or `und`."""
    url: str = ""
    """The canonical address where that is plausible, else the page's own; empty when unknown."""
    id: str | int | None = None
    """The name that the user's file gave it."""
    published: datetime | None = None
    updated: datetime | None = None
    authors: tuple[str, ...] = ()
    section: str = ""
    tags: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    """The publisher's labels: the page's section and the feed's tags."""
    partial: bool = False
    """Only the start of the story could be had, as behind a paywall."""
    source: str = ""
    """The publisher, as the user's file names it. A web address says so itself."""
    dated_itself: bool = field(default=False, compare=False)
    """The page's metadata gives a time of publication, as a notice's seldom does."""
    without_feed: Article | None = field(default=None, compare=False, repr=False)
    """What the page itself says, if the title or the text is the feed's. Its body may be empty."""
    next_page: str = field(default="", compare=False)
    """Where the story goes on."""

    @property
    def text(self) -> str:
        return f"{self.lead}\n\n{self.body}"
