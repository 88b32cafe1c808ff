"""The demo's publisher, on loopback."""

import multiprocessing
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from worker.demo.content import pages
from worker.supervision.child import live


@contextmanager
def serving() -> Iterator[list[str]]:
    """Serve the site from a process of its own, and yield the addresses of its feeds."""

    class Publisher(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path not in site:
                return self.send_error(404)
            content_type, body = site[self.path]
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)
            return None

        def log_message(self, *_: object) -> None:
            """The service's own log tells the story."""

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Publisher) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        site = pages(base, datetime.now(UTC))
        process = multiprocessing.get_context("fork").Process(
            target=live, args=("demo site", os.getpid(), server.serve_forever)
        )
        process.start()
    try:
        yield [base + path for path in site if path.endswith("feed.xml")]
    finally:
        process.kill()
        process.join()
