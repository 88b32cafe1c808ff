"""Feeds and addresses put straight into the tables, and the service's own grouping of stored articles."""

from uuid import uuid4


def feed(db, title, host="paper.example", **columns):
    url = f"https://{host}/{uuid4().hex}.xml"
    return _add(db, "feeds", {"url": url, "added_as": url, "host": host, "title": title} | columns)


def address(db, state, reason, feed_id=None, days_ago=0.01, host="paper.example", path=None, **columns):
    key = f"{host}/{path or uuid4().hex}"
    (moment,) = db.execute("SELECT now() - %s * interval '1 day'", [days_ago]).fetchone()
    row = {"key": key, "url": f"https://{key}", "host": host, "state": state, "reason": reason, "attempts": 1}
    row |= {"feed_id": feed_id, "feed_ids": [feed_id] if feed_id else [], "next_attempt_at": None}
    return _add(db, "urls", row | {"first_seen_at": moment, "finished_at": moment} | columns)


def _add(db, table, row):
    query = f"INSERT INTO newsrake_data.{table} ({', '.join(row)}) VALUES ({', '.join(['%s'] * len(row))}) RETURNING id"
    return db.execute(query, list(row.values())).fetchone()[0]
