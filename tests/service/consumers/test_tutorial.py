"""The tutorial's own blocks, in one shell. Only the two installations are replaced, by this environment."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.harness import ROOT

PYTHON = shlex.quote(sys.executable)
INSTALLED = f"""
mkdir -p env/bin; printf '#!/bin/sh\\nexec %s "$@"\\n' "{PYTHON}" > env/bin/python; chmod +x env/bin/python
newsrake() {{ PYTHONPATH="$CHECKOUT" {PYTHON} -m worker "$@"; }}
trap 'kill $! 2>&- || true; newsrake db stop' EXIT
await() {{ for _ in $(seq 900); do eval "$1" && return; sleep 0.1; done; false; }}
"""


def script():
    page = (ROOT / "docs/tutorial.md").read_text()
    for block in re.finditer(r"```(sh|python)\n(.*?)```", page, re.S):
        if block[1] == "python":
            name = re.findall(r"`(\w+\.py)`", page[: block.start()])[-1]
            yield f"cat > {name} <<'END'\n{block[2]}END"
            continue
        yield INSTALLED if "pip install" in block[2] else block[2]
        # Where the reader is told to watch the screen.
        if block[2].endswith("&\n"):
            yield """await 'grep -q "waiting for" ~/screen'"""
            yield "newsrake classifier remove topic"
        if "more.csv" in block[2]:
            yield """await '[ $(sed 1,/waiting/d ~/screen | grep -c "divided over") -ge 5 ]'"""


def test_the_tutorial(tmp_path, servers):
    pytest.importorskip("sklearn")
    pytest.importorskip("pandas")
    environment = os.environ | {"HOME": str(tmp_path), "NEWSRAKE_CACHE": str(servers.places.cache)}
    with (tmp_path / "screen").open("a") as screen:
        command = ["bash", "-ec", "\n".join(script())]
        done = subprocess.run(command, cwd=ROOT, env=environment, stdout=screen, stderr=screen, timeout=900)
    shown = (tmp_path / "screen").read_text()
    assert done.returncode == 0 and "Traceback" not in shown, shown
    assert float(re.search(r"accuracy of the likeliest label +([\d.]+)%", shown)[1]) > 60
    assert re.search(r"^practice-500 +(business|health|sport|transport) ", shown, re.M)
    assert float(re.search(r"accuracy +([\d.]+)", shown)[1]) > 0.6
    # Once each, although a redo of all the articles was announced while the script listened.
    assert len(re.findall(r"^(?:business|health|sport|transport) +'.*", shown, re.M)) == 5
