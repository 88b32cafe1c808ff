from ingest.stoplist.learn import MIN_ARTICLES
from schema.corpus import counts as stored_counts
from schema.database import transact
from tests import newsroom
from worker import corpora
from worker.coordinator.folding import publish

LANGUAGES = ["da", "de", "sv", "nb", "en"]


def test_rare_languages_are_let_go_when_unused_and_come_back_whole(engine, monkeypatch):
    for more, language in enumerate(LANGUAGES):
        counts = newsroom.counted(newsroom.articles(MIN_ARTICLES + more))
        counts.language = language
        transact(engine, stored_counts.lock, language)
        transact(engine, publish, counts, "corpus")
    monkeypatch.setattr(corpora, "UNUSED_SECONDS", float("inf"))
    held = corpora.Corpora(engine)
    transact(engine, held.refresh)
    first = {language: held.knowledge(language) for language in reversed(LANGUAGES)}
    assert all(held.knowledge(language) is first[language] for language in LANGUAGES)

    held.drop_unused(seconds=0)
    again = {language: held.knowledge(language) for language in LANGUAGES}
    assert [language for language in LANGUAGES if again[language] is first[language]] == ["sv", "nb", "en"]
    assert (again["da"].stoplist_version, again["da"].corpus.articles) == (1, MIN_ARTICLES)
