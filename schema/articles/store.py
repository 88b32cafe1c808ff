"""Saving finished work. An article, its keyphrases, its terms and its address's state commit together.

Its share of the corpus counts and its change record follow by trigger, in the same transaction.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ingest.article.identity import Identity, Placement, Register
from ingest.article.model import Article
from ingest.keyphrases.terms import FEATURES_VERSION
from ingest.web.urls import source_of
from schema.articles import blobs, pages, placing
from schema.articles.records import content_of
from schema.articles.results import Result
from schema.database import as_json, run
from schema.labels import store as labels
from schema.worklist import links, states, tasks, transitions
from schema.worklist.states import Text
from schema.worklist.tasks import Task

ROW_LOCK_WAIT = "3s"

_WRITTEN = """key, url, page_url, url_id, source, language, title, lead, body, authors, section, tags, categories,
    partial, published_at, updated_at, duplicate_of, bands, sketch, digest, note, extractor_version,
    features_version, stoplist_version, provisional"""
_REWRITTEN = ", ".join(f"excluded.{column.strip()}" for column in _WRITTEN.split(","))


class _Placed(NamedTuple):
    task: Task
    result: Result
    placement: Placement
    address: Row[Any]
    """Its row on the work list."""


class _Write(NamedTuple):
    result: Result
    columns: dict[str, object]


def begin(db: Connection, results: Sequence[tuple[Task, Result]]) -> None:
    """Wait for whoever is storing the same addresses or stories; from then on, wait only briefly for any row."""
    claims = (placing.claim_of(task, result) for task, result in results)
    locks = placing.lock_numbers(claims, (result.served for _, result in results if result.served))
    run(
        db,
        """SELECT set_config('lock_timeout', :wait, true), set_config('newsrake.revised', ',', true)
        FROM (SELECT count(pg_advisory_xact_lock(k)) FROM unnest(CAST(:locks AS bigint[])) k) locked""",
        locks=placing.array_of(locks),
        wait=ROW_LOCK_WAIT,
    )


def save(db: Connection, results: Sequence[tuple[Task, Result]]) -> None:
    """Store each result whose lease still holds. `begin` comes first."""
    batch = [task for task, _ in results]
    claims = [placing.claim_of(task, result) for task, result in results]
    known = placing.lock_known(db, batch, claims)
    held = tasks.lock_held(db, batch)
    register = Register(map(placing.identity_of, known.values()))
    placed = []
    for (task, result), claim in zip(results, claims, strict=True):
        if task.id in held and (placement := _place(register, task, claim, held[task.id])):
            placed.append(_Placed(task, result, placement, held[task.id]))
    if len(results) > 1 and any(each.placement.moves_others for each in placed):
        # These rare cases change other articles too, which the rest of the batch must see.
        for one in results:
            save(db, [one])
    else:
        _save_placed(db, placed, known)


def _place(register: Register, task: Task, claim: Identity, address: Row[Any]) -> Placement | None:
    if task.stage == "keyphrases":
        return register.confirm(address.article_id, task.id)
    return register.place(claim, address.article_id, reissued=address.reissued and task.stage == "fetch")


def _save_placed(db: Connection, placed: list[_Placed], known: dict[int, Row[Any]]) -> None:
    ids = _allocate(db, [each.placement.article.id for each in placed])
    writes: dict[int, _Write] = {}
    revised, steps, ways = [], {}, []
    for each in placed:
        task, result, placement, address = each
        article_id, before = ids[placement.article.id], known.get(placement.article.id)
        text: Text = "unchanged" if before else "first"
        if placement.write:
            columns = _columns(each, before, ids)
            if before and before.digest != columns["digest"]:
                text = "revised"
            if not before or text == "revised" or _is_outdated(before, columns, each):
                writes[article_id] = _Write(result, columns)
        is_split_again = task.stage == "parse" and task.lease is not None
        if text == "revised" and not is_split_again:
            revised.append(article_id)
        placing.move_others(db, placement)
        relabelled = task.lease is not None and address.labels > len(task.labels)
        arrival = states.Arrival(article_id, text, result.page_fault, result.served, result.second_look, relabelled)
        steps[task.id] = states.stored(transitions.status_of(address), arrival)
        canonical = placement.article.url if placement.write else result.page_url
        if task.stage != "keyphrases":
            ways.append(links.Way(task.url, result.page_url, canonical, article_id))
    _note_revised(db, revised)
    _write(db, writes, replaced=[article_id for article_id in writes if article_id in known])
    pages.keep(db, {each.task.id: each.result.page for each in placed if each.result.page and each.placement.write})
    transitions.apply(db, steps)
    links.link_other_addresses(db, ways)


def _allocate(db: Connection, ids: list[int]) -> dict[int, int]:
    """Map each id to itself, or to a real one if it only stands in."""
    new = list(dict.fromkeys(article_id for article_id in ids if article_id < 0))
    query = "SELECT nextval('articles_id_seq') FROM generate_series(1, :count)"
    real = run(db, query, count=len(new)).scalars().all() if new else []
    return {article_id: article_id for article_id in ids} | dict(zip(new, real, strict=True))


def _columns(placed: _Placed, before: Row[Any] | None, ids: dict[int, int]) -> dict[str, object]:
    task, result, placement, address = placed
    article = placement.article
    content = content_of(result.article)
    if before and task.stage == "fetch":
        with_old_times = content_of(_with_times_of(before, result.article, task))
        content = with_old_times if with_old_times["digest"] == before.digest else content
    is_next_issue = placement.superseded is not None
    return content | {
        "id": ids[article.id],
        "key": article.key,
        "url": article.url,
        "page_url": article.page_url,
        "url_id": article.writer,
        "source": source_of(article.url) or result.article.source or None,
        "first_seen_at": result.first_seen or (address.now if is_next_issue else address.first_seen_at),
        "duplicate_of": article.duplicate_of and ids.get(article.duplicate_of, article.duplicate_of),
        "bands": article.bands,
        "sketch": article.sketch,
        "note": result.analysis.note or None,
        "extractor_version": result.extractor_version,
        "features_version": FEATURES_VERSION,
        "stoplist_version": result.stoplist_version,
        "provisional": result.provisional,
    }


def _with_times_of(before: Row[Any], article: Article, task: Task) -> Article:
    """A new update time is no revision by itself, nor is a publication time that only follows the feed's."""
    following = (article.updated, task.entry.published if task.entry else None)
    published = before.published_at if article.published in following else article.published
    return replace(article, published=published, updated=before.updated_at)


def _is_outdated(before: Row[Any], columns: dict[str, object], placed: _Placed) -> bool:
    """A fetch that only the feed asked for, and that brings nothing new, does not bring a new stoplist either."""
    compared = ["url", "url_id", "duplicate_of", "extractor_version"]
    if placed.task.stage != "fetch" or not (placed.address.fresh or placed.address.unchanged):
        compared.append("stoplist_version")
    return any(getattr(before, name) != columns[name] for name in compared)


def _note_revised(db: Connection, article_ids: list[int]) -> None:
    """Tell the trigger that records changes which ones are the publishers'."""
    if article_ids:
        query = "SELECT set_config('newsrake.revised', current_setting('newsrake.revised') || :ids, true)"
        run(db, query, ids="".join(f"{article_id}," for article_id in article_ids))


def _write(db: Connection, writes: dict[int, _Write], replaced: list[int]) -> None:
    if replaced:
        run(db, "DELETE FROM keyphrases WHERE article_id = ANY (:ids)", ids=replaced)
        run(db, "DELETE FROM article_terms WHERE article_id = ANY (:ids)", ids=replaced)
    if not writes:
        return
    analyses = [(article_id, write.result.analysis) for article_id, write in writes.items()]
    keyphrases = [
        {"article_id": article_id, "rank": rank, **keyphrase._asdict()}
        for article_id, analysis in analyses
        for rank, keyphrase in enumerate(analysis.keyphrases, 1)
    ]
    terms = [
        {
            "article_id": article_id,
            "terms": [term for term, _ in analysis.terms],
            "weights": [weight for _, weight in analysis.terms],
        }
        for article_id, analysis in analyses
    ]
    run(
        db,
        f"""WITH k AS (INSERT INTO keyphrases SELECT * FROM json_populate_recordset(NULL::keyphrases, :keyphrases)),
        t AS (INSERT INTO article_terms SELECT * FROM json_populate_recordset(NULL::article_terms, :terms))
        INSERT INTO articles AS a (id, first_seen_at, external_id, {_WRITTEN}, tally)
        SELECT id, first_seen_at, external_id, {_WRITTEN}, blob
        FROM json_populate_recordset(NULL::articles, :articles) JOIN {blobs.BLOBS} USING (id)
        ON CONFLICT (id) DO UPDATE SET ({_WRITTEN}, tally) = ({_REWRITTEN}, excluded.tally)""",
        articles=as_json([write.columns for write in writes.values()]),
        keyphrases=as_json(keyphrases),
        terms=as_json(terms),
        **blobs.joined({article_id: analysis.tally for article_id, analysis in analyses}),
    )
    results = {article_id: write.result for article_id, write in writes.items()}
    labels.save(db, {article_id: (result.article, result.analysis.labels) for article_id, result in results.items()})
