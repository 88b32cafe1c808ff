"""Connections, transactions and the few ways in which queries are run."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import orjson
import psycopg
from sqlalchemy import Connection, CursorResult, Engine, create_engine, text
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

P = ParamSpec("P")
T = TypeVar("T")

# Advisory locks. The trigger that records changes takes number 3.
LOCKS, MIGRATION_LOCK, LEADER_LOCK = 1852143475, 1, 2

Use = Literal["service", "report", "reader"]
_COMMON = {"TimeZone": "UTC", "jit": "off"}
SESSIONS: dict[Use, dict[str, str]] = {
    # The service's tables grow a thousandfold while a plan is cached, and its statements all go by key.
    "service": {
        "search_path": "newsrake_data",
        "enable_seqscan": "off",
        "enable_hashjoin": "off",
        "enable_mergejoin": "off",
        "enable_material": "off",
        "idle_in_transaction_session_timeout": "60s",
        # The locks of a machine that vanished are freed within a minute.
        "tcp_keepalives_idle": "20",
        "tcp_keepalives_interval": "5",
        "tcp_keepalives_count": "4",
        "tcp_user_timeout": "40000",
    },
    "report": {"search_path": "newsrake_data"},
    "reader": {"search_path": "newsrake", "default_transaction_read_only": "on"},
}
_CLIENT = {"connect_timeout": "10", "keepalives_idle": "20", "keepalives_interval": "5", "keepalives_count": "4"}

# The server is down, full or out of reach: no fault of the data's.
UNAVAILABLE = (OperationalError, InterfaceError, psycopg.OperationalError)


def plain_url(url: str) -> str:
    """Drop a driver's name, as in postgresql+psycopg://, which libpq does not know."""
    return "postgresql://" + url.partition("://")[2]


def connect(url: str, use: Use = "service") -> Engine:
    """Return an engine. `service` and `report` see the tables; `reader` sees the views and cannot write."""
    address = plain_url(url)

    def open_connection() -> psycopg.Connection[Any]:
        given = psycopg.conninfo.conninfo_to_dict(address)
        defaults = {"application_name": "newsrake", **_CLIENT}
        extra: dict[str, Any] = {name: value for name, value in defaults.items() if name not in given}
        connection = psycopg.connect(address, client_encoding="utf8", **extra)
        session = _COMMON | SESSIONS[use]
        connection.execute(
            "SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) AS s (name, value)",
            [list(session), list(session.values())],
        )
        if use == "reader":
            connection.execute(
                "SELECT set_config('role', rolname, false) FROM pg_roles WHERE rolname = 'newsrake_reader'"
                " AND pg_has_role(oid, CASE WHEN current_setting('server_version_num')::int < 160000"
                " THEN 'MEMBER' ELSE 'SET' END) AND has_schema_privilege(oid, to_regnamespace('newsrake'), 'USAGE')"
            )
        connection.commit()
        return connection

    return create_engine(
        "postgresql+psycopg://",
        creator=open_connection,
        json_deserializer=orjson.loads,
        hide_parameters=True,
        pool_pre_ping=use != "service",
        use_native_hstore=False,
    )


_statement = lru_cache(maxsize=512)(text)


def run(db: Connection, sql: str, /, **parameters: object) -> CursorResult[Any]:
    return db.execute(_statement(sql), parameters)


def run_each(db: Connection, sql: str, parameters: Sequence[dict[str, object]]) -> None:
    if parameters:
        db.execute(_statement(sql), parameters)


def rows(db: Connection, sql: str, /, **parameters: object) -> Sequence[Any]:
    return run(db, sql, **parameters).all()


def value(db: Connection, sql: str, /, **parameters: object) -> Any:
    return run(db, sql, **parameters).scalar()


def _bytea(item: object) -> str:
    if not isinstance(item, bytes):
        raise TypeError(f"cannot store {type(item).__name__}")
    return "\\x" + item.hex()


def as_json(item: object) -> str:
    """Encode many rows as one parameter, which costs far less than a parameter for each value."""
    return orjson.dumps(item, _bytea).decode()


def transact(engine: Engine, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Run `work` in a transaction of its own, again if it loses a deadlock."""
    while True:
        try:
            with engine.begin() as db:
                return work(db, *args, **kwargs)
        except OperationalError as error:
            if not isinstance(error.orig, psycopg.errors.DeadlockDetected):
                raise


def explain_error(error: Exception) -> str:
    """Return the server's or the driver's own words, without the statement."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    if isinstance(cause, psycopg.Error) and cause.diag.message_primary:
        return "; ".join(filter(None, [cause.diag.message_primary, cause.diag.message_hint]))
    return str(cause).strip().partition("\n")[0]


def is_outage(error: BaseException) -> bool:
    """Tell the server's trouble from that of the data: a value past one of its limits is the data's."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    ended_while_idle = isinstance(cause, psycopg.errors.IdleInTransactionSessionTimeout)
    return ended_while_idle or (
        isinstance(error, UNAVAILABLE) and not isinstance(cause, psycopg.errors.ProgramLimitExceeded)
    )
