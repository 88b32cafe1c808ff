import socket
from multiprocessing import get_context

import psycopg
import pytest

from worker.web.server import serve_web


@pytest.fixture
def db(database_url):
    with psycopg.connect(database_url, autocommit=True, options="-csearch_path=newsrake") as connection:
        yield connection


@pytest.fixture
def dashboard(database_url):
    """The address of the web process alone, with no service behind it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = get_context("fork").Process(target=serve_web, args=(listener, database_url))
        process.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        process.kill()
        process.join()
