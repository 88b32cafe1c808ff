"""`newsrake evaluate keyphrases`: agreement with gold keyphrases."""

from dataclasses import replace
from pathlib import Path

import click

from worker.cli.gold_files import gold_files
from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import json_option, print_rows, remark


@click.command("keyphrases")
@gold_files
@click.option(
    "--at",
    "-k",
    "cuts",
    type=click.IntRange(1, 10_000),
    metavar="K",
    multiple=True,
    default=(5, 10, 15),
    help="Score the best K keyphrases; may be repeated.  [default: 5, 10 and 15]",
)
@click.option(
    "--from-score",
    "scores",
    type=click.FloatRange(0),
    metavar="SCORE",
    multiple=True,
    help="Also show how many keyphrases an article has from this score up, and how many are gold; may be repeated.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="The probability from which the confusion matrix counts a candidate as chosen.",
)
@click.option(
    "--roc", type=click.Path(dir_okay=False, path_type=Path), help="Plot the ROC curves to this .png, .svg or .pdf."
)
@click.option("--alone", is_flag=True, help="Analyse each article by itself, with no corpus statistics.")
@json_option
@keyphrase_flags
def command(
    files: tuple[Path, ...],
    cuts: tuple[int, ...],
    scores: tuple[float, ...],
    threshold: float,
    roc: Path | None,
    alone: bool,
    as_json: bool,
    **flags: object,
) -> None:
    """Compare the keyphrases with gold ones: precision, recall and F1, in percent.

    Each FILE is a set: JSON Lines of articles with a list of "keyphrases". Phrases match when their stems do. The row
    "all" pools every keyphrase that --top keeps. For --method ranked, the confusion matrix and the area under the ROC
    curve show how the model tells gold candidates from the rest.

    \b
    Examples:
      newsrake evaluate keyphrases gold.jsonl
      newsrake evaluate keyphrases gold.jsonl --model ours.json --roc roc.png
    """
    from ingest.evaluation import keyphrases_roc
    from ingest.evaluation.keyphrases_gold import read_sets
    from ingest.evaluation.keyphrases_report import agreement_rows, classification_rows, roc_curves, score_rows
    from ingest.keyphrases.extractor import Extractor
    from worker.operations.evaluation import compare_with_gold

    options = settings_from(flags).keyphrases
    if options.top != "third" and not flags["top"]:
        options = replace(options, top=max(options.top, *cuts))
    if roc:
        if options.method != "ranked":
            raise click.UsageError(f"--roc needs a model, and --method {options.method} has none")
        keyphrases_roc.check_plot(roc)
    outcomes = compare_with_gold(Extractor(options), read_sets(files, remark), with_corpus=not alone)
    agreement = agreement_rows(outcomes, sorted(set(cuts)))
    curves = roc_curves(outcomes)
    classification = classification_rows(outcomes, curves, threshold)

    tables = [table for table in (agreement, score_rows(outcomes, sorted(set(scores))), classification) if table]
    for table in tables:
        if table is not agreement and not as_json:
            click.echo()
        print_rows(table, as_json)
    if roc and not curves:
        raise click.ClickException("no ROC curve to plot: that takes both gold candidates and others")
    if roc:
        keyphrases_roc.plot(curves, roc)
        remark(f"Plotted {roc}.")
