"""What the dashboard's pages about the service show: throughput, feeds, failures and stoplists."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import Connection, Engine, RowMapping

from schema.database import run

Rows = Sequence[RowMapping]
STATEMENT_SECONDS = 10

_SETBACKS = """(
    SELECT url, host, state, reason, detail, attempts, finished_at, next_attempt_at FROM urls
    WHERE state = 'retrying'
        OR state IN ('failed', 'skipped') AND finished_at > now() - CAST(:period AS interval) AND reason <> 'removed'
) setbacks"""


@contextmanager
def reading(engine: Engine) -> Iterator[Connection]:
    """Open a transaction that sees one moment, cannot write, and gives up on a slow statement."""
    with engine.connect().execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True) as db:
        run(db, f"SET LOCAL statement_timeout = '{STATEMENT_SECONDS}s'")
        yield db


def select(db: Connection, sql: str, /, **parameters: object) -> Rows:
    return run(db, sql, **parameters).mappings().all()


def languages(db: Connection) -> list[str]:
    return list(run(db, "SELECT language FROM corpora ORDER BY articles DESC, language").scalars())


def throughput(db: Connection, step: timedelta, steps: int) -> Rows:
    """Return for each step of time, up to the present one, how many articles were stored and addresses lost."""
    return select(
        db,
        """SELECT start, lost.*,
            (SELECT count(*) FROM articles WHERE stored_at >= start AND stored_at < start + step) AS stored
        FROM CAST(:step AS interval) step, date_bin(step, now(), '2000-01-01') latest,
            generate_series(latest - step * (:steps - 1), latest, step) start, LATERAL (
                SELECT count(*) FILTER (WHERE state = 'skipped') AS skipped,
                    count(*) FILTER (WHERE state = 'failed') AS failed
                FROM urls WHERE state IN ('failed', 'skipped') AND reason <> 'removed'
                    AND finished_at >= start AND finished_at < start + step
            ) lost ORDER BY start""",
        step=step,
        steps=steps,
    )


def feed_states(db: Connection) -> Rows:
    return select(db, "SELECT state, count(*) FROM newsrake.feeds GROUP BY 1 ORDER BY 1")


def feeds(db: Connection, state: str, offset: int, limit: int) -> Rows:
    """Return feeds, the troubled ones first, each with what became of its last twenty entries."""
    return select(
        db,
        """SELECT * FROM (
            SELECT *, array_position('{failing,barren,quiet,active,paused}', state) AS urgency FROM newsrake.feeds
            WHERE :state IN ('', state) ORDER BY urgency, id OFFSET :offset LIMIT :limit
        ) f, LATERAL (
            SELECT count(*) AS finished, count(article_id) AS stored FROM (
                SELECT article_id FROM urls WHERE feed_id = f.id AND state IN ('stored', 'failed', 'skipped')
                ORDER BY id DESC LIMIT 20
            ) latest
        ) yield ORDER BY urgency, id""",
        state=state,
        offset=offset,
        limit=limit,
    )


def reasons(db: Connection, period: timedelta) -> Rows:
    query = f"""SELECT state, reason, count(*), count(DISTINCT host) AS hosts,
        mode() WITHIN GROUP (ORDER BY host) AS host FROM {_SETBACKS} GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"""
    return select(db, query, period=period)


def setbacks(db: Connection, period: timedelta, reason: str, offset: int, limit: int) -> Rows:
    query = f"""SELECT * FROM {_SETBACKS} WHERE :reason IN ('', reason)
        ORDER BY state = 'retrying' DESC, finished_at DESC, url OFFSET :offset LIMIT :limit"""
    return select(db, query, period=period, reason=reason, offset=offset, limit=limit)


def stoplist_versions(db: Connection, language: str, offset: int, limit: int) -> Rows:
    """Return versions with their words, the newest first."""
    query = """SELECT version, created_at, cause, articles, words FROM stoplists WHERE language = :language
        ORDER BY version DESC OFFSET :offset LIMIT :limit"""
    return select(db, query, language=language, offset=offset, limit=limit)
