"""Marking work to be done again."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, Engine

from ingest.stages import Stage, first_changed
from schema.database import rows, run, transact, value
from schema.worklist import states, transitions
from schema.worklist.backoff import forgive
from schema.worklist.dispatch import newest_url
from schema.worklist.transitions import STATUS

BATCH = 10_000
OUTDATED_AT_ONCE = 500
WORTH_A_VACUUM = 20_000
"""Until the table is vacuumed, each count of the backlog reads every requeued row, and not just an index."""

_IS_WRITER = "EXISTS (SELECT FROM articles a WHERE a.id = u.article_id AND a.url_id = u.id)"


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

    def first_stale(self, version: str | None) -> Stage | None:
        """Return where a stale article's redo starts, if only stale ones are asked for."""
        if self.states or not self.stale_for or not version:
            return None
        return first_changed(version, self.stale_for) or "keyphrases"

    def sql(self, stage: Stage | None) -> str:
        stale = """EXISTS (SELECT FROM articles a LEFT JOIN corpora c USING (language)
            WHERE a.id = u.article_id AND a.url_id = u.id
            AND (a.extractor_version <> :stale_for OR a.stoplist_version IS DISTINCT FROM c.version))"""
        # Written so that no index on the state is used: each batch would read the whole of it.
        in_state = "u.state || '' = ANY (:states)"
        kinds = [sql for wanted, sql in [(self.states, in_state), (self.stale_for, stale)] if wanted]
        # An address that only leads to another's article has nothing to redo but its fetch, and only if it was listed.
        linked = "u.feed_id IS NOT NULL OR u.attempts > 0" if stage == "fetch" else "false"
        conditions = [
            (kinds, f"({' OR '.join(kinds)})"),
            (self.feed_id, ":feed_id = ANY (u.feed_ids)"),
            (self.since, "u.first_seen_at >= :since"),
            (self.url_ids, "u.id = ANY (:url_ids)"),
            (self.reason, "u.reason = :reason"),
            (self.host, "u.host IN (:host, 'www.' || :host)"),
            # A removed article comes back only when it is asked for by name.
            (not self.url_ids and self.reason != "removed", "u.reason IS DISTINCT FROM 'removed'"),
            (not self.url_ids, f"(u.state <> 'stored' OR {_IS_WRITER} OR {linked})"),
        ]
        return " AND ".join(sql for wanted, sql in conditions if wanted)


def requeue(engine: Engine, selection: Selection, stage: Stage | None, dry_run: bool) -> Iterator[tuple[int, int]]:
    """Requeue in short transactions, yielding for each how many addresses were selected and how many of them marked.

    With no stage, stored articles have their keyphrases redone and all else is fetched.
    """
    newest = transact(engine, newest_url)
    in_all = 0
    for first in range(1, newest + 1, BATCH):
        selected, marked = transact(engine, _requeue_batch, selection, stage, dry_run, first)
        in_all += marked
        yield selected, marked
    if in_all >= WORTH_A_VACUUM and not dry_run:
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            run(db, "VACUUM (ANALYZE, TRUNCATE false) urls")


def _requeue_batch(
    db: Connection, selection: Selection, stage: Stage | None, dry_run: bool, first: int
) -> tuple[int, int]:
    # Addresses that stand alike are decided together.
    groups = rows(
        db,
        f"""SELECT {STATUS}, has_address, has_page, version, array_agg(id) AS ids, array_agg(DISTINCT host) AS hosts
        FROM (
            SELECT id, host, {STATUS}, host <> '' AS has_address,
                article_id IS NULL AND EXISTS (SELECT FROM pages WHERE url_id = u.id) AS has_page,
                (SELECT extractor_version FROM articles a WHERE a.id = u.article_id AND a.url_id = u.id) AS version
            FROM urls u WHERE u.id BETWEEN :first AND :last AND {selection.sql(stage)} {"" if dry_run else "FOR UPDATE"}
        ) selected GROUP BY {STATUS}, has_address, has_page, version""",
        first=first,
        last=first + BATCH - 1,
        **asdict(selection),
    )
    steps: dict[int, states.Step] = {}
    hosts: set[str] = set()
    selected = marked = 0
    for group in groups:
        selected += len(group.ids)
        status = transitions.status_of(group)
        kept = states.Kept(group.has_address, group.has_page, article=group.version is not None)
        if start := states.start_of_redo(status, kept, stage or selection.first_stale(group.version)):
            marked += len(group.ids)
            if step := states.requeued(status, start):
                steps |= dict.fromkeys(group.ids, step)
                hosts.update(group.hosts if start == "fetch" else ())
    if not dry_run:
        transitions.apply(db, steps)
        forgive(db, hosts)
    return selected, marked


def redo_unasked(db: Connection) -> int:
    """Requeue what is redone without being asked, and return how much."""
    return _redo_provisional(db) + _redo_outdated(db)


def _redo_provisional(db: Connection) -> int:
    """Requeue the articles that were done before their language had statistics, now that it has."""
    locked = rows(
        db,
        f"""SELECT id, {STATUS} FROM urls WHERE state = 'stored' AND id = ANY (ARRAY(
            SELECT url_id FROM corpora c JOIN articles a ON a.language = c.language AND a.provisional
            WHERE c.has_statistics)) FOR UPDATE SKIP LOCKED""",
    )
    steps = {row.id: step for row in locked if (step := states.requeued(transitions.status_of(row), "keyphrases"))}
    transitions.apply(db, steps)
    return len(steps)


def _redo_outdated(db: Connection) -> int:
    """Requeue some of the articles of an earlier release, the newest first, when the last lot is nearly done."""
    waiting = "SELECT count(*) FROM (SELECT FROM urls WHERE state = 'pending' AND stage <> 'fetch' LIMIT :most) redos"
    if value(db, waiting, most=OUTDATED_AT_ONCE) == OUTDATED_AT_ONCE:
        return 0
    found = rows(
        db,
        """SELECT o.article_id, u.id FROM outdated o LEFT JOIN LATERAL (
            SELECT id, state FROM urls WHERE id = (SELECT url_id FROM articles WHERE id = o.article_id)
        ) u ON true WHERE u.id IS NULL OR u.state NOT IN ('pending', 'working', 'retrying')
        ORDER BY o.article_id DESC LIMIT :most""",
        most=OUTDATED_AT_ONCE,
    )
    if not found:
        return 0
    query = f"SELECT id, article_id, {STATUS} FROM urls WHERE id = ANY (CAST(:ids AS bigint[])) FOR UPDATE SKIP LOCKED"
    writers = rows(db, query, ids=[row.id for row in found if row.id])
    steps = {row.id: states.requeued(transitions.status_of(row), "keyphrases") for row in writers if row.article_id}
    transitions.apply(db, {url_id: step for url_id, step in steps.items() if step})
    taken = {None, *(row.id for row in writers)}
    done = [row.article_id for row in found if row.id in taken]
    run(db, "DELETE FROM outdated WHERE article_id = ANY (CAST(:ids AS bigint[]))", ids=done)
    return len(done)
