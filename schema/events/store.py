"""The events: their profiles, the keys that they are filed under, and their counts."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection

from ingest.events.candidates import EARLIER, LATER, Filing, filing_of, likeliest
from ingest.events.profile import Profile
from schema.articles.placing import array_of
from schema.database import as_json, rows, run, value

_PROFILE = ", ".join(Profile._fields)
_NEW_PROFILE = ", ".join(f"excluded.{field}" for field in Profile._fields)
_FILING = "f (event_id bigint, keys integer[], period integer, magnitude smallint)"


def candidates(db: Connection, articles: Sequence[Filing]) -> list[list[int]]:
    """Return for each article the stored events that are worth comparing."""
    sought = list({(key, period) for keys, period, _ in articles for key in keys})
    answers = run(
        db,
        f"""SELECT json_agg(ARRAY(
                SELECT event_id FROM event_keys WHERE key = s.key AND period <= s.period
                ORDER BY period DESC, magnitude DESC, event_id DESC LIMIT {EARLIER}
            ) ORDER BY place), json_agg(ARRAY(
                SELECT event_id FROM event_keys WHERE key = s.key AND period > s.period ORDER BY period LIMIT {LATER}
            ) ORDER BY place)
        FROM unnest(CAST(:keys AS integer[]), CAST(:periods AS integer[])) WITH ORDINALITY s (key, period, place)""",
        keys=array_of([key for key, _ in sought]),
        periods=array_of([period for _, period in sought]),
    ).one()
    earlier, later = (dict(zip(sought, events or [], strict=True)) for events in answers)
    return [
        likeliest([*(earlier[key, period] for key in keys), *(later[key, period] for key in keys)])
        for keys, period, _ in articles
    ]


def profiles(db: Connection, ids: Iterable[int]) -> dict[int, Profile]:
    query = f"SELECT event_id, {_PROFILE} FROM event_profiles WHERE event_id = ANY (CAST(:ids AS bigint[]))"
    return {row[0]: Profile._make(row[1:]) for row in rows(db, query, ids=array_of(ids))}


def next_id(db: Connection) -> int:
    """The ids from this one on are free for the holder of the grouping lock, whose `recount` marks them as used."""
    return int(value(db, "SELECT nextval('events_id_seq')"))


def replace_profiles(db: Connection, old: Mapping[int, Profile], new: Mapping[int, Profile]) -> None:
    """Those of `old` that are not in `new` are deleted."""
    old_filings = {event_id: filing_of(event) for event_id, event in old.items()}
    new_filings = {event_id: filing_of(event) for event_id, event in new.items()}
    run(
        db,
        f"""WITH unfiled AS (
            DELETE FROM event_keys k USING json_to_recordset(:unfiled) AS {_FILING}
            WHERE k.key = ANY (keys) AND (k.period, k.magnitude, k.event_id) = (f.period, f.magnitude, f.event_id)
        ), filed AS (
            INSERT INTO event_keys (event_id, key, period, magnitude)
            SELECT event_id, unnest(keys), period, magnitude FROM json_to_recordset(:filed) AS {_FILING}
        ), emptied AS (DELETE FROM event_profiles WHERE event_id = ANY (CAST(:emptied AS bigint[])))
        INSERT INTO event_profiles SELECT * FROM json_populate_recordset(NULL::event_profiles, :profiles)
        ON CONFLICT (event_id) DO UPDATE SET ({_PROFILE}) = ({_NEW_PROFILE})""",
        unfiled=_beyond(old_filings, new_filings),
        filed=_beyond(new_filings, old_filings),
        emptied=array_of(old.keys() - new.keys()),
        profiles=as_json([{"event_id": event_id, **profile._asdict()} for event_id, profile in new.items()]),
    )


def _beyond(filings: dict[int, Filing], others: dict[int, Filing]) -> str:
    """Return as JSON the part of each filing that the other lacks."""
    parts = []
    for event_id, (keys, period, magnitude) in filings.items():
        other = others.get(event_id)
        if other and (other.period, other.magnitude) == (period, magnitude):
            keys = [key for key in keys if key not in other.keys]
        parts.append({"event_id": event_id, "keys": keys, "period": period, "magnitude": magnitude})
    return as_json(parts)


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
