"""Run `newsrake status --json` twice a second in one process, which spares its start-up, and print each verdict."""

import json
import time

from click.testing import CliRunner

from worker.cli.status import command

PAUSE_SECONDS = 0.5

if __name__ == "__main__":
    while True:
        result = CliRunner().invoke(command, ["--json"])
        problems = json.loads(result.stdout)["problems"] if result.stdout else [f"error: {result.exception}"]
        print(json.dumps(problems), flush=True)
        time.sleep(PAUSE_SECONDS)
