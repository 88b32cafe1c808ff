"""Results a page at a time. A cursor holds the last row's place, so that new rows shift no later page."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from ingest.errors import UsageError
from schema.database import run

_PLACE = re.compile(r"-?[0-9]{1,18}")


class Page(NamedTuple):
    total: int
    rows: list[dict[str, Any]]
    next_cursor: str | None


class Window(NamedTuple):
    limit: int
    cursor: str
    offset: int


class Key(NamedTuple):
    """What rows are sorted by, the highest first."""

    order: str
    as_number: str
    """SQL for a whole number that sorts in the same way, for the cursor."""


def by_number(column: str) -> Key:
    return Key(f"{column} DESC", column)


def by_time(column: str) -> Key:
    """An unknown time comes last."""
    return Key(f"{column} DESC NULLS LAST", f"CAST(1e6 * coalesce(date_part('epoch', {column}), -1e11) AS bigint)")


def ranked(
    db: Connection, sql: str, parameters: Mapping[str, object], keys: Sequence[Key], window: Window, costly: bool = True
) -> Page:
    """Return a page of the rows of `sql`, of which the last key is an id.

    A query that is not `costly` is run once for the total and once for the page, which an index may then give.
    """
    after = window.cursor.split("_") if window.cursor else []
    if after and (len(after) != len(keys) or not all(map(_PLACE.fullmatch, after))):
        raise UsageError("the cursor is not one that this search gave; leave it out to start at the first page")
    numbers = ", ".join(key.as_number for key in keys)
    places = ", ".join(f"(CAST(:after AS bigint[]))[{n}]" for n in range(1, len(keys) + 1))
    query = f"""WITH found AS {"MATERIALIZED" if costly else "NOT MATERIALIZED"} ({sql})
        SELECT * FROM (SELECT count(*) AS total FROM found) counted LEFT JOIN (
            SELECT *, ARRAY[{numbers}] AS place FROM (
                SELECT * FROM found WHERE {f"({numbers}) < ({places})" if after else "true"}
                ORDER BY {", ".join(key.order for key in keys)} OFFSET :offset LIMIT :limit + 1
            ) wanted
        ) page ON true ORDER BY place DESC"""
    given = {"after": list(map(int, after)), "offset": window.offset, "limit": window.limit}
    answer = run(db, query, **parameters, **given).mappings().all()
    found = [dict(row) for row in answer if row["place"]]
    shown = found[: window.limit]
    has_more = 0 < len(shown) < len(found)
    return Page(answer[0]["total"], shown, "_".join(map(str, shown[-1]["place"])) if has_more else None)
