"""A value as one line of JSON."""

from collections.abc import Mapping
from datetime import timedelta


def json_line(row: object) -> bytes:
    import orjson

    return orjson.dumps(row, _plain, orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


def _plain(value: object) -> object:
    from decimal import Decimal

    if isinstance(value, Decimal):
        is_integer = value.is_finite() and value == int(value) and abs(value) < 2**63
        return int(value) if is_integer else float(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Mapping):
        return dict(value)
    return value.hex() if isinstance(value, bytes) else str(value)
