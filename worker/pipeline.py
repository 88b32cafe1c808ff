"""From what a task starts with to what is stored: the one way of an article, for workers and imports alike."""

from dataclasses import replace

from sqlalchemy import Engine

from ingest.analysis import analyse
from ingest.article import split as splitting
from ingest.article.fingerprint import fingerprint
from ingest.article.model import Article
from ingest.errors import RejectedError
from ingest.keyphrases.extractor import Extractor
from ingest.web.page import Page
from ingest.web.urls import clean_url
from schema.articles import pages
from schema.articles.store import Result
from schema.database import UNAVAILABLE
from schema.worklist.outcomes import Outcome
from schema.worklist.tasks import Setback, Task
from worker.corpora import Corpora
from worker.fetching.retries import setback_for
from worker.settings import Settings

Material = Page | Article | Exception


def extractor_version(extractor: Extractor) -> str:
    return f"{extractor.version}/split{splitting.SPLIT_VERSION}"


def prepare(settings: Settings) -> Extractor:
    """Load every model now, so that forked processes share them and a wrong setting shows at once."""
    splitting.preload()
    extractor = Extractor(settings.keyphrases)
    extractor.preload()
    return extractor


class Pipeline:
    def __init__(self, settings: Settings, extractor: Extractor, engine: Engine) -> None:
        self._settings, self._extractor = settings, extractor
        self.corpora, self.version = Corpora(engine), extractor_version(extractor)

    @staticmethod
    def read(task: Task, material: Material) -> Article | Exception:
        """Split a page. Whatever goes wrong is returned, for `process` to judge."""
        try:
            return splitting.split(material, task.entry) if isinstance(material, Page) else material
        except Exception as error:
            return error

    def process(self, task: Task, material: Material, read: Article | Exception | None = None) -> Outcome:
        """Turn a page, an article, or the error that came instead, into the task's outcome.

        A caller that has called `read` already passes its result too.
        """
        article, page = read or self.read(task, material), self._pack(task, material)
        try:
            if isinstance(article, Exception):
                raise article
            page_url = _address(material.url, task.url) if isinstance(material, Page) else task.url
            return self._analyse(task, article, page_url, page)
        except UNAVAILABLE:
            raise
        except Exception as error:
            setback = setback_for(task, error, self._settings)
            return self._from_feed(setback) or replace(setback, page=page)

    def _analyse(self, task: Task, article: Article, page_url: str, page: pages.Packed | None = None) -> Result:
        known = {category.casefold() for category in article.categories}
        labels = {label.casefold(): label for label in task.labels if label.casefold() not in known}
        article = replace(
            article, url=_address(article.url, page_url), categories=(*article.categories, *labels.values())
        )
        knowledge = self.corpora.knowledge(article.language)
        analysis = analyse(article, self._extractor, knowledge)
        story = None if task.stage == "keyphrases" else fingerprint(article)
        return Result(
            task,
            article,
            analysis,
            story,
            self.version,
            knowledge.stoplist_version,
            knowledge.provisional,
            page_url,
            page,
        )

    def _from_feed(self, setback: Setback) -> Result | None:
        """Fall back on the feed's own text once the page is given up on, but never over a stored article."""
        task = setback.task
        if setback.state == "retrying" or task.article_id or not task.entry:
            return None
        try:
            if (article := splitting.from_entry(task.entry)) is None:
                return None
            result = self._analyse(task, replace(article, url=task.url), task.url)
        except RejectedError:
            return None
        return replace(result, page_fault=f"{setback.reason}: {setback.detail}")

    def _pack(self, task: Task, material: Material) -> pages.Packed | None:
        if isinstance(material, Page) and self._settings.keep_html_days and material is not task.page:
            return pages.pack(material)
        return None


def _address(url: str, otherwise: str) -> str:
    try:
        return clean_url(url) if url and url != otherwise else otherwise
    except RejectedError:
        return otherwise
