"""The stored articles whose labels are out of date, after a classifier was trained or removed."""

from collections.abc import Mapping

from sqlalchemy import Connection

from ingest.labels.classifier import Classifier, Verdict
from schema.database import rows, run, value
from schema.labels.store import UPSERT, as_rows

_IS_DUE = """NOT EXISTS (
    SELECT FROM article_labels WHERE article_id = a.id AND classifier_id = :classifier AND version >= :version)"""


def take(db: Connection, classifier: Classifier, after: int, count: int) -> dict[int, str]:
    """Hold the next articles against revision and deletion, and return their digests by id.

    Those that another transaction holds are passed over, so that no worker waits behind it through this one.
    """
    query = f"SELECT id, digest FROM articles a WHERE id > :after AND {_IS_DUE} ORDER BY id LIMIT :count"
    parameters = {"classifier": classifier.id, "version": classifier.version, "after": after, "count": count}
    return {row.id: row.digest for row in rows(db, f"{query} FOR KEY SHARE OF a SKIP LOCKED", **parameters)}


def write(db: Connection, classifier: Classifier, verdicts: Mapping[int, Verdict]) -> None:
    """Store and announce the verdicts. One that a worker has stored meanwhile is of a newer text, and stays."""
    query = (
        "SELECT article_id FROM article_labels WHERE article_id = ANY (:ids) AND classifier_id = :id AND labels <> '{}'"
    )
    had_labels = set(run(db, query, ids=list(verdicts), id=classifier.id).scalars())
    query = f"{UPSERT} WHERE l.version < excluded.version RETURNING article_id"
    written = run(db, query, rows=as_rows(verdicts.items())).scalars().all()
    query = "UPDATE classifiers SET labelling_at = clock_timestamp() WHERE id = :id AND labelling_at IS NOT NULL"
    run(db, query, id=classifier.id)
    changed = [article_id for article_id in written if article_id in had_labels or verdicts[article_id].labels]
    run(db, "SELECT announce(CAST(:ids AS bigint[]), 'redo')", ids=changed)


def finish(db: Connection, classifier: Classifier) -> bool:
    """Record that this version has labelled every stored article, if it has."""
    parameters = {"classifier": classifier.id, "version": classifier.version}
    if value(db, f"SELECT EXISTS (SELECT FROM articles a WHERE {_IS_DUE})", **parameters):
        return False
    run(db, "UPDATE classifiers SET labelling_at = NULL WHERE id = :classifier AND version = :version", **parameters)
    return True


def abandoned(db: Connection, seconds: float) -> list[int]:
    """Return the classifiers whose stored articles nobody has worked on for so long, although some are left."""
    query = "SELECT id FROM classifiers WHERE labelling_at < clock_timestamp() - make_interval(secs => :seconds)"
    return list(run(db, query, seconds=seconds).scalars())


def clear(db: Connection, classifier_id: int) -> None:
    """Delete a removed classifier's labels, and announce that."""
    query = """WITH gone AS (DELETE FROM article_labels WHERE classifier_id = :id RETURNING article_id, labels)
        SELECT announce(ARRAY(SELECT article_id FROM gone WHERE labels <> '{}' ORDER BY 1), 'redo')"""
    run(db, query, id=classifier_id)
