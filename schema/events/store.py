"""The events: their profiles, the keys that they are filed under, and their counts."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection

from ingest.events.candidates import EARLIER, LATER, Search, filing_of, likeliest
from ingest.events.profile import Profile
from schema.articles.placing import array_of
from schema.database import as_json, rows, run, value

_PROFILE = ", ".join(Profile._fields)
_NEW_PROFILE = ", ".join(f"excluded.{field}" for field in Profile._fields)


def candidates(db: Connection, searches: Sequence[Search]) -> list[list[int]]:
    """Return for each search the stored events that are worth comparing."""
    sought = list({(key, search.period) for search in searches for key in search.keys})
    answers = value(
        db,
        f"""SELECT json_agg(json_build_array(
            ARRAY(
                SELECT event_id FROM event_keys WHERE key = s.key AND period <= s.period
                ORDER BY period DESC, magnitude DESC, event_id DESC LIMIT {EARLIER}
            ),
            ARRAY(SELECT event_id FROM event_keys WHERE key = s.key AND period > s.period ORDER BY period LIMIT {LATER})
        ) ORDER BY place)
        FROM unnest(CAST(:keys AS integer[]), CAST(:periods AS integer[])) WITH ORDINALITY s (key, period, place)""",
        keys=array_of(key for key, _ in sought),
        periods=array_of(period for _, period in sought),
    )
    nearest = dict(zip(sought, answers or [], strict=True))
    return [
        likeliest(
            (weight, events)
            for key, weight in zip(search.keys, search.weights, strict=True)
            for events in nearest[key, search.period]
        )
        for search in searches
    ]


def profiles(db: Connection, ids: Iterable[int]) -> dict[int, Profile]:
    query = f"SELECT event_id, {_PROFILE} FROM event_profiles WHERE event_id = ANY (CAST(:ids AS bigint[]))"
    return {row[0]: Profile._make(row[1:]) for row in rows(db, query, ids=array_of(ids))}


def next_id(db: Connection) -> int:
    """The ids from this one on are free for the holder of the grouping lock, who reports them to `recount`."""
    return int(value(db, "SELECT nextval('events_id_seq')"))


def replace_profiles(db: Connection, old: Mapping[int, Profile], new: Mapping[int, Profile]) -> None:
    """Those of `old` that are not in `new` are deleted."""
    old_keys, new_keys = _key_rows(old), _key_rows(new)
    run(
        db,
        f"""WITH unfiled AS (
            DELETE FROM event_keys k USING {_unnested("unfiled")}
            WHERE (k.key, k.period, k.magnitude, k.event_id) = (u.key, u.period, u.magnitude, u.event_id)
        ), filed AS (
            INSERT INTO event_keys (key, period, magnitude, event_id) SELECT * FROM {_unnested("filed")}
        ), emptied AS (DELETE FROM event_profiles WHERE event_id = ANY (CAST(:emptied AS bigint[])))
        INSERT INTO event_profiles SELECT * FROM json_populate_recordset(NULL::event_profiles, :profiles)
        ON CONFLICT (event_id) DO UPDATE SET ({_PROFILE}) = ({_NEW_PROFILE})""",
        emptied=array_of(old.keys() - new.keys()),
        profiles=as_json([{"event_id": event_id, **profile._asdict()} for event_id, profile in new.items()]),
        **_as_columns("unfiled", old_keys - new_keys),
        **_as_columns("filed", new_keys - old_keys),
    )


_KEY_COLUMNS = ("key", "period", "magnitude", "event_id")


def _key_rows(events: Mapping[int, Profile]) -> set[tuple[int, ...]]:
    filings = ((event_id, filing_of(event)) for event_id, event in events.items())
    return {(key, filing.period, filing.magnitude, event_id) for event_id, filing in filings for key in filing.keys}


def _unnested(name: str) -> str:
    arrays = ", ".join(f"CAST(:{name}_{column} AS bigint[])" for column in _KEY_COLUMNS)
    return f"unnest({arrays}) u ({', '.join(_KEY_COLUMNS)})"


def _as_columns(name: str, key_rows: set[tuple[int, ...]]) -> dict[str, str]:
    return {f"{name}_{column}": array_of(row[at] for row in key_rows) for at, column in enumerate(_KEY_COLUMNS)}


def recount(db: Connection, ids: Iterable[int]) -> None:
    """Store the events' counts and times, and delete those that have no article left."""
    run(
        db,
        """WITH counted AS (
            SELECT e.id AS asked, c.* FROM unnest(CAST(:ids AS bigint[])) e (id)
            LEFT JOIN LATERAL (SELECT * FROM event_counts WHERE id = e.id OFFSET 0) c ON true
        ), emptied AS (
            DELETE FROM events WHERE id = ANY (ARRAY(SELECT asked FROM counted WHERE id IS NULL))
        ), stored AS (
            INSERT INTO events SELECT id, language, articles, stories, sources, first_at, last_at
            FROM counted WHERE id IS NOT NULL
            ON CONFLICT (id) DO UPDATE SET (language, articles, stories, sources, first_at, last_at) = (
                excluded.language, excluded.articles, excluded.stories, excluded.sources, excluded.first_at,
                excluded.last_at)
        ) SELECT setval('events_id_seq', greatest(max(asked), currval('events_id_seq'))) FROM counted""",
        ids=array_of(ids),
    )
