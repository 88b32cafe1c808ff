"""What a worker makes of a task, once its page, its stored article or the error of its download is there."""

from dataclasses import replace
from typing import NamedTuple

from ingest.article.model import Article
from ingest.article.split import from_entry, split
from ingest.errors import RejectedError
from ingest.web.page import Page
from schema.articles.store import Result
from schema.worklist.outcomes import Outcome, Setback
from schema.worklist.tasks import Task
from worker.pipeline import Pipeline

Material = Page | Article | Exception


class Read(NamedTuple):
    task: Task
    page: Page | None
    article: Article | Exception


def kept_material(task: Task) -> Material:
    """Return what a task that needs no download starts from."""
    return task.page or task.article or RejectedError("nothing_kept", "requeue it from fetch")


def read(task: Task, material: Material) -> Read:
    """Split a page. Whatever goes wrong stands in the article's place, for the pipeline to judge."""
    if not isinstance(material, Page):
        return Read(task, None, material)
    try:
        return Read(task, material, split(material, task.entry))
    except Exception as error:
        return Read(task, material, error)


def finish(pipeline: Pipeline, read: Read) -> Outcome:
    task, page, article = read
    outcome = pipeline.outcome(task.url, article, page, task.labels, task.attempts)
    if task.page:
        outcome = replace(outcome, page=None)  # It is kept already, and keeps its age.
    if isinstance(outcome, Setback):
        return _from_feed(pipeline, task, outcome) or outcome
    return outcome


def _from_feed(pipeline: Pipeline, task: Task, setback: Setback) -> Result | None:
    """Fall back on the feed's own text once the page is given up on, but never over a stored article."""
    verdict = setback.verdict
    if verdict.state == "retrying" or task.article_id or not task.entry:
        return None
    try:
        article = from_entry(task.entry)
    except RejectedError:
        return None
    outcome = article and pipeline.outcome(task.url, replace(article, url=task.url), labels=task.labels)
    if isinstance(outcome, Result):
        return replace(outcome, page_fault=f"{verdict.reason}: {verdict.detail}")
    return None
