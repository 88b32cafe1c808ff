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


def microseconds(time: str) -> str:
    """Return SQL for a time as a sort key. One that is unknown comes after all others."""
    return f"CAST(1e6 * coalesce(date_part('epoch', {time}), -1e11) AS bigint)"


def ranked(db: Connection, sql: str, parameters: Mapping[str, object], keys: Sequence[str], window: Window) -> Page:
    """Return a page of the rows of `sql`, with the highest keys first. They are whole numbers; the last is an id."""
    after = window.cursor.split("_") if window.cursor else []
    if after and (len(after) != len(keys) or not all(map(_PLACE.fullmatch, after))):
        raise UsageError("the cursor is not one that this search gave; leave it out to start at the first page")
    places = ", ".join(f"(CAST(:after AS bigint[]))[{n}]" for n in range(1, len(keys) + 1))
    query = f"""WITH found AS MATERIALIZED ({sql})
        SELECT * FROM (SELECT count(*) AS total FROM found) counted LEFT JOIN (
            SELECT *, ARRAY[{", ".join(keys)}] AS place FROM (
                SELECT * FROM found WHERE {f"({', '.join(keys)}) < ({places})" if after else "true"}
                ORDER BY {", ".join(f"{key} DESC" for key in keys)} OFFSET :offset LIMIT :limit + 1
            ) wanted
        ) page ON true ORDER BY place DESC"""
    given = {"after": list(map(int, after)), "offset": window.offset, "limit": window.limit}
    answer = run(db, query, **parameters, **given).mappings().all()
    found = [dict(row) for row in answer if row["place"]]
    shown = found[: window.limit]
    has_more = 0 < len(shown) < len(found)
    return Page(answer[0]["total"], shown, "_".join(map(str, shown[-1]["place"])) if has_more else None)
