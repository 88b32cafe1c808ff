"""Time `POST /api/extract` and /healthz, on an idle service and while it stores real pages at full speed.

python -m benchmarks.api data/pages data/categories/bbc_en.jsonl
"""

import json
import random
import re
import time
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from benchmarks import replay
from benchmarks.common import command_line, read_rows
from tests.harness import Newsrake, eventually
from tests.publisher import Publisher

PAUSE_SECONDS = 0.02
IDLE_POSTS = 200
STORED = 500


def milliseconds(address, path, article=None):
    """Time one request on a new connection, as a program that calls now and then does."""
    body = None if article is None else json.dumps(article)
    began, connection = time.monotonic(), HTTPConnection(address)
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
    answer = connection.getresponse()
    content = answer.read()
    connection.close()
    if body and not json.loads(content).get("labels"):
        raise SystemExit(f"{path} answered {answer.status}: {content[:300]}")
    return 1000 * (time.monotonic() - began)


def report(name, address, articles, is_over):
    times = {"/api/extract": [], "/healthz": []}
    for article in articles:
        times["/api/extract"].append(milliseconds(address, "/api/extract", article))
        if len(times["/api/extract"]) % 10 == 0:
            times["/healthz"].append(milliseconds(address, "/healthz"))
        time.sleep(PAUSE_SECONDS)
        if is_over():
            break
    for path, taken in times.items():
        cuts = quantiles(taken, n=100, method="inclusive")
        print(f"{name}, {len(taken)} of {path}: median {cuts[49]:.0f} ms, 95% {cuts[94]:.0f}, most {max(taken):.0f}")


def main():
    parser = command_line(__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("corpus", type=Path, help="articles with categories; some are stored, and the rest posted")
    parser.add_argument("--articles", type=int, default=3000, help="pages that keep the service busy")
    args = parser.parse_args()
    rows = read_rows(args.corpus)
    random.Random(0).shuffle(rows)
    unseen = iter(rows[STORED:])
    with Publisher(replay.HOSTS) as site, TemporaryDirectory() as folder, Newsrake(Path(folder)) as newsrake:
        feeds = replay.publish(site, args.pages, args.articles)
        Path(folder, "stored.jsonl").write_text("\n".join(map(json.dumps, rows[:STORED])))
        service = newsrake.start("run", listen=0)
        address = eventually(lambda: re.search(r"event=dashboard url=http://(\S+)/", service.log.read_text()))[1]
        newsrake("import", "stored.jsonl")
        newsrake("classifier", "train", "topic", "--on", "categories")
        print(f"the first post: {milliseconds(address, '/api/extract', next(unseen)):.0f} ms")
        report("idle", address, islice(unseen, IDLE_POSTS), lambda: False)
        outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in feeds)
        Path(folder, "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        newsrake("feeds", "import", "feeds.opml")
        eventually(lambda: site.hits_of("/story"))
        report("busy", address, unseen, lambda: len(site.hits) >= args.articles)


if __name__ == "__main__":
    main()
