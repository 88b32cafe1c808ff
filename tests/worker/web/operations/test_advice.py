import re

from tests.harness import ROOT
from worker.settings import SPECS
from worker.web.operations import advice


def raised_reasons():
    packages = ["ingest", "schema", "worker/coordinator", "worker/fetching", "worker/files"]
    sources = [path.read_text() for package in packages for path in (ROOT / package).rglob("*.py")]
    return {reason for source in sources for reason in re.findall(r'Error\(\s*"([a-z_]+)",', source)}


def documented_reasons():
    table = (ROOT / "docs/faults.md").read_text().partition("| Reason |")[2].partition("\n\n")[0]
    return {reason for row in table.splitlines()[2:] for reason in re.findall(r"`(\w+)`", row.split("|")[1])}


def test_every_reason_has_words_and_they_name_only_real_settings():
    unknown = advice.of_page("")
    reasons = raised_reasons() | documented_reasons() | {"http_418", "http_503"}
    assert len(reasons) > 35
    assert [reason for reason in reasons if advice.of_feed(f"{reason}: detail") == unknown] == []
    assert [reason for reason in documented_reasons() if advice.of_page(reason) == unknown] == []
    named = {name for reason in reasons for name in re.findall(r"\w+_\w+", advice.of_feed(reason).step)}
    assert named - SPECS.keys() == {"http_proxy", "https_proxy"}
