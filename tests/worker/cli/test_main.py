"""What every command owes its user: help with an example, and one clear line when something is wrong."""

import logging
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from worker.cli.main import newsrake as root
from worker.logs import Logfmt


def every_command(command=root, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from every_command(command.get_command(context, name), (*path, name))


@pytest.mark.parametrize("path", list(every_command()), ids=" ".join)
def test_help_has_an_example(path):
    assert "Example" in CliRunner().invoke(root, [*path, "--help"]).output


def test_help_imports_no_heavy_library():
    script = "import sys, worker.cli.main as m; m.newsrake(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in loaded
    assert not {"numpy", "sqlalchemy", "aiohttp", "lxml", "spacy", "redis"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "settings", "status", "cause"),
    [
        (["status"], {"database_url": "postgresql://u:hunter2@/db?host=/no/such/folder"}, 1, "cannot reach PostgreSQL"),
        (["status"], {"database_url": "mysql://u:hunter2@localhost/db"}, 2, "must start with postgresql://"),
        (["status"], {"database_url": "postgresql://u:hunter2%zz@/db"}, 2, "NEWSRAKE_DATABASE_URL"),
        (["run", "--once"], {"redis_url": "unix://:hunter2@/no/such/socket"}, 1, "cannot reach Redis"),
        (["status"], {"database_url": "", "home": "/proc/no-home"}, 1, "as NEWSRAKE_HOME"),
        (["run", "--workers", "many"], {}, 2, "--workers must be a number"),
        (["run", "--stoplist", "missing.txt"], {}, 1, "missing.txt"),
        (["run", "not a feed"], {}, 2, "not a feed's address"),
        (["feeds", "preview", "missing.xml"], {}, 1, "missing.xml"),
        (["sql", "select nothing from articles"], {}, 1, '"nothing" does not exist'),
        (["explain", "99"], {}, 1, "no article 99"),
        (["explain", "https://example.com/unknown"], {}, 1, "no feed or import has listed"),
        (["requeue", "--since", "a while"], {}, 2, "--since must be"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(newsrake, arguments, settings, status, cause):
    (line,) = newsrake(*arguments, status=status, **settings).stderr.splitlines()
    assert cause in line
    assert "hunter2" not in line


def test_a_table_shows_a_publishers_escape_codes_as_text(newsrake):
    assert newsrake("sql", r"select E'a\x1b[2Jb\nc' as title").stdout == "title\na [2Jb c\n"


@settings(derandomize=True)
@given(st.text(), st.text(st.characters(exclude_characters="/", exclude_categories=["Z", "C"])))
def test_a_log_entry_is_one_line_with_no_password(text, password):
    record = logging.makeLogRecord(
        {"msg": "event", "levelname": "INFO", "text": text, "url": f"https://u:{password}X9X@h/"}
    )
    line = Logfmt().format(record)
    assert len(line.splitlines()) == 1
    assert "\x1b" not in line
    assert line.endswith("url=https://u:***@h/")
