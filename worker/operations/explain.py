"""What became of an address, and how an article's keyphrases got their scores."""

from typing import Any, NamedTuple

from ingest.errors import NewsrakeError
from ingest.stages import versions_in
from ingest.web.urls import source_of
from schema.articles import records
from schema.reports import history
from worker.servers.connect import database
from worker.settings import Settings


class UnlistedError(NewsrakeError):
    def __init__(self, url: str, feeds: list[dict[str, Any]]) -> None:
        where = "the site's feeds are above" if feeds else "no feed is on that site"
        super().__init__(f"no feed or import has listed {url}; {where}")
        self.feeds = feeds


class Explanation(NamedTuple):
    facts: dict[str, Any]
    keyphrases: list[dict[str, Any]]
    labels: list[dict[str, Any]]
    caveat: str
    """Why the keyphrases may differ from the stored ones."""


def explain_address(settings: Settings, url: str) -> dict[str, Any]:
    with database(settings) as engine, engine.connect() as db:
        if url_id := history.url_id(db, url):
            return history.of_url(db, url_id)
        raise UnlistedError(url, history.feeds_of_site(db, source_of(url if ":" in url else f"https://{url}")))


def explain_article(settings: Settings, article_id: int) -> Explanation:
    from ingest.keyphrases.extractor import Extractor
    from ingest.labels.classifier import explain_labels
    from ingest.text.document import Document
    from schema.labels import classifiers
    from worker.corpora import load_knowledge

    with database(settings) as engine, engine.connect() as db:
        if (facts := history.of_article(db, article_id)) is None:
            raise NewsrakeError(f"there is no article {article_id}")
        article = records.load(db, [article_id])[article_id]
        knowledge = load_knowledge(db, article.language, facts["stoplist_version"])
        current = classifiers.current(db)
    extractor = Extractor(settings.keyphrases)
    keyphrases = extractor.explain(article, knowledge.corpus)
    stored_phrases = facts.pop("phrases")
    caveat = ""
    if versions_in(facts["extractor_version"])["keyphrases"] != extractor.version:
        caveat = f"this explains {extractor.version}; give the service's keyphrase options to match what is stored"
    elif stored_phrases != [row["phrase"] for row in keyphrases]:
        caveat = "its stoplist version's statistics are no longer kept, so this differs from what is stored"
    return Explanation(facts, keyphrases, explain_labels(Document(article), current), caveat)
