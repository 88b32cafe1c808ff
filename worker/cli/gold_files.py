"""The files of gold keyphrases that `train` and `evaluate keyphrases` take."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worker.cli.output import remark

if TYPE_CHECKING:
    from ingest.keyphrases.gold import Labelled

gold_files = click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)


def read_sets(files: Sequence[Path]) -> dict[str, list["Labelled"]]:
    """Name each set after its file, with the folder where two names are alike."""
    from ingest.evaluation.keyphrases_gold import read_gold
    from ingest.sources.streams import name_of

    files = list(dict.fromkeys(files))
    short = len({path.stem for path in files}) == len(files)
    sets = {}
    for path in files:
        sets[name_of(Path(path.stem) if short else path)], unlabelled = read_gold(path)
        if unlabelled:
            remark(f"{name_of(path)}: left out {unlabelled:,} articles that have no keyphrases")
    return sets
