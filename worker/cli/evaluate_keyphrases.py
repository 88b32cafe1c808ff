"""`newsrake evaluate keyphrases`: agreement with gold keyphrases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worker.cli.gold_files import gold_files, read_sets
from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import json_option, print_json, print_rows, progress, remark

if TYPE_CHECKING:
    from ingest.evaluation.keyphrases import Outcome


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
    from ingest.evaluation.keyphrases import evaluate
    from ingest.keyphrases.extractor import Extractor

    options = settings_from(flags).keyphrases
    if options.top != "third" and not flags["top"]:
        options = replace(options, top=max(options.top, *cuts))
    if roc:
        if options.method != "ranked":
            raise click.UsageError(f"--roc needs a model, and --method {options.method} has none")
        keyphrases_roc.check_plot(roc)
    extractor, sets = Extractor(options), read_sets(files)
    with progress("articles", sum(map(len, sets.values()))) as bar:
        outcomes = {name: evaluate(extractor, items, not alone, bar.update) for name, items in sets.items()}

    agreement = _agreement_rows(outcomes, sorted(set(cuts)))
    judged = {name: found for name, found in outcomes.items() if found.labels.any() and not found.labels.all()}
    curves = {name: keyphrases_roc.roc(found.scores, found.labels) for name, found in judged.items()}
    classification = []
    for name, found in judged.items():
        matrix = keyphrases_roc.confusion(found.scores, found.labels, threshold)
        rates = {"accuracy": round(matrix.accuracy, 1), "candidate_recall": round(matrix.recall, 1)}
        classification.append({"set": name, **matrix._asdict(), **rates, "auc": round(curves[name].area, 3)})

    if as_json:
        print_json([*agreement, *classification])
    else:
        print_rows(agreement, False)
        if classification:
            click.echo()
            print_rows(classification, False)
    if roc and not curves:
        raise click.ClickException("no ROC curve to plot: that takes both gold candidates and others")
    if roc:
        keyphrases_roc.plot(curves, roc)
        remark(f"Plotted {roc}.")


def _agreement_rows(outcomes: Mapping[str, "Outcome"], cuts: Sequence[int]) -> list[dict[str, object]]:
    from ingest.evaluation.keyphrases import mean

    table = [(name, len(found.gold), [*map(found.at, cuts), found.pooled()]) for name, found in outcomes.items()]
    if len(table) > 1:
        by_cut = zip(*(row for _, _, row in table), strict=True)
        table.append(("mean", sum(articles for _, articles, _ in table), list(map(mean, by_cut))))
    return [
        {"set": name, "articles": articles, "k": k} | {key: round(value, 1) for key, value in found._asdict().items()}
        for name, articles, row in table
        for k, found in zip((*cuts, "all"), row, strict=True)
    ]
