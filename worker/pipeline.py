"""From an article, or the error that came in its place, to what is stored. Workers and imports both go through it."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, Engine

from ingest import stages
from ingest.analysis import analyse
from ingest.article import split
from ingest.article.fingerprint import fingerprint
from ingest.article.model import Article
from ingest.errors import RejectedError
from ingest.keyphrases.extractor import Extractor
from ingest.labels.classifier import Classifier
from ingest.web.faults import HostPausedError
from ingest.web.page import Page
from ingest.web.urls import clean_url
from schema.articles import pages
from schema.articles.results import Result
from schema.database import UNAVAILABLE
from schema.labels import classifiers
from schema.worklist.outcomes import MAX_DETAIL, Outcome, Setback
from schema.worklist.retries import Retries, Verdict, judge
from worker.corpora import Corpora
from worker.settings import Settings
from worker.terminal import printable

log = logging.getLogger(__name__)


def extractor_version(extractor: Extractor) -> str:
    return stages.version_string({"parse": f"split{split.SPLIT_VERSION}", "keyphrases": extractor.version})


def prepare(settings: Settings) -> Extractor:
    """Load every model now, so that forked processes share them and a wrong setting shows at once."""
    split.preload()
    extractor = Extractor(settings.keyphrases)
    extractor.preload()
    return extractor


class Pipeline:
    def __init__(self, settings: Settings, extractor: Extractor, engine: Engine) -> None:
        self._extractor = extractor
        self._keeps_pages = bool(settings.keep_html_days)
        self.retries = Retries(settings.max_attempts, settings.retry_seconds)
        self.corpora = Corpora(engine)
        self._classifiers: Sequence[Classifier] = ()
        self.version = extractor_version(extractor)

    def refresh(self, db: Connection) -> None:
        """Take up the stoplist versions and the classifiers that are current now."""
        self.corpora.refresh(db)
        self._classifiers = classifiers.current(db)

    def outcome(
        self,
        url: str,
        article: Article | Exception,
        page: Page | None = None,
        labels: tuple[str, ...] = (),
        attempts: int = 0,
    ) -> Outcome:
        """`url` is the address as listed, `page` what it gave, and `labels` the categories that its feeds give it."""
        packed = pages.pack(page) if page and page.body and self._keeps_pages else None
        if isinstance(article, Article):
            try:
                page_url = _address(page.url, url) if page else url
                result = self._result(_with_labels(article, labels), page_url, packed)
                return replace(result, first_seen=page.first_seen) if page and page.first_seen else result
            except UNAVAILABLE:
                raise
            except Exception as error:
                article = error
        return Setback(self._judge(url, article, attempts), packed)

    def _result(self, article: Article, page_url: str, page: pages.Packed | None) -> Result:
        article = replace(article, url=_address(article.url, page_url))
        knowledge = self.corpora.knowledge(article.language)._replace(classifiers=self._classifiers)
        return Result(
            article=article,
            analysis=analyse(article, self._extractor, knowledge),
            fingerprint=fingerprint(article),
            extractor_version=self.version,
            stoplist_version=knowledge.stoplist_version,
            provisional=knowledge.provisional,
            page_url=page_url,
            page=page,
        )

    def _judge(self, url: str, error: Exception, attempts: int) -> Verdict:
        if not isinstance(error, RejectedError | HostPausedError):
            log.error("fault in newsrake", exc_info=error, extra={"url": url})
            error = RejectedError("internal_error", f"{type(error).__name__}: {error}")
        verdict = judge(error, attempts, self.retries)
        return verdict._replace(detail=printable(verdict.detail)[:MAX_DETAIL])


def _with_labels(article: Article, labels: tuple[str, ...]) -> Article:
    known = {category.casefold() for category in article.categories}
    further = {label.casefold(): label for label in labels if label.casefold() not in known}
    return replace(article, categories=(*article.categories, *further.values()))


def _address(url: str, otherwise: str) -> str:
    try:
        return clean_url(url) if url and url != otherwise else otherwise
    except RejectedError:
        return otherwise
