"""The corpus counts of each language, and the tallies that wait to be folded into them."""

import logging
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row

from ingest.errors import InputError
from ingest.stoplist.counts import Counts
from ingest.stoplist.tally import Tally
from schema.database import rows, run

FOLD_BATCH = 2000

log = logging.getLogger(__name__)


def backlog(db: Connection) -> Sequence[Row[Any]]:
    """Describe each language that has tallies waiting, or counts newer than its stoplist."""
    return rows(
        db,
        """SELECT language, coalesce(p.waiting, 0) AS waiting, coalesce(p.age, 0) AS age,
            coalesce(c.articles, 0) AS articles, coalesce(c.has_statistics, false) AS has_statistics
        FROM (SELECT language FROM pending_tallies UNION SELECT language FROM corpora WHERE unpublished) l
        LEFT JOIN corpora c USING (language), LATERAL (
            SELECT count(*) AS waiting, extract(epoch FROM now() - min(created_at))::float AS age
            FROM pending_tallies WHERE language = l.language
        ) p ORDER BY language""",
    )


def lock(db: Connection, language: str) -> Counts:
    """Return a language's counts, which no one else may change until this transaction ends."""
    run(db, "INSERT INTO corpora (language) VALUES (:language) ON CONFLICT DO NOTHING", language=language)
    data = _binary(db, "SELECT counts FROM corpora WHERE language = %s FOR UPDATE", language)[0][0]
    return Counts(language) if data is None else Counts.from_bytes(language, data)


def _binary(db: Connection, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
    """Fetch large values in the binary format, which SQLAlchemy cannot ask for; text doubles their size."""
    driver: Any = db.connection.driver_connection
    return list(driver.execute(sql, parameters, binary=True))


def fold(db: Connection, language: str, counts: Counts) -> int:
    """Move a batch of waiting tallies into the locked counts, and return its size."""
    taken = _binary(
        db,
        """DELETE FROM pending_tallies WHERE language = %s AND id = ANY (ARRAY(
            SELECT id FROM pending_tallies WHERE language = %s ORDER BY id LIMIT %s)) RETURNING added, tally""",
        language,
        language,
        FOLD_BATCH,
    )
    if taken:
        sound = [(added, tally) for added, tally in taken if _is_sound(tally, language)]
        counts.fold([tally for added, tally in sound if added], [tally for added, tally in sound if not added])
        run(
            db,
            "UPDATE corpora SET counts = :counts, articles = :articles, unpublished = true WHERE language = :language",
            counts=counts.to_bytes(),
            articles=counts.articles,
            language=language,
        )
    return len(taken)


def _is_sound(tally: bytes, language: str) -> bool:
    """A damaged tally is left out when it comes and again when it goes, so that it never holds up the others."""
    try:
        Tally.from_bytes(tally)
    except InputError as error:
        log.warning("left an article out of the corpus counts", extra={"language": language, "error": str(error)})
        return False
    return True
