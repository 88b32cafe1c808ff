"""The `extract` command as Python functions. They work in the caller's process, and need no servers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from threading import Lock

import numpy as np

from ingest.analysis import Analysis, analyse_together
from ingest.errors import InputError
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.results import Keyphrase, Term
from ingest.sources.given import Given, read_given
from ingest.web.urls import source_of

DEFAULT_OPTIONS = KeyphraseOptions()

# The stemmers and the caches of words are not made for threads.
_one_at_a_time = Lock()


@dataclass(frozen=True, slots=True)
class Extracted:
    """An article with its results. The fields are those of the rows that the `extract` command prints."""

    id: str | int | None
    url: str | None
    source: str | None
    language: str
    title: str
    lead: str = field(repr=False)
    body: str = field(repr=False)
    published: datetime | None
    updated: datetime | None
    authors: tuple[str, ...]
    section: str
    tags: tuple[str, ...]
    """The publisher's own. Those that newsrake finds are in `keyphrases`."""
    categories: tuple[str, ...]
    partial: bool
    keyphrases: list[Keyphrase]
    """The best first."""
    terms: list[Term] = field(repr=False)
    skipped: str | None
    """For a page that holds no article, a short code such as `consent_page`."""
    note: str | None
    """Why there are no keyphrases, when there are none."""


def extract(
    *,
    title: str = "",
    lead: str = "",
    body: str = "",
    html: str | bytes | None = None,
    url: str = "",
    language: str = "",
    options: KeyphraseOptions = DEFAULT_OPTIONS,
) -> Extracted:
    """Analyse one article, given by its parts or as a whole page in `html`. The language is detected unless given.

    Raises InputError for an argument that cannot be read.
    """
    if html is not None and body:
        raise InputError("extract: give either body or html, not both")
    row = {"title": title, "lead": lead, "body": body, "html": html, "url": url, "language": language}
    with _one_at_a_time:
        return _extracted([read_given(row, "extract")], options)[0]


def extract_all(
    articles: Iterable[Mapping[str, object]], *, options: KeyphraseOptions = DEFAULT_OPTIONS
) -> list[Extracted]:
    """Analyse articles against the statistics of them all, which gives better results than one at a time.

    Each has the fields that the command reads from JSON, or `html`. Raises InputError for the first bad one.
    """
    rows = list(articles)
    for number, row in enumerate(rows):
        if not isinstance(row, Mapping):
            raise InputError(f'articles[{number}]: expected a mapping, such as {{"body": "..."}}')
    named = ({str(name): _as_in_json(value) for name, value in row.items()} for row in rows)
    with _one_at_a_time:
        return _extracted([read_given(row, f"articles[{number}]") for number, row in enumerate(named)], options)


def _as_in_json(value: object) -> object:
    """A data frame has NaN and NaT for what is missing, and arrays for lists."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float | datetime) and value != value:
        return None
    return list(value) if isinstance(value, tuple) else value


@cache
def _default_extractor() -> Extractor:
    """Only this one is kept, since others may name files that change between calls."""
    return Extractor(DEFAULT_OPTIONS)


def _extracted(given: list[Given], options: KeyphraseOptions) -> list[Extracted]:
    extractor = _default_extractor() if options == DEFAULT_OPTIONS else Extractor(options)
    analyses = analyse_together([each.article for each in given], extractor)
    return [_result_of(each, analysis) for each, analysis in zip(given, analyses, strict=True)]


def _result_of(given: Given, analysis: Analysis) -> Extracted:
    article, skipped = given
    return Extracted(
        id=article.id,
        url=article.url or None,
        source=source_of(article.url) or article.source or None,
        language=article.language,
        title=article.title,
        lead=article.lead,
        body=article.body,
        published=article.published,
        updated=article.updated,
        authors=article.authors,
        section=article.section,
        tags=article.tags,
        categories=article.categories,
        partial=article.partial,
        keyphrases=analysis.keyphrases,
        terms=list(map(Term._make, analysis.terms)),
        skipped=skipped.reason if skipped else None,
        note=(skipped.detail if skipped else analysis.note) or None,
    )
