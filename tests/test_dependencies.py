import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.harness import ROOT

PACKAGES = {"ingest", "schema", "worker"}


def plain(name):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = {plain(line) for line in [*project["dependencies"], *extras["ml"], *extras["parquet"]]}
    modules = {name for package in PACKAGES for path in (ROOT / package).rglob("*.py") for name in imported_by(path)}
    libraries, providers = modules - PACKAGES - sys.stdlib_module_names, packages_distributions()
    assert "sqlalchemy" in libraries
    assert [name for name in libraries if not declared & set(map(plain, providers[name]))] == []


def test_the_image_has_the_launchers_python_and_every_file_that_it_copies():
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert f"FROM python:{(ROOT / '.python-version').read_text().strip()}-" in dockerfile
    copied = {source for line in re.findall(r"^COPY (.+)", dockerfile, re.M) for source in line.split()[:-1]}
    assert copied == set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M))
