"""What a worker stores for a task, once it has been read."""

from collections.abc import Sequence
from dataclasses import replace

from ingest.article.evidence import Degree
from ingest.article.split import from_entry
from schema.articles.results import Result
from schema.worklist.outcomes import Outcome, Setback
from schema.worklist.retries import Retries, Verdict, after_earlier_tries, judge
from schema.worklist.states import looks_at
from schema.worklist.tasks import Task
from worker.fetching.reading import Read
from worker.pipeline import Arrival, Pipeline

# After how many first waits a text that is stored in doubt is fetched again: by default 10 and 80 minutes, 27 hours
# and 4 days. Each new text begins anew, but further on, or a page that always changes would be fetched for ever.
LOOKS = {Degree.OPEN: (20, 160, 3200, 11_520), Degree.SLIGHT: (160, 3200)}
REVISIONS_A_LOOK = 3


def finish(pipeline: Pipeline, reads: Sequence[Read]) -> list[Outcome]:
    arrivals = [
        Arrival(each.task.url, each.article, each.page, each.task.labels, each.task.status.tries) for each in reads
    ]
    return [_settled(pipeline, *pair) for pair in zip(reads, pipeline.outcomes(arrivals), strict=True)]


def _settled(pipeline: Pipeline, read: Read, outcome: Outcome) -> Outcome:
    task = read.task
    if task.kept_page:
        outcome = replace(outcome, page=None)  # It is kept already, and keeps its age.
    if isinstance(outcome, Setback):
        outcome = replace(outcome, verdict=_in_view_of(task, outcome.verdict, pipeline.retries))
        return _from_feed(pipeline, task, outcome) or replace(outcome, served=read.served, reached=read.reached)
    if read.missing_page:
        outcome = replace(outcome, second_look=judge(read.missing_page, task.status.tries, pipeline.retries).wait)
    if read.doubt is None:
        return outcome
    looks_taken = looks_at(task.status, read.served) + task.status.revisions // REVISIONS_A_LOOK
    waits = [count * pipeline.retries.first_wait for count in LOOKS.get(read.doubt.degree, ())[looks_taken:]]
    return replace(
        outcome, doubt=read.doubt, served=read.served, second_look=outcome.second_look or min(waits, default=None)
    )


def _in_view_of(task: Task, verdict: Verdict, retries: Retries) -> Verdict:
    if not task.kept_entry and verdict.state != "retrying" and not verdict.may_be_hosts_fault:
        return verdict._replace(wait=None)  # No feed vouches for it.
    return after_earlier_tries(verdict, task.status.fault, task.status.tries, retries)


def _from_feed(pipeline: Pipeline, task: Task, setback: Setback) -> Result | None:
    """Fall back on the feed's own text once the usual tries have failed, but never over the text of a page."""
    verdict = setback.verdict
    stands_already = task.status.from_feed
    first_resort = not task.article_id and verdict.state != "retrying"
    if not verdict.tried or not (stands_already or first_resort):
        return None
    try:
        article = (task.entry and from_entry(task.entry)) or (task.article if stands_already else None)
    except Exception:  # The page's own fault is the one to record.
        return None
    outcome = article and pipeline.outcome(task.url, replace(article, url=task.url), labels=task.labels)
    return replace(outcome, page_fault=verdict) if isinstance(outcome, Result) else None
