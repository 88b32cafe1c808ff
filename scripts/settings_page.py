"""Rewrite the table in docs/settings.md from worker/settings.py."""

from pathlib import Path

from worker.cli.options import shown_default
from worker.settings import SPECS

HEADER = "| Setting | Default | Value | Meaning |\n|---|---|---|---|\n"


def code(text):
    return f"`{text}` ".replace("|", "\\|") if text else ""


page = Path(__file__).parent.parent / "docs" / "settings.md"
rows = (
    f"| `{name}` | {code(shown_default(name))}| {code(spec.metavar or 'true|false')}| {spec.help} |\n"
    for name, spec in SPECS.items()
)
page.write_text(page.read_text().partition(HEADER)[0] + HEADER + "".join(rows))
