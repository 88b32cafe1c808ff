"""Finding the stored articles that a batch of texts may be revisions or copies of, and moving those that must yield."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any
from zlib import crc32

from sqlalchemy import Connection, Row

from ingest.article.identity import Identity, Placement, story_key
from ingest.article.overlap import MAX_CHARACTERS
from schema.articles.results import Result
from schema.database import as_json, rows, run
from schema.worklist import states
from schema.worklist.tasks import Task
from schema.worklist.transitions import STATUS

CANDIDATES_A_BAND = 20

# A batch asks for each address's key several times.
_story_key = lru_cache(maxsize=256)(story_key)


def claim_of(task: Task, result: Result) -> Identity:
    """The text's claim, under a negative id that stands in until the article proves to be new."""
    article = result.article
    story = None if task.stage == "keyphrases" else result.fingerprint
    url = article.url or result.page_url
    return Identity(
        id=-task.id,
        key=_story_key(url),
        url=url,
        page_url=result.page_url,
        writer=task.id,
        title=article.title,
        text=article.text[:MAX_CHARACTERS],
        sketch=story.sketch if story else b"",
        bands=story.bands if story else (),
        partial=article.partial,
    )


def lock_numbers(claims: Iterable[Identity], marks: Iterable[str]) -> list[int]:
    """Return the advisory locks by which those who store the same addresses or stories wait for each other."""
    numbers = {crc32(mark.partition(":")[0].encode()) for mark in marks}
    for claim in claims:
        numbers.update(claim.bands, (crc32(key.encode()) for key in _keys(claim)))
    return sorted(numbers)


def _keys(claim: Identity) -> set[str]:
    return {claim.key} if claim.url == claim.page_url else {claim.key, _story_key(claim.page_url)}


def lock_known(db: Connection, tasks: Sequence[Task], claims: Sequence[Identity]) -> dict[int, Row[Any]]:
    """Return the tasks' own articles with their originals, and those at the same addresses or with a band in common."""
    found = rows(
        db,
        f"""SELECT id, key, url, page_url, url_id, title, left(lead || E'\\n\\n' || body, {MAX_CHARACTERS}) AS text,
            sketch, bands, partial, duplicate_of, digest, published_at, updated_at, extractor_version, stoplist_version
        FROM articles WHERE id = ANY (CAST(:ids AS bigint[]) || ARRAY(
            SELECT duplicate_of FROM articles WHERE id = ANY (CAST(:ids AS bigint[]))
            UNION ALL SELECT id FROM articles WHERE key = ANY (:keys)
            UNION ALL SELECT a.id FROM unnest(CAST(:bands AS bigint[])) b, LATERAL (
                SELECT id FROM articles WHERE duplicate_of IS NULL AND bands @> ARRAY[b]
                ORDER BY id + 0 DESC LIMIT {CANDIDATES_A_BAND}) a))
        ORDER BY id FOR UPDATE""",
        ids=array_of(task.article_id for task in tasks if task.article_id),
        keys=list({key for claim in claims for key in _keys(claim)}),
        bands=array_of({band for claim in claims for band in claim.bands}),
    )
    return {row.id: row for row in found}


def array_of(numbers: Iterable[int]) -> str:
    """As text, which costs far less than having the driver adapt each number."""
    return "{" + ",".join(map(str, numbers)) + "}"


def identity_of(row: Row[Any]) -> Identity:
    return Identity(
        id=row.id,
        key=row.key,
        url=row.url,
        page_url=row.page_url,
        writer=row.url_id,
        title=row.title,
        text=row.text,
        sketch=row.sketch,
        bands=tuple(row.bands),
        partial=row.partial,
        duplicate_of=row.duplicate_of,
    )


def move_others(db: Connection, placement: Placement) -> None:
    if evicted := placement.evicted:
        move = "UPDATE articles SET url = :url, key = :key WHERE id = :id"
        run(db, move, url=evicted.url, key=evicted.key, id=evicted.id)
    if superseded := placement.superseded:
        _give_own_address(db, superseded)
    if placement.orphans:
        run(db, "SELECT release_copies(:id)", id=placement.article.id)


def _give_own_address(db: Connection, article: Identity) -> None:
    """An earlier issue gets a row of its own, by which it is redone. The row has no host, so it is never fetched."""
    run(
        db,
        f"""WITH own AS (
            INSERT INTO urls (key, url, host, article_id, feed_id, feed_ids, first_seen_at, finished_at,
                next_attempt_at, {STATUS})
            SELECT :key, u.url || '#' || :id, '', :id, u.feed_id, u.feed_ids, u.first_seen_at, u.finished_at, NULL, s.*
            FROM urls u, (SELECT {STATUS} FROM json_populate_record(NULL::urls, :status)) s WHERE u.id = :writer
            RETURNING id
        ) UPDATE articles SET key = :key, url_id = (SELECT id FROM own) WHERE id = :id""",
        key=article.key,
        id=article.id,
        writer=article.writer,
        status=as_json(states.linked(only_named=False)._asdict()),
    )
