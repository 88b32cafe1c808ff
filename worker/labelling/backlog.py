"""Labelling the articles that were stored before a classifier's version. The pipeline labels all later ones."""

import logging
import time
from collections.abc import Callable, Mapping

from sqlalchemy import Connection, Engine

from ingest.labels.bag import Bag, bags_by_id
from ingest.labels.classifier import Classifier
from schema.articles import records
from schema.database import allow_long_work, transact
from schema.labels import backlog, classifiers

log = logging.getLogger(__name__)

BATCH = 200
PAUSE_SECONDS = 0.2
ABANDONED_SECONDS = 60

KnownBags = Mapping[tuple[int, str], Bag]
"""By an article's id and digest."""


def wait_for_writers(engine: Engine) -> None:
    """Return when no transaction is left that may have seen the classifiers as they were before this call."""
    writers = transact(engine, classifiers.writers)
    while writers := writers & transact(engine, classifiers.writers):
        time.sleep(PAUSE_SECONDS)


def label_stored(engine: Engine, classifier_id: int, bags: KnownBags, advance: Callable[[int], object]) -> None:
    """Return when every article has its labels by the current version, or the classifier has been removed."""
    wait_for_writers(engine)
    while True:
        after = 0
        while done := transact(engine, _label_next, classifier_id, after, bags):
            after = max(done)
            advance(len(done))
        if transact(engine, _finish, classifier_id):
            return
        time.sleep(PAUSE_SECONDS)


def finish_abandoned(engine: Engine) -> None:
    """Take over from any `classifier train` that was stopped before it had labelled the stored articles."""
    for classifier_id in transact(engine, backlog.abandoned, ABANDONED_SECONDS):
        log.info("labelling the articles that an interrupted `classifier train` left")
        label_stored(engine, classifier_id, {}, lambda _: None)


def _current(db: Connection, classifier_id: int) -> Classifier | None:
    return next((classifier for classifier in classifiers.current(db) if classifier.id == classifier_id), None)


def _label_next(db: Connection, classifier_id: int, after: int, known: KnownBags) -> list[int]:
    allow_long_work(db)
    if (classifier := _current(db, classifier_id)) is None:
        return []
    digests = backlog.take(db, classifier, after, BATCH)
    bags = {
        article_id: known[article_id, digest] for article_id, digest in digests.items() if (article_id, digest) in known
    }
    bags |= bags_by_id(records.load(db, list(digests.keys() - bags.keys())))
    verdicts = {article_id: classifier.verdict(bag) for article_id, bag in bags.items()}
    if verdicts:
        backlog.write(db, classifier, dict(sorted(verdicts.items())))
    return list(digests)


def _finish(db: Connection, classifier_id: int) -> bool:
    allow_long_work(db)
    classifier = _current(db, classifier_id)
    return classifier is None or backlog.finish(db, classifier)
