"""`newsrake evaluate`: measures of the keyphrases, against categories or against gold keyphrases."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worker.cli.evaluate_keyphrases import command as keyphrases
from worker.cli.options import keyphrase_flags, settings_from
from worker.cli.output import json_option, print_json, print_table, remark

if TYPE_CHECKING:
    from ingest.evaluation.categories.experiment import Accuracy

SHOWN_OPTIONS = ("method", "word_score", "weights", "trigrams", "nouns_only", "proper_nouns", "stem", "cluster")


@click.group("evaluate")
def command() -> None:
    """Measure the keyphrases on your own articles.

    \b
    Examples:
      newsrake evaluate categories articles.jsonl
      newsrake evaluate keyphrases gold.jsonl
    """


command.add_command(keyphrases, "keyphrases")


@command.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option("--database", is_flag=True, help="Test the stored articles instead of files.")
@click.option("--grid", is_flag=True, help="Add all 96 combinations of word score and switches.")
@click.option("--folds", type=click.IntRange(2, 100), default=5, show_default=True, help="Folds in a run.")
@click.option(
    "--repeats", type=click.IntRange(1, 100), default=10, show_default=True, help="Runs, each with new folds."
)
@click.option(
    "--sample", type=click.IntRange(4), default=5000, show_default=True, help="Test at most so many articles."
)
@click.option(
    "--features",
    type=click.Choice(["words", "phrases"]),
    default="words",
    show_default=True,
    help="What the classifiers see: the keyphrases' words, or each keyphrase whole.",
)
@click.option("--workers", type=click.IntRange(1, 256), help="Processes.  [default: one a core]")
@json_option
@keyphrase_flags
def categories(
    files: tuple[Path, ...],
    database: bool,
    grid: bool,
    folds: int,
    repeats: int,
    sample: int,
    features: str,
    workers: int | None,
    as_json: bool,
    **flags: object,
) -> None:
    """Classify articles into their publishers' categories from their keyphrases alone.

    Prints the accuracy, in percent, of a linear SVM and of multinomial naive Bayes, with the stoplist learnt inside
    each training fold and with the standard one. Here --method defaults to rake and --top to third, as in the thesis.

    \b
    Examples:
      newsrake evaluate categories articles.jsonl
      newsrake evaluate categories --database --grid --repeats 1
    """
    if bool(files) == database:
        raise click.UsageError("give either files of articles or --database")
    from ingest.evaluation.categories.experiment import Experiment
    from ingest.evaluation.categories.labels import select
    from ingest.evaluation.categories.variants import variants
    from worker.operations.evaluation import classify

    settings = settings_from(flags)
    options = settings.keyphrases
    options = replace(options, method=options.method if flags["method"] else "rake")
    options = replace(options, top=options.top if flags["top"] else "third")
    if database:
        from worker.servers.connect import stored_articles

        data = select(stored_articles(settings), folds, sample)
    else:
        from ingest.sources.read import read_articles

        data = select(read_articles(files), folds, sample)
    remark(
        f"Testing {len(data.articles):,} of {data.read:,} articles, in {len(data.categories):,} categories, "
        f"with {repeats} x {folds} folds."
    )

    experiment = Experiment(data, options, folds, repeats, whole_phrases=features == "phrases")
    rows = []
    for (name, variant), accuracies in classify(experiment, variants(options, grid), workers):
        rows.append((name, accuracies))
        if as_json:
            shown = {"name": name} | {option: getattr(variant, option) for option in SHOWN_OPTIONS}
            print_json(shown | accuracy._asdict() for accuracy in accuracies)
    if not as_json:
        _print_accuracies(rows)


def _print_accuracies(rows: list[tuple[str, list[Accuracy]]]) -> None:
    columns = [f"{classifier}, {found.stoplist} list" for classifier in ("SVM", "Bayes") for found in rows[0][1]]
    lines = ([name, *(f"{a.svm:.2f}" for a in found), *(f"{a.bayes:.2f}" for a in found)] for name, found in rows)
    print_table(["method", *columns], lines)
