"""What the process that `tests.forks` forks from loads."""

import gc
import os
from importlib import import_module

import setproctitle

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the command does, before NumPy reads it.
setproctitle.getproctitle()  # It finds its room through the environment, which each fork replaces.

for name in ["worker.supervision.service", "worker.web.server", "sqlalchemy.dialects.postgresql", "alembic.command"]:
    import_module(name)
for name, _ in import_module("worker.cli.main").COMMANDS.values():
    import_module(f"worker.cli.{name}")
import_module("worker.pipeline").prepare(import_module("worker.settings").Settings())
gc.freeze()
