"""Training on stored articles, and the races between that and the pipeline, on a real database."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from ingest.article.model import Article
from ingest.errors import NewsrakeError
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.labels.files import GivenLabel
from schema.database import connect, rows, run, transact, value
from schema.labels import classifiers
from schema.worklist import importing
from tests.beats import subject_of, text
from tests.harness import eventually
from worker.labelling import backlog
from worker.operations import classifier_training
from worker.operations.classifier_training import Request, train_classifier
from worker.operations.classifiers import describe, remove
from worker.pipeline import Pipeline
from worker.settings import Settings

STORED = 30
RUN = str(uuid4())


def article(number, subject=None, **fields):
    subject = subject or subject_of(number)
    published = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(number)
    made = Article(f"Story {number}", "", text(number, subject, words=30), "en", f"https://paper.example/{number}")
    return replace(made, **{"id": f"a{number}", "published": published, "categories": (subject,)} | fields)


class Desk:
    def __init__(self, engine):
        self.engine, self.warnings = engine, []
        self.pipeline = Pipeline(Settings(), Extractor(KeyphraseOptions(method="rake")), engine)

    def analyse(self, *articles):
        transact(self.engine, self.pipeline.refresh)
        return [(importing.Imported(a.url, a.body), self.pipeline.outcome(a.url, a)) for a in articles]

    def commit(self, finished):
        transact(self.engine, importing.save, finished, RUN)

    def store(self, *articles):
        self.commit(self.analyse(*articles))

    def train(self, origin="categories", **options):
        train_classifier(self.engine, Request("topic", origin, **options), 1, self.warnings.append)
        return transact(self.engine, describe, "topic")

    def firsts(self):
        query = """SELECT external_id, label, version FROM articles
            LEFT JOIN newsrake.labels ON article_id = id AND rank = 1"""
        return {name: (label, version) for name, label, version in transact(self.engine, rows, query)}

    def count(self, what):
        return transact(self.engine, value, f"SELECT count(*) FROM {what}")


@pytest.fixture
def desk(database_url):
    engine = connect(database_url, "report")
    desk = Desk(engine)
    desk.store(*map(article, range(STORED)))
    yield desk
    engine.dispose()


def all_by_version(count, version):
    return {f"a{number}": (subject_of(number), version) for number in range(count)}


def test_labels_follow_an_article_through_training_revision_deletion_and_removal(desk):
    desk.train()
    assert desk.firsts() == all_by_version(STORED, 1)
    assert desk.count("changes WHERE cause = 'redo'") == STORED
    desk.store(article(STORED), article(0, "health"))
    assert desk.firsts() == all_by_version(STORED + 1, 1) | {"a0": ("health", 1)}
    transact(desk.engine, run, "DELETE FROM articles WHERE external_id = 'a1'")
    assert desk.count("article_labels") == STORED
    remove(desk.engine, "topic")
    assert (desk.count("article_labels"), desk.count("changes WHERE cause = 'redo'")) == (0, 2 * STORED)


def test_an_article_that_was_analysed_before_a_version_is_stored_with_that_version(desk):
    for version in (1, 2):
        finished = desk.analyse(article(STORED + version - 1))
        desk.train()
        desk.commit(finished)
        assert desk.firsts() == all_by_version(STORED + version, version)
    finished = desk.analyse(article(99))
    remove(desk.engine, "topic")
    desk.commit(finished)
    assert desk.count("article_labels") == 0


def test_training_waits_for_a_transaction_that_saw_the_old_version_and_holds_up_no_other(desk):
    desk.train()
    finished = desk.analyse(article(STORED))
    with ThreadPoolExecutor() as pool:
        with desk.engine.begin() as slow:
            importing.save(slow, finished, RUN)
            training = pool.submit(desk.train)
            eventually(lambda: desk.count("classifiers WHERE version = 2"))
            desk.store(article(STORED + 1))
            assert not wait([training], timeout=0.5).done
        training.result()
    assert desk.firsts() == all_by_version(STORED + 2, 2)


def test_an_article_that_is_locked_is_labelled_when_it_is_free(desk):
    with ThreadPoolExecutor() as pool:
        with desk.engine.connect() as operator:
            run(operator, "DELETE FROM articles WHERE external_id = 'a3'")
            training = pool.submit(desk.train)
            eventually(lambda: desk.count("article_labels") == STORED - 1)
            operator.rollback()
        assert training.result()["state"] == "ready"
    assert desk.firsts() == all_by_version(STORED, 1)


def test_a_text_that_is_revised_during_training_is_labelled_as_it_now_is(desk, monkeypatch):
    fit = classifier_training.train
    monkeypatch.setattr(classifier_training, "train", lambda *given: desk.store(article(0, "health")) or fit(*given))
    desk.train()
    assert desk.firsts()["a0"] == ("health", 1)


def test_the_service_finishes_what_an_interrupted_training_left(desk, engine, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(classifier_training, "label_stored", interrupt)
    with pytest.raises(KeyboardInterrupt):
        desk.train()
    backlog.finish_abandoned(engine)
    assert transact(desk.engine, describe, "topic")["state"] == "labelling"
    monkeypatch.setattr(backlog, "ABANDONED_SECONDS", 0)
    backlog.finish_abandoned(engine)
    assert desk.firsts() == all_by_version(STORED, 1)
    assert transact(desk.engine, describe, "topic")["state"] == "ready"


def test_a_model_is_loaded_once_a_version(desk):
    desk.train()
    (first,) = transact(desk.engine, classifiers.current)
    assert transact(desk.engine, classifiers.current)[0] is first
    desk.train()
    assert transact(desk.engine, classifiers.current)[0].version == 2


def test_a_story_is_one_example_however_many_copies_it_has(desk):
    copies = [article(n, url=f"https://wire.example/{n}", id=None, title=f"Copy {n}") for n in range(9)]
    briefs = [article(50, "sport", url=f"https://brief{n}.example/", id=None, body="Match off.") for n in range(3)]
    desk.store(*copies, *briefs)
    about = desk.train()
    assert (about["examples"], about["copies"], about["unlabelled"]) == (STORED + 1, 11, 0)
    assert desk.count("newsrake.labels WHERE rank = 1") == STORED + 12


def test_too_few_labels_change_nothing(desk):
    desk.train()
    before = desk.count("changes")
    given = [GivenLabel("id", f"a{n}", "rare" if n < 4 else "common", "") for n in range(10)]
    with pytest.raises(NewsrakeError, match=r"too few labels.*only 'common' has enough \(6\).*'rare' \(4, too rare\)"):
        desk.train("file", given=given)
    assert (desk.firsts(), desk.count("changes")) == (all_by_version(STORED, 1), before)


def test_a_file_names_articles_in_three_ways_and_what_it_misses_is_told(desk):
    desk.store(article(77, id="a0"))
    ids = dict(transact(desk.engine, rows, "SELECT url, id FROM articles"))
    ways = [
        lambda n: ("id", f"a{n}"),
        lambda n: ("url", f"http://www.paper.example/{n}/?utm_source=mail"),
        lambda n: ("article_id", str(ids[f"https://paper.example/{n}"])),
    ]
    given = [GivenLabel(*ways[n // 3 % 3](n), subject_of(n), f"row {n}") for n in range(21)]
    about = desk.train("file", given=[*given, GivenLabel("article_id", "x", "sport", "last row")])
    assert (about["examples"], about["unlabelled"]) == (20, 11)
    missing, ambiguous = desk.warnings
    assert "article_id 'x' (last row)" in missing and "id 'a0' (row 0)" in ambiguous


def test_a_classifier_for_one_language_leaves_the_others_alone(desk):
    desk.store(article(STORED, language="de"))
    assert desk.train(language="en")["examples"] == STORED
    desk.store(article(STORED + 1, language="de"))
    assert desk.firsts() == all_by_version(STORED, 1) | {f"a{STORED + n}": (None, None) for n in (0, 1)}
    assert desk.count("changes WHERE cause = 'redo'") == STORED
