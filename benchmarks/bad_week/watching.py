"""What a user sees during the week: each text that is ever stored, and what `status` says."""

import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple, Self

import psycopg

from benchmarks.bad_week.world import Site, Story
from tests.harness import ROOT

LOOK_SECONDS = 0.2
_CHANGES = """SELECT c.cursor, c.kind = 'updated' AND c.cause = 'publisher',
        a.id, a.url, a.title, concat_ws(' ', a.lead, a.body), a.partial, a.duplicate_of
    FROM newsrake.changes c LEFT JOIN newsrake.articles a ON a.id = c.article_id WHERE c.cursor > %s ORDER BY 1"""
_ARTICLES = "SELECT id, url, title, concat_ws(' ', lead, body), partial, duplicate_of FROM newsrake.articles"


class Article(NamedTuple):
    id: int
    url: str
    title: str
    text: str
    partial: bool
    duplicate_of: int | None


def flat(*paragraphs: str) -> str:
    return " ".join(" ".join(paragraphs).split())


class Watcher:
    def __init__(self, database_url: str, sites: list[Site]) -> None:
        self._database_url, self._stopping = database_url, threading.Event()
        stories = [story for site in sites for story in site.stories if not story.broken]
        self._by_text = {flat(*text.paragraphs): story for story in stories for _, text in story.versions}
        self._story_count = len(stories)
        self.stored: dict[Story, float] = {}
        """The real time at which each story was first seen stored, whole."""
        self.histories: dict[int, list[Article]] = {}
        self.updates = Counter[int]()
        """The changes of each article that were put down to its publisher."""
        self.statuses: list[tuple[float, list[str]]] = []

    def story_of(self, article: Article) -> Story | None:
        return self._by_text.get(flat(article.text))

    def has_seen_all(self) -> bool:
        return len(self.stored) == self._story_count

    def articles(self) -> list[Article]:
        with psycopg.connect(self._database_url) as db:
            return [Article(*row) for row in db.execute(_ARTICLES)]

    def _follow_changes(self) -> None:
        cursor = 0
        while not self._stopping.wait(LOOK_SECONDS):
            with suppress(psycopg.OperationalError), psycopg.connect(self._database_url, autocommit=True) as db:
                while not self._stopping.wait(LOOK_SECONDS):
                    for position, is_update, *columns in db.execute(_CHANGES, [cursor]):
                        cursor = position
                        if columns[0]:
                            self._note(Article(*columns), is_update)

    def _note(self, article: Article, is_update: bool) -> None:
        self.updates[article.id] += is_update
        history = self.histories.setdefault(article.id, [])
        if article not in history[-1:]:
            history.append(article)
        if story := self.story_of(article):
            self.stored.setdefault(story, time.monotonic())

    def _follow_status(self) -> None:
        for line in self._status.stdout or ():
            self.statuses.append((time.monotonic(), json.loads(line)))

    def __enter__(self) -> Self:
        # Given the address, `status` does not start a server that has just been killed.
        environment = os.environ | {"NEWSRAKE_DATABASE_URL": self._database_url}
        command = [sys.executable, "-m", "benchmarks.bad_week.status_loop"]
        self._status = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)
        self._threads = [threading.Thread(target=follow) for follow in (self._follow_changes, self._follow_status)]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        with self._status:
            self._status.kill()
            for thread in self._threads:
                thread.join()
