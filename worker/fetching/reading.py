"""Getting a task's article from what has been downloaded or kept, and finding out whether more must be fetched."""

from dataclasses import replace
from typing import NamedTuple

from ingest.article import evidence, onward
from ingest.article.evidence import Degree, Doubt
from ingest.article.model import Article
from ingest.article.split import from_entry, no_text, split
from ingest.errors import NotArticleError, RejectedError
from ingest.web.faults import HostPausedError, PassingError
from ingest.web.page import Page
from schema.articles import pages
from schema.worklist.tasks import Task
from worker.fetching.downloads import Download, StorySoFar, without_frames


class Read(NamedTuple):
    task: Task
    article: Article | Exception
    page: Page | None = None
    """Without its body, if it is only the first of several."""
    doubt: Doubt | None = None
    served: str | None = None
    reached: str | None = None
    missing_page: RejectedError | HostPausedError | None = None
    """Why a later page of the story could not be had."""

    def lightened(self) -> Read:
        """A page is kept compressed, so one that came so needs its body no longer."""
        return self._replace(page=replace(self.page, body=b"")) if self.page and self.page.gzipped else self

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        text = len(self.article.body) if isinstance(self.article, Article) else 0
        return text + (len(self.page.body) + len(self.page.gzipped) if self.page else 0)


def read(task: Task, download: Download | None) -> Read | Download:
    """Return the article, or the download that comes next. Whatever goes wrong stands in the article's place."""
    page = None
    try:
        if download and download.story:
            return _with_later_page(task, download, download.story)
        if download:
            page = download.page()
            return _from_first_page(task, download, page)
        if task.kept_page:
            page = pages.unpack(task.kept_page, task.url)
            return _weighed(task, page, split(page, task.entry))
        return Read(task, _without_page(task))
    except Exception as error:
        return Read(task, without_frames(error), page, reached=download.reached if download else None)


def _without_page(task: Task) -> Article:
    is_post = task.stage == "fetch"
    article = from_entry(task.entry, is_post=True) if is_post and task.entry else task.article
    if article is None:
        raise RejectedError("nothing_kept", "requeue it from fetch")
    return replace(article, url=task.url) if is_post else article


def _from_first_page(task: Task, download: Download, page: Page) -> Read | Download:
    try:
        article = split(page, task.entry)
    except NotArticleError:
        if refresh := onward.refresh_of(page):
            return download.refreshed(refresh)
        raise
    may_be_signpost = article.without_feed or (not article.dated_itself and len(article.text) < evidence.NOTICE_SIZE)
    if may_be_signpost and (refresh := onward.refresh_of(page)):
        return download.refreshed(refresh)
    if article.next_page and not article.without_feed:
        return Download(article.next_page, story=StorySoFar(replace(page, body=b"", gzipped=b""), article, 1))
    return _weighed(task, page, article)


def _with_later_page(task: Task, download: Download, story: StorySoFar) -> Read | Download:
    try:
        page = download.page()
        later = split(page)
    except (RejectedError, HostPausedError) as error:
        return _weighed(task, story.first_page, story.article)._replace(missing_page=without_frames(error))
    if not onward.continues(story.article, later, page.url):
        if later.dated_itself or len(later.text) >= evidence.NOTICE_SIZE:
            return _weighed(task, story.first_page, replace(story.article, partial=False))  # It is the next story.
        notice = PassingError("stand_in", "a later page is not of this story")
        return _weighed(task, story.first_page, story.article)._replace(missing_page=notice)
    article = onward.joined(story.article, later)
    if article.next_page and story.pages + 1 < onward.MAX_PAGES:
        return Download(article.next_page, story=StorySoFar(story.first_page, article, story.pages + 1))
    return _weighed(task, story.first_page, article)


def _weighed(task: Task, page: Page, article: Article) -> Read:
    status = task.status
    if task.stage != "fetch" and status.reason != "unconfirmed":
        return Read(task, article, page)
    if task.kept_page and status.served:
        page = replace(page, temporary_redirect=evidence.came_by_redirect(status.served))
    own = article.without_feed or article
    if not own.body:
        raise no_text()
    earlier = None if status.reissued or status.from_feed else task.article
    doubt = evidence.doubt_about(own, page, task.entry, earlier, status.doubted)
    if doubt is None:
        return Read(task, article, page)
    served = evidence.mark_of(own, page, task.url)
    if doubt.degree is Degree.CERTAIN:
        return Read(task, PassingError("stand_in", doubt.why), page, served=served)
    return Read(task, article, page, doubt, served)
