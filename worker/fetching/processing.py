"""What a worker makes of a task, once its download is over or its kept page or stored article is at hand."""

from dataclasses import replace
from typing import NamedTuple

from ingest.article import evidence
from ingest.article.evidence import Degree, Doubt
from ingest.article.model import Article
from ingest.article.split import from_entry, split
from ingest.errors import RejectedError
from ingest.web.faults import PassingError
from ingest.web.page import Page
from schema.articles import pages
from schema.articles.results import Result
from schema.worklist.outcomes import Outcome, Setback
from schema.worklist.tasks import Task
from worker.fetching.downloads import Downloaded
from worker.pipeline import Pipeline

# After how many first waits a text that is stored in doubt is fetched again: by default 10 min, 80 min and 11 h.
LOOKS = {Degree.OPEN: (20, 160, 1280), Degree.SLIGHT: (160,)}


class Read(NamedTuple):
    task: Task
    article: Article | Exception
    page: Page | None = None
    doubt: Doubt | None = None
    served: str | None = None
    reached: str | None = None


def read(task: Task, downloaded: Downloaded | None) -> Read:
    """Get the task's article. Whatever goes wrong stands in its place, for the pipeline to judge."""
    page = None
    try:
        if downloaded:
            page = downloaded.page()
        elif task.kept_page:
            page = pages.unpack(task.kept_page, task.url)
        else:
            return Read(task, _without_page(task))
        return _weighed(task, page, split(page, task.entry))
    except Exception as error:
        return Read(task, error, page, reached=downloaded.reached if downloaded else None)


def _without_page(task: Task) -> Article:
    is_post = task.stage == "fetch"
    article = from_entry(task.entry, is_post=True) if is_post and task.entry else task.article
    if article is None:
        raise RejectedError("nothing_kept", "requeue it from fetch")
    return replace(article, url=task.url) if is_post else article


def _weighed(task: Task, page: Page, article: Article) -> Read:
    if task.stage != "fetch" and task.status.reason != "unconfirmed":
        return Read(task, article, page)
    own = split(page) if article.leans_on_feed else article
    doubt = evidence.doubt_about(own, page, task.entry, _earlier_story(task, own, page))
    if doubt is None:
        return Read(task, article, page)
    served = evidence.mark_of(own, page, task.url)
    if doubt.degree is Degree.CERTAIN:
        return Read(task, PassingError("stand_in", doubt.why), page, served=served)
    return Read(task, article, page, doubt, served)


def _earlier_story(task: Task, own: Article, page: Page) -> Article | None:
    """Return the stored text as evidence. One that is in doubt speaks neither for itself nor against a sure one."""
    status = task.status
    if status.reissued or status.reason == "feed_text":
        return None
    if status.served and status.reason is None:
        repeated = status.served == evidence.mark_of(own, page, task.url)
        if repeated or evidence.doubt_about(own, page, task.entry, None) is None:
            return None
    return task.article


def finish(pipeline: Pipeline, read: Read) -> Outcome:
    task = read.task
    outcome = pipeline.outcome(task.url, read.article, read.page, task.labels, task.status.attempts)
    if task.kept_page:
        outcome = replace(outcome, page=None)  # It is kept already, and keeps its age.
    if isinstance(outcome, Setback):
        if not task.kept_entry and outcome.verdict.state != "retrying" and not outcome.verdict.may_be_hosts_fault:
            outcome = replace(outcome, verdict=outcome.verdict._replace(wait=None))  # No feed vouches for it.
        return _from_feed(pipeline, task, outcome) or replace(outcome, served=read.served, reached=read.reached)
    if read.doubt is None:
        return outcome
    looks_taken = task.status.unchanged + 1 if task.article_id and task.status.served == read.served else 0
    waits = [count * pipeline.retries.first_wait for count in LOOKS.get(read.doubt.degree, ())[looks_taken:]]
    return replace(outcome, doubt=read.doubt, served=read.served, second_look=min(waits, default=None))


def _from_feed(pipeline: Pipeline, task: Task, setback: Setback) -> Result | None:
    """Fall back on the feed's own text once the usual tries have failed, but never over the text of a page."""
    verdict = setback.verdict
    stands_already = task.status.reason == "feed_text"
    first_resort = not task.article_id and verdict.state != "retrying"
    if not verdict.tried or not (stands_already or first_resort):
        return None
    try:
        article = (task.entry and from_entry(task.entry)) or (task.article if stands_already else None)
    except Exception:  # The page's own fault is the one to record.
        return None
    outcome = article and pipeline.outcome(task.url, replace(article, url=task.url), labels=task.labels)
    return replace(outcome, page_fault=verdict) if isinstance(outcome, Result) else None
