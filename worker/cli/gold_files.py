"""The files of gold keyphrases that `train` and `evaluate keyphrases` take."""

from pathlib import Path

import click

gold_files = click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)
