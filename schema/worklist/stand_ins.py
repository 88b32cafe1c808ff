"""Settling a doubtful page by what the host's other addresses return, and taking back what proves to be no story."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row

from ingest.article.evidence import Company
from schema.database import rows, run, value
from schema.worklist import states, transitions
from schema.worklist.retries import Verdict
from schema.worklist.transitions import STATUS

MOST_COMPARED = 50


def text_of(mark: str) -> str:
    return mark.partition(":")[0]


def _with_text_in(column: str) -> str:
    return f"""SELECT id, {column} AS mark, {column} = doubted AS is_stored,
            {column} = served AND reason = 'stand_in' AS is_refused
        FROM urls WHERE {column} > text || ':' AND {column} < text || ';' AND id <> ALL (:ids) LIMIT {MOST_COMPARED}"""


def _fetches_under_way(host: str, besides: str = "'{}'") -> str:
    same_host = f"stage = 'fetch' AND coalesce(redirect_host, host) = {host} AND id <> ALL ({besides})"
    return f"""(EXISTS (SELECT FROM urls WHERE state = 'working' AND {same_host})
        OR EXISTS (SELECT FROM urls WHERE state = 'pending' AND fresh IN (true, false) AND {same_host}))"""


def end_idle_waits(db: Connection) -> bool:
    """Let the pages go on whose host has no more to say, and say whether any were waiting for company."""
    waiting = rows(
        db,
        f"""SELECT id, {STATUS}, {_fetches_under_way("w.host")} AS awaited FROM urls w
        WHERE state NOT IN ('pending', 'working') AND reason = 'unconfirmed'
            AND next_attempt_at BETWEEN now() AND now() + {states.COMPANY_WAIT} * interval '1s'
        FOR UPDATE SKIP LOCKED""",
    )
    done = {row.id: states.fell_due(transitions.status_of(row)) for row in waiting if not row.awaited}
    transitions.apply(db, {url_id: step._replace(wait=states.NOW) for url_id, step in done.items()})
    return bool(waiting)


class Witnesses:
    """The other addresses that gave the same texts as a batch did. `marks` are the batch's, by address."""

    def __init__(self, db: Connection, marks: Mapping[int, str]) -> None:
        self._db, self._marks = db, marks
        self._others: Sequence[Row[Any]] = rows(
            db,
            f"""SELECT u.* FROM unnest(CAST(:texts AS text[])) AS text, LATERAL (
                ({_with_text_in("served")}) UNION ({_with_text_in("doubted")})
            ) u""",
            texts=sorted(set(map(text_of, marks.values()))),
            ids=list(marks),
        )

    def company(self, url_id: int, host: str | None, batch: Collection[int], condemned: Collection[str]) -> Company:
        """`condemned` are the texts that the batch itself knows for stand-ins. Give `host` if the text may wait."""
        own = self._marks[url_id]
        text = text_of(own)
        others = [row for row in self._others if text_of(row.mark) == text]
        places = {row.mark for row in others} | {mark for mark in self._marks.values() if text_of(mark) == text}
        known = text in condemned or any(row.is_refused and row.mark != own for row in others)
        return Company(len(places) - 1, known, host is not None and self._are_fetches_under_way(host, batch))

    def _are_fetches_under_way(self, host: str, batch: Collection[int]) -> bool:
        query = f"SELECT {_fetches_under_way(':host', besides=':ids')}"
        return bool(value(self._db, query, host=host, ids=list(batch)))

    def take_back(self, texts: Collection[str], verdict: Verdict) -> None:
        """Fetch again the other addresses that gave these stand-ins, and delete the articles that are nothing else."""
        ids = [row.id for row in self._others if row.is_stored and text_of(row.mark) in texts]
        if not ids:
            return
        locked = rows(
            self._db,
            f"""SELECT id, article_id, {STATUS} FROM urls
            WHERE id = ANY (:ids) AND article_id IS NOT NULL AND split_part(doubted, ':', 1) = ANY (:texts)
                AND (state = 'stored' OR stage = 'fetch' AND state <> 'working')
            ORDER BY id FOR UPDATE""",
            ids=ids,
            texts=list(texts),
        )
        at_rest = [row for row in locked if row.state == "stored"]  # The others are being tried already.
        transitions.move(self._db, at_rest, lambda status: states.exposed(status, verdict))
        # An article that had another text before keeps its id for when that is back.
        unrevised = [row.id for row in locked if not row.revisions]
        query = "SELECT a.id FROM urls u JOIN articles a ON a.id = article_id AND url_id = u.id WHERE u.id = ANY (:ids)"
        if articles := list(run(self._db, query, ids=unrevised).scalars()) if unrevised else []:
            _delete(self._db, articles)


def _delete(db: Connection, article_ids: list[int]) -> None:
    """The addresses are let go first, or the trigger would mark them as removed by the operator."""
    run(db, "DELETE FROM urls WHERE article_id = ANY (:ids) AND state = 'stored' AND feed_id IS NULL", ids=article_ids)
    run(db, "UPDATE urls SET article_id = NULL WHERE article_id = ANY (:ids)", ids=article_ids)
    run(db, "DELETE FROM articles WHERE id = ANY (:ids)", ids=article_ids)
