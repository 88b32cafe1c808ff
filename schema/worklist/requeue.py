"""Marking work to be done again."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, Engine

from schema.database import rows, transact, value
from schema.worklist.dispatch import newest_url
from schema.worklist.tasks import Stage

BATCH = 10_000

_AGAIN = "state = 'pending', fresh = false, crashes = 0, lease = NULL, worker = NULL, next_attempt_at = now()"
_IS_WRITER = "EXISTS (SELECT FROM articles a WHERE a.id = u.article_id AND a.url_id = u.id)"
_CAN_START: dict[Stage, str] = {
    "fetch": "u.host <> ''",
    "parse": f"({_IS_WRITER} OR u.article_id IS NULL AND EXISTS (SELECT FROM pages WHERE url_id = u.id))",
    "keyphrases": _IS_WRITER,
}


@dataclass(frozen=True)
class Selection:
    """Work is selected if it is in one of `states` or is stale, where either is given, and meets all the rest."""

    states: list[str]
    stale_for: str | None = None
    """The extractor version that results should have."""
    feed_id: int | None = None
    since: datetime | None = None
    url_ids: list[int] | None = None
    reason: str | None = None
    host: str | None = None

    def sql(self) -> str:
        stale = """EXISTS (SELECT FROM articles a LEFT JOIN corpora c USING (language)
            WHERE a.id = u.article_id AND a.url_id = u.id
            AND (a.extractor_version <> :stale_for OR a.stoplist_version IS DISTINCT FROM c.version))"""
        kinds = [sql for wanted, sql in [(self.states, "u.state = ANY (:states)"), (self.stale_for, stale)] if wanted]
        conditions = [
            (kinds, f"({' OR '.join(kinds)})"),
            (self.feed_id, ":feed_id = ANY (u.feed_ids)"),
            (self.since, "u.first_seen_at >= :since"),
            (self.url_ids, "u.id = ANY (:url_ids)"),
            (self.reason, "u.reason = :reason"),
            (self.host, "u.host IN (:host, 'www.' || :host)"),
            # A removed article comes back only when it is asked for by name.
            (not self.url_ids and self.reason != "removed", "u.reason IS DISTINCT FROM 'removed'"),
            # An address that only leads to another's article would fetch the same page twice.
            (not self.url_ids, f"(u.state <> 'stored' OR {_IS_WRITER})"),
        ]
        return " AND ".join(sql for wanted, sql in conditions if wanted)


def requeue(engine: Engine, selection: Selection, stage: Stage | None, dry_run: bool) -> Iterator[tuple[int, int]]:
    """Requeue in short transactions, yielding for each how many addresses were selected and how many of them marked.

    With no stage, stored articles have their keyphrases redone and all else is fetched.
    """
    newest = transact(engine, newest_url)
    for first in range(1, newest + 1, BATCH):
        yield transact(engine, _requeue_batch, selection, stage, dry_run, first)


def _requeue_batch(
    db: Connection, selection: Selection, stage: Stage | None, dry_run: bool, first: int
) -> tuple[int, int]:
    redo = f"(u.state = 'stored' OR u.stage <> 'fetch' OR u.host = '') AND {_IS_WRITER}"
    natural = (
        f"CASE WHEN {redo} THEN 'keyphrases' WHEN u.host <> '' THEN 'fetch' WHEN {_CAN_START['parse']} THEN 'parse' END"
    )
    start = f"CASE WHEN {_CAN_START[stage]} THEN '{stage}' END" if stage else natural
    # Work that is already on its way stays as it is, unless it is to start from further back.
    order = "array_position(ARRAY['fetch', 'parse', 'keyphrases'], {})"
    changes = f"""(u.state NOT IN ('pending', 'working', 'retrying')
        OR {order.format("s.stage")} < {order.format("u.stage")}
        OR u.state = 'retrying' AND s.stage = u.stage)"""
    marking = f""", marked AS (
        UPDATE urls u SET {_AGAIN}, stage = s.stage, reason = nullif(reason, 'removed'),
            attempts = CASE WHEN s.stage = 'fetch' THEN 0 ELSE attempts END
        FROM selected s WHERE u.id = s.id AND s.stage IS NOT NULL AND {changes} RETURNING u.host, s.stage
    ), forgiven AS (
        UPDATE hosts SET backoff_until = '-infinity', failures = 0
        WHERE failures > 0 AND host IN (SELECT host COLLATE "default" FROM marked WHERE stage = 'fetch')
    )"""
    ((selected, marked),) = rows(
        db,
        f"""WITH selected AS MATERIALIZED (
            SELECT u.id, {start} AS stage FROM urls u WHERE u.id BETWEEN :first AND :last AND {selection.sql()}
        ){"" if dry_run else marking} SELECT count(*), count(stage) FROM selected""",
        first=first,
        last=first + BATCH - 1,
        **asdict(selection),
    )
    return selected, marked


def redo_provisional(db: Connection) -> int:
    """Requeue the articles that were done before their language had statistics, now that it has."""
    return int(
        value(
            db,
            f"""WITH marked AS (
                UPDATE urls SET {_AGAIN}, stage = 'keyphrases' WHERE id = ANY (ARRAY(
                    SELECT u.id FROM corpora c JOIN articles a ON a.language = c.language AND a.provisional
                    JOIN urls u ON u.id = a.url_id
                    WHERE c.has_statistics AND u.state = 'stored' FOR UPDATE OF u SKIP LOCKED))
                RETURNING 1
            ) SELECT count(*) FROM marked""",
        )
    )
