"""Hosts that give no articles just now, why, and what the operator can do about it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row

from schema.database import rows, value

Kind = Literal["refusing", "stand_in", "robots", "failing", "paused"]

ADVICE: dict[Kind, str] = {
    "refusing": "refuses its pages; ask the publisher for access, or put a way to reach you in user_agent",
    "stand_in": "serves another page in its stories' place; they are tried again, so look at the site if it lasts",
    "robots": "disallows its pages in robots.txt; ask the publisher, or remove its feeds",
    "failing": "fails; its pages are tried again, and `newsrake requeue --failed --retrying --host` does so at once",
    "paused": "has asked for a pause; its pages wait until then, and a longer host_delay may avoid it",
}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["http_401", "http_402", "http_403", "http_406", "http_451"], "refusing"),
    **dict.fromkeys(["bot_challenge", "consent_page", "login_page"], "refusing"),
    "stand_in": "stand_in",
    "robots": "robots",
}
# These are about one page, or are no faults.
_HARMLESS = ["gone", "section_front", "not_html", "too_large", "too_complex", "removed", "canonical"]
_HARMLESS += ["unconfirmed", "host_paused", "locked"]

PAGES_IN_A_ROW, LATEST = 3, 20
_RECENT = "finished_at > now() - interval '1 day'"


@dataclass(frozen=True)
class BlockedHost:
    host: str
    kind: Kind
    reason: str | None
    until: datetime | None
    """The end of its pause or back-off."""
    advice: str


def _hosts(condition: str) -> str:
    """List the hosts of one of the two indexes on finished addresses, with one look-up each."""
    return f"""WITH RECURSIVE named (name) AS (
        SELECT '' COLLATE "C" UNION ALL
        SELECT (SELECT min(host) FROM urls WHERE finished_at IS NOT NULL AND {condition} AND host > name) FROM named
        WHERE name IS NOT NULL
    )"""


def blocked_hosts(db: Connection) -> list[BlockedHost]:
    """A host is blocked if it rests, or if several pages have failed since it last gave one.

    Another try at an older page does not count: a few that are broken for good say nothing of their host.
    """
    found = rows(
        db,
        f"""{_hosts("reason IS NOT NULL")}, failing AS (
            SELECT name, array_agg(cause) AS causes FROM named
            LEFT JOIN LATERAL (
                SELECT id, finished_at FROM urls WHERE host = name AND reason IS NULL AND finished_at IS NOT NULL
                ORDER BY finished_at DESC LIMIT 1
            ) success ON true, LATERAL (
                SELECT id, attempts,
                    CASE reason WHEN 'feed_text' THEN split_part(detail, ':', 1) ELSE reason END AS cause
                FROM urls WHERE host = name AND reason IS NOT NULL AND {_RECENT}
                    AND finished_at > coalesce(success.finished_at, '-infinity')
                ORDER BY finished_at DESC LIMIT {LATEST}
            ) setback
            WHERE name <> '' AND cause <> ALL (:harmless) AND (attempts <= 1 OR setback.id > coalesce(success.id, 0))
            GROUP BY name HAVING count(*) >= {PAGES_IN_A_ROW}
        ), resting AS (
            SELECT host COLLATE "C" AS name, paused_until > now() AS paused,
                greatest(paused_until, backoff_until) AS until
            FROM hosts WHERE greatest(paused_until, backoff_until) > now()
        )
        SELECT name, causes, paused, until FROM failing FULL JOIN resting USING (name) ORDER BY name""",
        harmless=_HARMLESS,
    )
    return [_described(row) for row in found]


def _described(row: Row[Any]) -> BlockedHost:
    reason = Counter(row.causes).most_common(1)[0][0] if row.causes else None
    kind = "paused" if row.paused else _KINDS.get(reason or "", "failing")
    return BlockedHost(row.name, kind, reason, row.until, ADVICE[kind])


def count_others(db: Connection, hosts: list[str], most: int) -> int:
    """Count, as far as `most`, the other hosts that gave a page in the last day."""
    query = f"""{_hosts("reason IS NULL")} SELECT count(*) FROM (
        SELECT FROM named WHERE name <> '' AND name <> ALL (:hosts) AND (
            SELECT max(finished_at) FROM urls WHERE host = name AND reason IS NULL
        ) > now() - interval '1 day' LIMIT :most) others"""
    return int(value(db, query, hosts=hosts, most=most))
