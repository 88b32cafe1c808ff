"""Describing and removing classifiers."""

from typing import Any

from sqlalchemy import Connection, Engine

from ingest.errors import NewsrakeError
from schema.database import transact
from schema.labels import backlog, classifiers
from worker.labelling.backlog import wait_for_writers


def listing(db: Connection) -> list[dict[str, Any]]:
    rows = []
    for about in classifiers.described(db):
        report = about["report"]
        facts = {name: about[name] for name in ("name", "version", "state", "trained_at", "language")}
        sizes = {"labels": len(report["labels"]), "examples": report["examples"]}
        rows.append(facts | {"on": report["on"]} | sizes | {"accuracy": report["accuracy"]})
    return rows


def describe(db: Connection, name: str) -> dict[str, Any]:
    """Return a classifier's facts, with the report of its training."""
    for about in classifiers.described(db):
        if about["name"] == name:
            report: dict[str, Any] = about.pop("report")
            return about | report
    raise _unknown(db, name)


def remove(engine: Engine, name: str) -> None:
    with engine.begin() as db:
        if (classifier_id := classifiers.remove(db, name)) is None:
            raise _unknown(db, name)
        backlog.clear(db, classifier_id)
    wait_for_writers(engine)
    transact(engine, backlog.clear, classifier_id)


def _unknown(db: Connection, name: str) -> NewsrakeError:
    names = ", ".join(about["name"] for about in classifiers.described(db))
    return NewsrakeError(f"there is no classifier {name!r}; " + (f"there are: {names}" if names else "none is trained"))
