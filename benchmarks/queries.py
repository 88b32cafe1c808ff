"""Time each way of reading a filled database: SQL, the dashboard, the HTTP API, the commands and the export.

    export NEWSRAKE_HOME=/tmp/large
    python -m benchmarks.fill 200000 data/categories/{bbc_en,norec_vg_no}.jsonl
    python -m benchmarks.queries --export

Every phrase asked for is the commonest, in an inflection that is not stored, and the article is one that has it.
Each figure is the median and the slowest of five tries, after one that warms the cache.
"""

import re
import shlex
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import psutil
import psycopg

from benchmarks.common import command_line
from schema.database import plain_url
from worker.servers.connect import servers
from worker.settings import load
from worker.web.server import serve_web

COOKBOOK = Path(__file__).parent.parent / "docs" / "cookbook.md"
LOOK_UPS = {
    "count by phrase": "SELECT count(*) FROM mentions('flood barriers')",
    "keyphrases by key": "SELECT * FROM keyphrases WHERE key = %(key)s",
    "keyphrases by phrase": "SELECT * FROM keyphrases WHERE phrase = %(key)s",
    "article by id": "SELECT * FROM articles WHERE id = %(id)s",
    "article by address": "SELECT * FROM articles WHERE url = %(url)s",
    "features by id": "SELECT * FROM article_features WHERE id = %(id)s",
    "state by address": "SELECT * FROM urls WHERE url = %(url)s",
}
PAGES = """/ /?span=month /rising /rising?period=week /search /search?q={phrase} /articles/{id} /feeds /failures
    /events /events/{event} /search?key={key} /search?q={url} /search.atom?q={phrase} /stoplist /healthz /metrics
    /api/articles /api/articles?q={phrase} /api/articles/{id} /api/events?since=24h /api/events/{event}"""
COMMANDS = """sql 'select 1'; status; explain {id}; explain {url}; search {phrase}; search --since 1d; feeds list;
    changes --after {cursor}; changes --after {cursor} --match {phrase}; stoplist show -l en; classifier list;
    requeue --failed --dry-run; requeue --stale --dry-run"""
LATEST_CHANGES = 1000


def recipes() -> dict[str, str]:
    return dict(re.findall(r"^## ([^\n]+)\n.*?```sql\n(.*?)```", COOKBOOK.read_text("utf-8"), re.M | re.S))


def measure(name: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(6):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    print(f"{name:48.48}{statistics.median(times[1:]):8.1f} ms{max(times[1:]):8.1f} ms", flush=True)


def time_queries(reader_url: str) -> dict[str, object]:
    """Return what was asked for."""
    options = "-csearch_path=newsrake"
    with psycopg.connect(plain_url(reader_url), options=options, autocommit=True, prepare_threshold=None) as db:

        def ask(query: str, parameters: dict[str, object] | None = None) -> list[tuple]:
            return db.execute(query, parameters).fetchall()

        [(key, count, article)] = ask(
            "SELECT key, count(*), max(article_id) FROM keyphrases GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
        )
        [(url, event)] = ask(f"SELECT url, event_id FROM articles WHERE id = {article}")
        [(total, cursor)] = ask(f"SELECT (SELECT count(*) FROM articles), max(cursor) - {LATEST_CHANGES} FROM changes")
        print(f"{total} articles, {count} of them with {key!r}")
        phrase = f"{key}'s"
        for name, query in (recipes() | LOOK_UPS).items():
            query = re.sub(
                r"(?<=id = )1\b|(?<=related\()1", str(article), query.replace("'flood barriers'", f"$${phrase}$$")
            )
            work = partial(ask, query, {"key": key, "id": article, "url": url})
            # Clones are dated evenly, so it takes chance for a phrase to rise.
            assert work() not in ([], [(0,)]) or "rising(" in query, f"{name} found nothing"
            measure(name, work)
    return {"phrase": phrase, "key": key, "id": article, "url": url, "event": event, "cursor": cursor}


def time_pages(database_url: str, asked: dict[str, object]) -> None:
    def get(path: str) -> None:
        connection = HTTPConnection(*listener.getsockname())
        connection.request("GET", path)
        answer = connection.getresponse()
        assert answer.read() and (answer.status == 200 or path == "/healthz"), f"{path}: {answer.status}"
        connection.close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = get_context("fork").Process(target=serve_web, args=(listener, database_url), daemon=True)
        server.start()
        for path in PAGES.format(**{name: quote(str(value)) for name, value in asked.items()}).split():
            measure(path, partial(get, path))
        server.terminate()


def time_commands(asked: dict[str, object]) -> None:
    for line in COMMANDS.split(";"):
        arguments = [word.format(**asked) for word in shlex.split(line)]
        command = [sys.executable, "-m", "worker", *arguments]
        measure(" ".join(arguments), partial(subprocess.run, command, capture_output=True, check=True))


def weigh_exports() -> None:
    for extension in ("parquet", "jsonl", "csv"):
        with TemporaryDirectory() as folder:
            file = Path(folder, f"news.{extension}")
            process = subprocess.Popen([sys.executable, "-m", "worker", "export", file])
            start, peak = time.perf_counter(), 0
            # Sampled, because the kernel's own peak for a child starts at the size of its parent.
            while process.poll() is None:
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
                time.sleep(0.02)
            assert process.returncode == 0
            seconds, megabytes = time.perf_counter() - start, file.stat().st_size / 1e6
            print(f"export {extension:8} peak {peak / 2**20:.0f} MiB, {seconds:.0f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--export", action="store_true", help="also export in each format, and report peak memory")
    arguments = parser.parse_args()
    with servers(load()) as found:
        asked = time_queries(found.reader_url)
        time_pages(found.database_url, asked)
        time_commands(asked)
        if arguments.export:
            weigh_exports()
