"""An article from a JSON object."""

from ingest.sources.tables.fields import article_from_row

__all__ = ["article_from_row"]
