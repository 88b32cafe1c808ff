"""The stored classifiers, and each process's copy of their models."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from ingest.keyphrases.terms import FEATURES_VERSION
from ingest.labels.classifier import Classifier
from ingest.labels.model import Model
from schema.database import LOCKS, as_json, rows, run, value

WRITERS_LOCK = 20
"""Taken, shared, by the SQL function `classifier_versions`."""

# A classifier's id and time of training name one model for good, whatever is restored or removed.
_loaded: dict[tuple[int, datetime], Classifier] = {}


def current(db: Connection) -> tuple[Classifier, ...]:
    """Return the classifiers in order of name. This costs one small query, unless one has been trained since.

    Whoever trains or removes one waits for this transaction to end, and then mends the labels that it wrote.
    """
    global _loaded
    keys = [(row.id, row.trained_at) for row in rows(db, "SELECT * FROM classifier_versions()")]
    kept = _loaded = {key: classifier for key, classifier in _loaded.items() if key in keys}
    found = [(key, kept[key]) if key in kept else _load(db, key[0]) for key in keys]
    _loaded = loaded = dict(filter(None, found))
    return tuple(loaded.values())


def _load(db: Connection, classifier_id: int) -> tuple[tuple[int, datetime], Classifier] | None:
    query = "SELECT id, trained_at, name, version, language, model FROM classifiers WHERE id = :id"
    if (row := run(db, query, id=classifier_id).first()) is None:
        return None
    return (row.id, row.trained_at), Classifier(
        row.id, row.name, row.version, row.language, Model.from_bytes(row.model)
    )


def publish(db: Connection, name: str, language: str | None, model: bytes, report: Mapping[str, object]) -> int:
    """Store a classifier's first or next version, and return its id."""
    classifier_id: int = value(
        db,
        """INSERT INTO classifiers AS c (name, features_version, language, report, model)
        VALUES (:name, :features, :language, CAST(:report AS json), :model)
        ON CONFLICT (name) DO UPDATE SET version = c.version + 1, trained_at = DEFAULT, labelling_at = DEFAULT,
            features_version = excluded.features_version, language = excluded.language, report = excluded.report,
            model = excluded.model
        RETURNING id""",
        name=name,
        features=FEATURES_VERSION,
        language=language,
        report=as_json(report),
        model=model,
    )
    return classifier_id


def remove(db: Connection, name: str) -> int | None:
    """Remove a classifier, but not yet its labels, and return the id that it had."""
    classifier_id: int | None = value(db, "DELETE FROM classifiers WHERE name = :name RETURNING id", name=name)
    return classifier_id


def described(db: Connection) -> list[dict[str, Any]]:
    query = """SELECT name, version, trained_at, language, octet_length(model) AS bytes, report,
            CASE WHEN labelling_at IS NOT NULL THEN 'labelling' WHEN features_version <> :features THEN 'outdated'
                ELSE 'ready' END AS state
        FROM classifiers ORDER BY name"""
    return [dict(row) for row in run(db, query, features=FEATURES_VERSION).mappings()]


def writers(db: Connection) -> set[str]:
    """Name the open transactions that have asked for the current classifiers."""
    query = """SELECT virtualtransaction FROM pg_locks
        WHERE locktype = 'advisory' AND classid = :locks AND objid = :lock AND objsubid = 2
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
    return set(run(db, query, locks=LOCKS, lock=WRITERS_LOCK).scalars())
