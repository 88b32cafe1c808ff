"""Stored tags for one who has typed a part of one."""

from typing import Any

from sqlalchemy import Connection

from schema.database import run
from schema.search.selection import Search


def suggestions(db: Connection, text: str, language: str = "", limit: int = 12) -> list[dict[str, Any]]:
    """Return tag, key, kind and language of the tags in which each typed word starts a word, the commonest first."""
    search = Search(text, language)
    query = "SELECT * FROM suggested_tags(:text, nullif(:language, '')) LIMIT :limit"
    return [dict(row) for row in run(db, query, text=search.query, language=search.language, limit=limit).mappings()]
