"""Writing an article's labels in the article's own transaction. They are deleted with it, by a foreign key."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection

from ingest.article.model import Article
from ingest.labels.classifier import Verdict, classify
from ingest.text.document import Document
from schema.database import as_json, run
from schema.labels import classifiers

UPSERT = """INSERT INTO article_labels AS l SELECT * FROM json_populate_recordset(NULL::article_labels, :rows)
    ON CONFLICT (article_id, classifier_id) DO UPDATE
    SET version = excluded.version, labels = excluded.labels, scores = excluded.scores, chosen = excluded.chosen"""


def save(db: Connection, labelled: Mapping[int, tuple[Article, Sequence[Verdict]]]) -> None:
    """Store the verdicts of articles that this transaction has written, given by their ids.

    If a classifier was trained or removed since an article was analysed, the article is labelled again here.
    """
    if not labelled or not (current := classifiers.current(db)):
        return
    versions = [(classifier.id, classifier.version) for classifier in current]
    written: list[tuple[int, Verdict]] = []
    for article_id, (article, verdicts) in labelled.items():
        if [(verdict.classifier_id, verdict.version) for verdict in verdicts] != versions:
            verdicts = classify(Document(article), current)[0]
        written += ((article_id, verdict) for verdict in verdicts)
    run(db, UPSERT, rows=as_rows(written))


def as_rows(verdicts: Iterable[tuple[int, Verdict]]) -> str:
    return as_json(
        [
            {
                "article_id": article_id,
                "classifier_id": verdict.classifier_id,
                "version": verdict.version,
                "labels": [label.label for label in verdict.labels],
                "scores": [label.score for label in verdict.labels],
                "chosen": [label.chosen for label in verdict.labels],
            }
            for article_id, verdict in verdicts
        ]
    )
