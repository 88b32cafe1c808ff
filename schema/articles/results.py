"""An analysed article, ready to be stored."""

from dataclasses import dataclass
from datetime import datetime

from ingest.analysis import Analysis
from ingest.article.evidence import Doubt
from ingest.article.fingerprint import Fingerprint
from ingest.article.model import Article
from schema.articles.pages import Packed
from schema.worklist.retries import Verdict


@dataclass(frozen=True, slots=True)
class Result:
    article: Article
    analysis: Analysis
    fingerprint: Fingerprint | None
    extractor_version: str
    stoplist_version: int | None
    provisional: bool
    page_url: str
    page: Packed | None = None
    first_seen: datetime | None = None
    """When an archive captured the page."""
    page_fault: Verdict | None = None
    """Why the page could not be had, when the text is the feed's."""
    doubt: Doubt | None = None
    served: str | None = None
    """The mark of a doubtful text."""
    second_look: float | None = None
    """Seconds until a text that is doubtful, or lacks a page, is fetched again."""
