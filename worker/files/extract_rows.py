"""The rows that `extract` prints."""

from ingest.analysis import Analysis
from ingest.article.model import Article
from ingest.keyphrases.terms import FEATURES_VERSION
from ingest.web.urls import source_of


def row_of(article: Article, analysis: Analysis, skipped: str | None = None) -> dict[str, object]:
    return {
        "id": article.id,
        "url": article.url or None,
        "source": source_of(article.url) or article.source or None,
        "language": article.language,
        "title": article.title,
        "lead": article.lead,
        "body": article.body,
        "published": article.published,
        "updated": article.updated,
        "authors": article.authors,
        "section": article.section,
        "tags": article.tags,
        "categories": article.categories,
        "partial": article.partial,
        "keyphrases": [keyphrase._asdict() for keyphrase in analysis.keyphrases],
        "terms": [{"term": term, "weight": weight} for term, weight in analysis.terms],
        "features_version": FEATURES_VERSION,
        "skipped": skipped,
        "note": analysis.note or None,
    }
