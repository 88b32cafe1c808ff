"""Storing a batch of records from the user's files, by the workers' pipeline but with no queue."""

from contextlib import suppress
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

from ingest.article.model import Article
from ingest.errors import InputError, RejectedError
from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import Record, to_article
from ingest.web.page import Page
from ingest.web.urls import clean_url, url_key
from schema.articles.records import content_of
from schema.database import connect, transact
from schema.worklist import importing, listing
from schema.worklist.outcomes import commit
from schema.worklist.tasks import Setback, Task
from worker.pipeline import Pipeline
from worker.settings import Settings
from worker.supervision.watchdog import time_limit


class Fate(NamedTuple):
    kind: str
    """stored, known, skipped or failed; for an address that is to be fetched, listed or relisted."""
    message: str = ""


class _Text(NamedTuple):
    place: str
    material: Article | Page
    article: Article | Exception
    """The error, for a page that is no article."""
    url: str
    digest: str


def _hash(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def _text_of(record: Record, item: Article | Page) -> _Text:
    article: Article | Exception
    try:
        article = to_article(record)
    except Exception as error:  # The pipeline knows what it means.
        article = error
    url = None
    with suppress(RejectedError):
        url = clean_url(item.url)
    if isinstance(article, Exception):
        digest = name = _hash(item.body) if isinstance(item, Page) else record.place
    else:
        digest = str(content_of(article)["digest"])
        # Files from different places share ids, so a record is a revision only if its title is the same too.
        revisable = isinstance(item, Article) and item.title and item.id is not None
        name = _hash(f"{record.id}\n{article.title if revisable else digest}".encode())
    material = article if isinstance(article, Article) and isinstance(item, Article) else item
    return _Text(record.place, material, article, url or f"urn:newsrake:{name}", digest)


class Importer:
    def __init__(self, settings: Settings, database_url: str, extractor: Extractor) -> None:
        self._seconds, self._engine = settings.parse_seconds, connect(database_url)
        self._pipeline = Pipeline(settings, extractor, self._engine)

    def store(self, records: list[Record]) -> list[Fate]:
        fates = [Fate("failed", str(record.item)) for record in records if isinstance(record.item, InputError)]
        if links := [listing.Sighting(r.item, r.item) for r in records if isinstance(r.item, str)]:
            new = transact(self._engine, listing.enlist, links)
            fates += [Fate("listed")] * new + [Fate("relisted")] * (len(links) - new)
        texts = []
        for record in records:
            if isinstance(record.item, Article | Page):
                with time_limit(self._seconds):
                    texts.append(_text_of(record, record.item))
        stored = self._store_texts({text.url: text for text in {url_key(text.url): text for text in texts}.values()})
        return fates + stored + [Fate("known")] * (len(texts) - len(stored))

    def _store_texts(self, texts: dict[str, _Text]) -> list[Fate]:
        digests = {url: text.digest for url, text in texts.items()}
        settled = transact(self._engine, importing.settled, digests)
        transact(self._engine, self._pipeline.corpora.refresh)
        outcomes = []
        for url, text in texts.items():
            if url not in settled:
                with time_limit(self._seconds):
                    outcomes.append(self._pipeline.process(Task(0, url, "parse"), text.material, text.article))
        return [
            Fate(outcome.state, f"{texts[outcome.task.url].place}: {outcome.reason}: {outcome.detail}")
            if isinstance(outcome, Setback)
            else Fate("stored")
            for outcome in commit(self._engine, outcomes, partial(importing.enrol, digests))
        ]

    def redo(self, article_ids: list[int]) -> list[Fate]:
        transact(self._engine, self._pipeline.corpora.refresh)
        tasks = transact(self._engine, importing.redo_tasks, article_ids)
        commit(self._engine, [self._pipeline.process(task, task.article) for task in tasks if task.article])
        return []
