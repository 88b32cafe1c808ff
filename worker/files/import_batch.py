"""Storing a batch of records from the user's files, by the workers' pipeline but with no queue."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Engine

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.keyphrases.extractor import Extractor
from ingest.sources.read import to_article
from ingest.sources.record import Record, unreadable
from ingest.web.page import Page
from schema.articles.results import Result
from schema.database import is_outage, transact
from schema.worklist import importing, listing, outcomes
from schema.worklist.outcomes import Outcome, Setback
from worker.files.import_places import Place, Text, places_of, text_of
from worker.pipeline import Arrival, Pipeline
from worker.settings import Settings
from worker.supervision.watchdog import time_limit


class Fate(NamedTuple):
    kind: str
    """stored, known, skipped or failed; for an address that is to be fetched, listed or relisted."""
    message: str = ""


class BatchImporter:
    def __init__(self, settings: Settings, engine: Engine, extractor: Extractor) -> None:
        self._seconds = settings.parse_seconds
        self._engine = engine
        self._pipeline = Pipeline(settings, extractor, engine)
        self._run = str(uuid4())

    def store(self, records: list[Record]) -> list[Fate]:
        fates, texts = [], []
        if links := [listing.Sighting(r.item, r.item) for r in records if isinstance(r.item, str)]:
            new = transact(self._engine, listing.enlist, links)
            fates += [Fate("listed")] * new + [Fate("relisted")] * (len(links) - new)
        for record in records:
            try:
                with time_limit(self._seconds):
                    texts += self._texts_in(record.parsed())
            except InputError as error:
                fates.append(Fate("failed", str(error)))
            except Exception as error:
                fates.append(Fate("failed", unreadable(record.place, error)))
        if texts:
            with importing.turn(self._engine, (mark for text in texts for mark in text.marks)):
                fates += self._store_or_blame(texts)
        return fates

    def _store_or_blame(self, texts: list[Text]) -> list[Fate]:
        try:
            stored = self._store_texts(texts)
        except Exception as error:
            if is_outage(error):
                raise
            if len(texts) == 1:
                return [Fate("failed", unreadable(texts[0].record.place, error))]
            return [fate for text in texts for fate in self._store_or_blame([text])]
        return stored + [Fate("known")] * (len(texts) - len(stored))

    def _texts_in(self, record: Record) -> list[Text]:
        if isinstance(record.item, InputError):
            raise record.item
        if not isinstance(record.item, Article | Page):
            return []
        article: Article | Exception
        try:
            article = to_article(record)
        except Exception as error:  # The pipeline knows what it means.
            article = error
        return [text_of(record, record.item, article, self._run)]

    def _store_texts(self, texts: list[Text]) -> list[Fate]:
        digests = [digest for text in texts for digest in text.digests]
        around = transact(self._engine, importing.surroundings, [text.version for text in texts], digests, self._run)
        with time_limit(self._seconds):
            places = places_of(texts, around)
        transact(self._engine, importing.note_known, [each.address for each in places if each.is_known], self._run)
        new = {place.imported: place for place in places if not place.is_known}
        transact(self._engine, self._pipeline.refresh)
        with time_limit(self._seconds):
            found = self._pipeline.outcomes([_arrival(place) for place in new.values()])
        finished = list(zip(new, map(_as_first_seen, new.values(), found, strict=True), strict=True))
        written = outcomes.commit(self._engine, finished, partial(importing.save, run_id=self._run))
        return [_fate(new[imported].text.record.place, importing.final(outcome)) for imported, outcome in written]

    def redo(self, article_ids: list[int]) -> list[Fate]:
        transact(self._engine, self._pipeline.refresh)
        tasks = transact(self._engine, importing.redo_tasks, article_ids)
        with time_limit(self._seconds):
            found = self._pipeline.outcomes([Arrival(task.url, task.article) for task in tasks if task.article])
        finished = list(zip([task for task in tasks if task.article], found, strict=True))
        outcomes.commit(self._engine, finished, outcomes.save)
        return []


def _arrival(place: Place) -> Arrival:
    item, article = place.text.record.item, place.text.article
    if isinstance(article, Article):
        article = replace(article, url=place.article_url)
    return Arrival(place.address, article, item if isinstance(item, Page) else None)


def _as_first_seen(place: Place, outcome: Outcome) -> Outcome:
    first_seen = place.text.record.first_seen
    return replace(outcome, first_seen=first_seen) if first_seen and isinstance(outcome, Result) else outcome


def _fate(place: str, outcome: Outcome) -> Fate:
    if isinstance(outcome, Setback):
        verdict = outcome.verdict
        return Fate(verdict.state, f"{place}: {verdict.reason}: {verdict.detail}")
    return Fate("stored")
