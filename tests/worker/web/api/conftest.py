import json
import os
import signal
import socket
import time
from functools import partial
from http.client import HTTPConnection
from multiprocessing import get_context

import psutil
import psycopg
import pytest
from jsonschema import Draft202012Validator

from worker.pipeline import prepare
from worker.settings import Settings
from worker.web.api import analyser
from worker.web.api.analysers import Analysers
from worker.web.api.openapi import description
from worker.web.server import serve_web


def closed(schema):
    """Allow no field that is not described."""
    if not isinstance(schema, dict):
        return schema
    inner = {name: closed(value) for name, value in schema.items()}
    return inner | {"additionalProperties": False} if "required" in schema else inner


def hold_to_description(method, path, answer):
    template = "/".join("{id}" if part.isdecimal() else part for part in path.partition("?")[0].split("/"))
    if operation := description()["paths"].get(template, {}).get(method.lower()):
        schema = operation["responses"][str(answer.status)]["content"][answer.headers.get_content_type()]["schema"]
        Draft202012Validator(closed(schema | {"components": description()["components"]})).validate(answer.json)


class Api:
    """Every answer is held to what /api/openapi.json says of it."""

    def __init__(self, port, launcher):
        self.address, self.launcher = f"127.0.0.1:{port}", launcher

    def get(self, path, method="GET", body=None, **headers):
        connection = HTTPConnection(self.address, timeout=60)
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        answer = connection.getresponse()
        answer.json = json.loads(answer.read())
        connection.close()
        hold_to_description(method, path, answer)
        return answer

    def post(self, article, **headers):
        body = json.dumps(article).encode() if isinstance(article, dict) else article
        return self.get("/api/extract", "POST", body, **{"Content_Type": "application/json"} | headers)

    def analysers(self):
        return psutil.Process(self.launcher.pid).children()


def with_faults(analyse, article, *rest):
    """No known text hangs or crashes the analysis, so these titles do."""
    if article.title == "Hang":
        time.sleep(1000)
    if article.title == "Crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if article.title == "Raise":
        raise ZeroDivisionError
    return analyse(article, *rest)


@pytest.fixture
def db(database_url):
    with psycopg.connect(database_url, autocommit=True, options="-csearch_path=newsrake") as connection:
        yield connection


@pytest.fixture
def parse_seconds():
    return 60


@pytest.fixture(scope="session")
def extractor():
    return prepare(Settings())


@pytest.fixture
def api(database_url, extractor, parse_seconds, monkeypatch):
    """The web process and the launcher, with no service behind them."""
    monkeypatch.setattr(analyser, "analyse", partial(with_faults, analyser.analyse))
    sent, received = socket.socketpair()
    with sent, received, socket.create_server(("127.0.0.1", 0)) as listener:
        fork = get_context("fork").Process
        web = fork(target=serve_web, args=(listener, database_url, Analysers(sent, parse_seconds)))
        settings = Settings(parse_seconds=parse_seconds)
        launcher = fork(target=analyser.launch_analysers, args=(received, database_url, extractor, settings))
        web.start()
        launcher.start()
        yield Api(listener.getsockname()[1], launcher)
        web.kill()
        launcher.terminate()
        web.join()
        launcher.join()
