"""Connections, transactions and the few ways in which queries are run."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Concatenate, Literal

import orjson
import psycopg
from psycopg.types.json import set_json_loads
from sqlalchemy import Connection, CursorResult, Engine, create_engine, event, text
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from schema.stalls import StallWatch

# Advisory locks. The trigger that records changes takes number 3.
LOCKS, MIGRATION_LOCK, LEADER_LOCK, DUTY_LOCK = 1852143475, 1, 2, 4

LOCK_SECONDS, STATEMENT_SECONDS, IDLE_TRANSACTION_SECONDS = 3, 30, 60
CONNECTION_SECONDS = 300
"""The server keeps the plans and the memory that a connection has ever needed, until it is closed."""

Use = Literal["service", "batch", "report", "reader"]
_COMMON = {
    "TimeZone": "UTC",
    "jit": "off",
    # The locks of a machine that vanished are freed within a minute.
    "tcp_keepalives_idle": "20",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "4",
}
_WRITER = {
    "search_path": "newsrake_data",
    # The service's tables grow a thousandfold while a plan is cached, and its statements all go by key.
    "enable_seqscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_material": "off",
    "idle_in_transaction_session_timeout": f"{IDLE_TRANSACTION_SECONDS}s",
    "tcp_user_timeout": "40000",
}
SESSIONS: dict[Use, dict[str, str]] = {
    "service": _WRITER | {"lock_timeout": f"{LOCK_SECONDS}s", "statement_timeout": f"{STATEMENT_SECONDS}s"},
    "batch": _WRITER,
    "report": {"search_path": "newsrake_data"},
    "reader": {"search_path": "newsrake", "default_transaction_read_only": "on"},
}
_READING = {"report", "reader"}
_CLIENT = {"connect_timeout": "10", "keepalives_idle": "20", "keepalives_interval": "5", "keepalives_count": "4"}

# The server is down, full or out of reach: no fault of the data's.
UNAVAILABLE = (OperationalError, InterfaceError, psycopg.OperationalError)


def plain_url(url: str) -> str:
    """Drop a driver's name, as in postgresql+psycopg://, which libpq does not know."""
    return "postgresql://" + url.partition("://")[2]


def connect(url: str, use: Use = "service", *, streams: bool = False) -> Engine:
    """Return an engine. A `reader` sees the views and cannot write; the others see the tables.

    `service` gives up on a slow lock or statement. `batch` is the same for a command, without those limits.
    With `streams`, rows may wait for a slow consumer, which looks like a stall; so stalls are not watched for.
    """
    address = plain_url(url)

    def dial() -> psycopg.Connection[Any]:
        given = psycopg.conninfo.conninfo_to_dict(address)
        defaults = {"application_name": "newsrake", **_CLIENT}
        extra: dict[str, Any] = {name: value for name, value in defaults.items() if name not in given}
        return psycopg.connect(address, client_encoding="utf8", **extra)

    stalls = StallWatch(dial)

    def open_connection() -> psycopg.Connection[Any]:
        connection, session = dial(), _COMMON | SESSIONS[use]
        if use in _READING:  # A prepared statement would soon get one plan for any period and any phrase.
            connection.prepare_threshold = None
        if not streams:
            stalls.add(connection)
        (backend, _), *_ = connection.execute(
            """SELECT pg_backend_pid(), set_config(name, value, false)
            FROM unnest(%s::text[], %s::text[]) AS s (name, value)""",
            [list(session), list(session.values())],
        )
        if not streams:
            stalls.correct_backend(connection, backend)
        if use != "reader":  # A user's own JSON may hold numbers that orjson would round.
            set_json_loads(orjson.loads, connection)
        else:
            connection.execute(
                "SELECT set_config('role', rolname, false) FROM pg_roles WHERE rolname = 'newsrake_reader'"
                " AND pg_has_role(oid, CASE WHEN current_setting('server_version_num')::int < 160000"
                " THEN 'MEMBER' ELSE 'SET' END) AND has_schema_privilege(oid, to_regnamespace('newsrake'), 'USAGE')"
            )
        connection.commit()
        return connection

    engine = create_engine(
        "postgresql+psycopg://",
        creator=open_connection,
        hide_parameters=True,
        pool_pre_ping=use in _READING,
        pool_use_lifo=True,  # The server keeps plans and caches for each connection, so the fewer at work the better.
        pool_recycle=CONNECTION_SECONDS,
        use_native_hstore=False,
    )
    event.listen(engine, "engine_disposed", lambda _: stalls.stop())
    return engine


_statement = lru_cache(maxsize=512)(text)


def run(db: Connection, sql: str, /, **parameters: object) -> CursorResult[Any]:
    return db.execute(_statement(sql), parameters)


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


def transact[**P, T](
    engine: Engine, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Run `work` in a transaction of its own, again if it loses a deadlock."""
    while True:
        try:
            with engine.begin() as db:
                return work(db, *args, **kwargs)
        except OperationalError as error:
            if not isinstance(error.orig, psycopg.errors.DeadlockDetected):
                raise


def allow_long_work(db: Connection) -> None:
    """Lift the limits on this transaction's statements and on the pauses between them. That on locks stays."""
    run(db, "SET LOCAL statement_timeout = 0")
    run(db, "SET LOCAL idle_in_transaction_session_timeout = 0")


def limit_lock_waits(db: Connection) -> None:
    """Give this transaction the service's limit on locks."""
    run(db, f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'")


def _cause(error: BaseException) -> BaseException | None:
    return error.orig if isinstance(error, DBAPIError) else error


def explain_error(error: BaseException) -> str:
    """Return the server's or the driver's own words, without the statement."""
    cause = _cause(error)
    if isinstance(cause, psycopg.Error) and cause.diag.message_primary:
        return "; ".join(filter(None, [cause.diag.message_primary, cause.diag.message_hint]))
    return str(cause).strip().partition("\n")[0]


def is_lock_timeout(error: BaseException) -> bool:
    """Another transaction holds what this one needs. Only that has to wait, and it is no one's fault."""
    return isinstance(_cause(error), psycopg.errors.LockNotAvailable)


def is_held_up(error: BaseException) -> bool:
    """The time limit on a lock or on a statement was reached."""
    return is_lock_timeout(error) or isinstance(_cause(error), psycopg.errors.QueryCanceled)


def is_outage(error: BaseException) -> bool:
    """Tell the server's trouble from that of the data: a held lock, or a value past a limit, is the data's."""
    if isinstance(_cause(error), psycopg.errors.IdleInTransactionSessionTimeout):
        return True
    past_limit = isinstance(_cause(error), psycopg.errors.ProgramLimitExceeded)
    return isinstance(error, UNAVAILABLE) and not past_limit and not is_lock_timeout(error)
