"""What a search asks for, and the SQL that selects it."""

from dataclasses import asdict, dataclass
from datetime import datetime

from ingest.errors import UsageError

MAX_CHARACTERS = 300
"""The function `search_matches` has the same limit."""

_BY_QUERY = "search_matches(:query, nullif(:language, ''), nullif(:source, ''), :since, :until)"
_ALL = "(SELECT *, CAST(1 AS float) AS score FROM search_texts)"
# The function applies these itself.
_OWN_COLUMNS = {
    "language": "language = ANY (CAST((SELECT searched_languages(:language)) AS text[]))",
    "source": "lower(source) = lower(:source)",
}
_PERIOD = {"since": "dated_at >= :period_since", "until": "dated_at < :period_until"}
_OTHER_TABLES = {
    "key": "article_id IN (SELECT article_id FROM keyphrases WHERE key = :key)",
    "label": """article_id IN (
        SELECT article_id FROM newsrake.labels
        WHERE chosen AND lower(:label) IN (lower(label), lower(classifier || ':' || label COLLATE "default")))""",
}


@dataclass(frozen=True)
class Search:
    """An empty field narrows nothing."""

    query: str = ""
    language: str = ""
    source: str = ""
    label: str = ""
    """A chosen label of any classifier, or CLASSIFIER:LABEL."""
    since: datetime | None = None
    until: datetime | None = None
    """The first moment that is left out. An article that was imported without a date is in no period."""
    key: str = ""
    """Of one of the article's keyphrases."""
    copies: bool = True

    def __post_init__(self) -> None:
        for name in ("query", "language", "source", "label", "key"):
            text: str = getattr(self, name)
            if len(text) > MAX_CHARACTERS:
                raise UsageError(f"a {name} may have {MAX_CHARACTERS} characters, and this has {len(text):,}")
            if "\0" in text or text != text.encode(errors="replace").decode():
                raise UsageError(f"the {name} holds a NUL, or bytes that are not UTF-8")


def in_period(search: Search) -> tuple[str, dict[str, object]]:
    """Return the condition on `dated_at`, with parameters that are the period's own."""
    conditions = [condition for name, condition in _PERIOD.items() if getattr(search, name)]
    return " AND ".join(conditions) or "true", {"period_since": search.since, "period_until": search.until}


def matching(search: Search) -> tuple[str, dict[str, object]]:
    """Return a SELECT of article_id, score, dated_at and duplicate_of for every match, with its parameters."""
    has_query = bool(search.query.strip())
    filters = _OTHER_TABLES if has_query else _OWN_COLUMNS | _OTHER_TABLES
    conditions = [condition for name, condition in filters.items() if getattr(search, name)]
    period, bounds = in_period(search)
    if not has_query:
        conditions.append(period)
    if not search.copies:
        conditions.append("duplicate_of IS NULL")
    sql = f"""SELECT article_id, score, dated_at, duplicate_of FROM {_BY_QUERY if has_query else _ALL} matched
        WHERE {" AND ".join(conditions) or "true"}"""
    return sql, asdict(search) | bounds
