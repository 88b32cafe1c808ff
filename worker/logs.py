"""Structured logs on stderr: one line an event, as key=value pairs, with no password and no control character."""

import logging
import re
import sys
import traceback
from datetime import UTC, datetime

from worker.terminal import printable

_STANDARD = {*logging.makeLogRecord({}).__dict__, "message", "asctime"}


def _quoted(value: object) -> str:
    text = printable(f"{value:.3g}" if isinstance(value, float) else str(value))
    return text if re.fullmatch(r'[^\s"=\\]+', text) else '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Logfmt(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, object] = {
            "time": f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%SZ}",
            "level": record.levelname.lower(),
            "process": record.processName,
            "event": record.getMessage(),
        }
        fields |= {name: value for name, value in record.__dict__.items() if name not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)[-4:]
            fields["error"] = f"{type(error).__name__}: {error}"[:1000]
            fields["at"] = " > ".join(f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in frames)
        # On a terminal, first wipe the progress bar from the line.
        wipe = "\r\x1b[K" if sys.stderr.isatty() else ""
        return wipe + " ".join(f"{name}={_quoted(value)}" for name, value in fields.items() if value is not None)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Logfmt())
    logging.raiseExceptions = False  # A log on a full disk must not stop the work.
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    for package in ("worker", "schema"):
        logging.getLogger(package).setLevel(level.upper())
    for chatty in ("trafilatura", "htmldate", "sqlalchemy.pool", "rq"):
        logging.getLogger(chatty).disabled = True
        logging.getLogger(chatty).addHandler(logging.NullHandler())
        logging.getLogger(chatty).propagate = False
