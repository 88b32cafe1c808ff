"""From an article, or the error that came in its place, to what is stored. Workers and imports both go through it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, Engine

from ingest import stages
from ingest.analysis import Tokenised, analyse_batch
from ingest.article import split
from ingest.article.fingerprint import fingerprint
from ingest.article.model import Article
from ingest.errors import RejectedError
from ingest.keyphrases.extractor import Extractor
from ingest.labels.classifier import Classifier
from ingest.text.batches import failing_alone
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
from worker.servers.embedded.places import Places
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


class Arrival(NamedTuple):
    url: str
    """The address as listed."""
    article: Article | Exception
    page: Page | None = None
    labels: tuple[str, ...] = ()
    """The categories that its feeds give it."""
    attempts: int = 0

    @property
    def page_url(self) -> str:
        return _address(self.page.url, self.url) if self.page else self.url


class Pipeline:
    def __init__(self, settings: Settings, extractor: Extractor, engine: Engine) -> None:
        self._extractor = extractor
        self._keeps_pages = bool(settings.keep_html_days)
        self.retries = Retries(settings.max_attempts, settings.retry_seconds)
        self.corpora = Corpora(engine, Places.of(settings).home)
        self._classifiers: Sequence[Classifier] = ()
        self.version = extractor_version(extractor)

    def refresh(self, db: Connection) -> None:
        """Take up the stoplist versions and the classifiers that are current now."""
        self.corpora.refresh(db)
        self._classifiers = classifiers.current(db)

    def outcomes(self, arrivals: Sequence[Arrival]) -> list[Outcome]:
        """Analysing a few dozen articles at once takes half the time of analysing them one by one."""
        articles = [_completed(arrival) for arrival in arrivals]
        results = iter(failing_alone(self._results, [each for each in articles if isinstance(each, Article)]))
        found = [next(results) if isinstance(each, Article) else each for each in articles]
        return list(map(self._outcome, arrivals, found, strict=True))

    def outcome(
        self,
        url: str,
        article: Article | Exception,
        page: Page | None = None,
        labels: tuple[str, ...] = (),
        attempts: int = 0,
    ) -> Outcome:
        return self.outcomes([Arrival(url, article, page, labels, attempts)])[0]

    def _results(self, articles: list[Article]) -> list[Result]:
        """The articles are of one language. Their results know nothing of their pages yet."""
        knowledge = self.corpora.knowledge(articles[0].language)._replace(classifiers=self._classifiers)
        analyses = analyse_batch(Tokenised(articles), self._extractor, knowledge)
        return [
            Result(
                article=article,
                analysis=analysis,
                fingerprint=fingerprint(article),
                extractor_version=self.version,
                stoplist_version=knowledge.stoplist_version,
                provisional=knowledge.provisional,
                page_url=article.url,
                page=None,
            )
            for article, analysis in zip(articles, analyses, strict=True)
        ]

    def _outcome(self, arrival: Arrival, result: Result | Exception) -> Outcome:
        if isinstance(result, UNAVAILABLE):
            raise result
        page = arrival.page
        packed = pages.pack(page) if page and (page.body or page.gzipped) and self._keeps_pages else None
        if isinstance(result, Exception):
            return Setback(self._judge(arrival.url, result, arrival.attempts), packed)
        return replace(result, page_url=arrival.page_url, page=packed, first_seen=page.first_seen if page else None)

    def _judge(self, url: str, error: Exception, attempts: int) -> Verdict:
        if not isinstance(error, RejectedError | HostPausedError):
            log.error("fault in newsrake", exc_info=error, extra={"url": url})
            error = RejectedError("internal_error", f"{type(error).__name__}: {error}")
        verdict = judge(error, attempts, self.retries)
        return verdict._replace(detail=printable(verdict.detail)[:MAX_DETAIL])


def _completed(arrival: Arrival) -> Article | Exception:
    """Give the article its address and its feeds' categories."""
    article = arrival.article
    if isinstance(article, Exception):
        return article
    known = {category.casefold() for category in article.categories}
    further = {label.casefold(): label for label in arrival.labels if label.casefold() not in known}
    try:
        url = _address(article.url, arrival.page_url)
    except Exception as error:
        return error
    return replace(article, url=url, categories=(*article.categories, *further.values()))


def _address(url: str, otherwise: str) -> str:
    try:
        return clean_url(url) if url and url != otherwise else otherwise
    except RejectedError:
        return otherwise
