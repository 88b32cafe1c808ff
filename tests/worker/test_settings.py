import re
from pathlib import Path

import pytest

from ingest.errors import UsageError
from worker.cli.options import shown_default
from worker.settings import SPECS, load


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_flag_beats_the_environment_which_beats_the_file():
    Path("newsrake.toml").write_text('workers = 1\nhost_delay = 2\ntop = "third"\nweights = [3, 2, 1]\nstem = false')
    found = load({"workers": "0", "host_delay": None}, {"NEWSRAKE_WORKERS": "7", "NEWSRAKE_HOST_DELAY": "0.5"})
    assert (found.workers, found.host_delay) == (0, 0.5)
    assert (found.keyphrases.top, found.keyphrases.weights, found.keyphrases.stem) == ("third", (3, 2, 1), False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_users_save_it(encoding):
    Path("newsrake.toml").write_bytes('\r\nHost-Delay = 2\r\nMETHOD = "RAKE"\r\n'.encode(encoding))
    found = load({}, {})
    assert (found.host_delay, found.keyphrases.method) == (2, "rake")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("host_dealy = 2", "did you mean host_delay"),
        ("workers = 1.5", "workers in newsrake.toml must be a whole number"),
        ("host_delay = nan", "must be a number from 0 to 300"),
        ('allow_network = ["10.0.0.0/8", "intranet"]', "such as 10.0.0.0/8"),
        ("poll_min_seconds = 9000", "must not be more than poll_max_seconds"),
        ("top = 0", "top in newsrake.toml must be 'third' or a whole number"),
        ('weights = "9,six,1"', "weights in newsrake.toml must be three numbers"),
        ("workers = ", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(text, message):
    Path("newsrake.toml").write_text(text + "\n")
    with pytest.raises(UsageError, match=message):
        load({}, {})


@pytest.mark.parametrize(
    ("given", "address"), [("8080", ("127.0.0.1", 8080)), ("0.0.0.0:80", ("0.0.0.0", 80)), ("[::1]:80", ("::1", 80))]
)
def test_listening_is_on_localhost_unless_told_otherwise(given, address):
    assert load({"listen": given}, {}).listen == address


def test_the_reference_page_has_every_setting_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    documented = dict(re.findall(r"^\| `(\w+)` \| `?(.*?)`? ?\|", page, re.MULTILINE))
    assert documented == {name: shown_default(name) for name in SPECS}
