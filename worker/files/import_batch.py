"""Storing a batch of records from the user's files, by the workers' pipeline but with no queue."""

from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import Engine

from ingest.article.model import Article
from ingest.errors import InputError, RejectedError
from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import Record, to_article
from ingest.web.page import Page
from ingest.web.urls import clean_url, url_key
from schema.articles.records import content_of
from schema.database import transact
from schema.worklist import importing, listing, outcomes
from schema.worklist.importing import Imported
from schema.worklist.outcomes import Outcome, Setback
from worker.pipeline import Pipeline
from worker.settings import Settings
from worker.supervision.watchdog import time_limit


class Fate(NamedTuple):
    kind: str
    """stored, known, skipped or failed; for an address that is to be fetched, listed or relisted."""
    message: str = ""


class _Text(NamedTuple):
    place: str
    page: Page | None
    article: Article | Exception
    """The error, for a page that is no article."""
    imported: Imported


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
    page = item if isinstance(item, Page) else None
    return _Text(record.place, page, article, Imported(url or f"urn:newsrake:{name}", digest))


class BatchImporter:
    def __init__(self, settings: Settings, engine: Engine, extractor: Extractor) -> None:
        self._seconds = settings.parse_seconds
        self._engine = engine
        self._pipeline = Pipeline(settings, extractor, engine)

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
        last_of_each = {url_key(text.imported.url): text for text in texts}
        stored = self._store_texts({text.imported: text for text in last_of_each.values()})
        return fates + stored + [Fate("known")] * (len(texts) - len(stored))

    def _store_texts(self, texts: dict[Imported, _Text]) -> list[Fate]:
        settled = transact(self._engine, importing.settled, texts)
        transact(self._engine, self._pipeline.refresh)
        finished = []
        for imported, text in texts.items():
            if imported.url not in settled:
                with time_limit(self._seconds):
                    finished.append((imported, self._pipeline.outcome(imported.url, text.article, text.page)))
        written = outcomes.commit(self._engine, finished, importing.save)
        return [_fate(texts[imported].place, outcome) for imported, outcome in written]

    def redo(self, article_ids: list[int]) -> list[Fate]:
        transact(self._engine, self._pipeline.refresh)
        tasks = transact(self._engine, importing.redo_tasks, article_ids)
        finished = [(task, self._pipeline.outcome(task.url, task.article)) for task in tasks if task.article]
        outcomes.commit(self._engine, finished, outcomes.save)
        return []


def _fate(place: str, outcome: Outcome) -> Fate:
    if isinstance(outcome, Setback):
        verdict = outcome.verdict
        return Fate(verdict.state, f"{place}: {verdict.reason}: {verdict.detail}")
    return Fate("stored")
