"""`newsrake classifier`."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ingest.errors import UsageError
from worker.cli.options import setting_flags, settings_from
from worker.cli.output import cell, json_option, print_json, print_rows, print_table, remark
from worker.operations.filters import language_code
from worker.servers.connect import database

if TYPE_CHECKING:
    from schema.labels.examples import Field

LABELS_AFTER_TRAINING = 50
STATES = {
    "labelling": "Stored articles are still being labelled. If `classifier train` was stopped, `newsrake run` goes on.",
    "outdated": "Newsrake's features have changed since it was trained: train it again.",
}

name_argument = click.argument("name")
table_file = click.Path(path_type=Path)


@click.group("classifier")
def command() -> None:
    """Train classifiers that label every article. Their labels are in the view `labels`.

    \b
    Example:
      newsrake classifier train topic --on categories
      newsrake sql "select label, count(*) from labels where chosen group by 1"
    """


@command.command()
@name_argument
@click.option(
    "--on",
    "field",
    type=click.Choice(["categories", "section", "tags"], case_sensitive=False),
    help="Learn the labels that the stored articles came with.",
)
@click.option(
    "--labels",
    "labels_file",
    type=table_file,
    metavar="FILE",
    help="Learn those of a table with the column label, and id, url or article_id. An article may have several rows.",
)
@click.option(
    "--map",
    "map_file",
    type=table_file,
    metavar="FILE",
    help="Rename and merge labels by a table with the columns from and to. An empty to drops the label.",
)
@click.option("--language", "-l", metavar="CODE", help="Learn from and label only articles in this language.")
@setting_flags("workers")
@json_option
def train(
    name: str,
    field: Field | None,
    labels_file: Path | None,
    map_file: Path | None,
    language: str | None,
    as_json: bool,
    **flags: object,
) -> None:
    """Train a classifier, or its next version, and label the stored articles. The service then labels new ones.

    Tables may be CSV, TSV, Parquet or JSON Lines.

    \b
    Example:
      newsrake classifier train topic --on categories --map topics.csv
      newsrake classifier train beat --labels beats.csv --language nb
    """
    if (field is None) == (labels_file is None):
        raise UsageError("give one of --on categories|section|tags and --labels FILE")

    from ingest.labels.files import read_labels, read_renames
    from worker.operations.classifier_training import Request, train_classifier
    from worker.operations.classifiers import describe
    from worker.supervision.service import worker_count

    settings = settings_from(flags)
    request = Request(
        name,
        origin=field or "file",
        given=read_labels(labels_file) if labels_file else (),
        renames=read_renames(map_file) if map_file else {},
        language=language_code(language) if language else None,
    )
    with database(settings) as engine:
        train_classifier(engine, request, max(1, worker_count(settings)), remark)
        with engine.connect() as db:
            _print_classifier(describe(db, name), as_json, LABELS_AFTER_TRAINING)


@command.command("list")
@json_option
def list_classifiers(as_json: bool) -> None:
    """List the classifiers, each with its accuracy on the articles that were set aside.

    \b
    Example:
      newsrake classifier list
    """
    from worker.operations.classifiers import listing

    with database() as engine, engine.connect() as db:
        rows = listing(db)
    print_rows(rows, as_json)
    if not rows:
        remark("no classifier is trained; `newsrake classifier train` makes one")


@command.command()
@name_argument
@json_option
def show(name: str, as_json: bool) -> None:
    """Print the whole report of a classifier's training.

    \b
    Example:
      newsrake classifier show topic
    """
    from worker.operations.classifiers import describe

    with database() as engine, engine.connect() as db:
        _print_classifier(describe(db, name), as_json)


@command.command()
@name_argument
def remove(name: str) -> None:
    """Remove a classifier and its labels.

    \b
    Example:
      newsrake classifier remove topic
    """
    from worker.operations import classifiers

    with database() as engine:
        classifiers.remove(engine, name)
    remark(f"removed {name} and its labels")


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _print_classifier(about: dict[str, Any], as_json: bool, most_labels: int | None = None) -> None:
    if as_json:
        print_json([about])
        return
    _print_summary(about)
    labels = about["labels"][:most_labels]
    click.echo()
    print_table(
        ["label", "examples", "set aside", "precision", "recall"],
        (
            [row["label"], row["examples"], row["set_aside"], _percent(row["precision"]), _percent(row["recall"])]
            for row in labels
        ),
    )
    if more := len(about["labels"]) - len(labels):
        click.echo(f"and {more:,} more: `newsrake classifier show {about['name']}` lists them")

    click.echo("\nCommonest confusions:" + ("" if about["confusions"] else " none"))
    for row in about["confusions"]:
        click.echo(f"  {cell(row['label'])} taken for {cell(row['taken_for'])}: {row['articles']}")

    by_reason = defaultdict(list)
    for row in about["left_out"]:
        by_reason[row["reason"]].append(f"{cell(row['label'])} ({row['articles']:,})")
    for reason, left_out in by_reason.items():
        shown = left_out[:most_labels]
        rest = f" and {len(left_out) - len(shown):,} more" if shown != left_out else ""
        click.echo(f"\nLeft out, {reason}: {', '.join(shown)}{rest}")


def _print_summary(about: dict[str, Any]) -> None:
    origin = "a file of labels" if about["on"] == "file" else about["on"]
    click.echo(f"{about['name']}, version {about['version']}, trained on {origin} at {cell(about['trained_at'])}")
    if about["state"] in STATES:
        click.echo(STATES[about["state"]])
    click.echo(
        f"{len(about['labels']):,} labels, {'several' if about['several'] else 'one'} an article, "
        f"in {cell(about['languages'])}. Learnt from {about['examples']:,} labelled and {about['unlabelled']:,} "
        "unlabelled articles." + (f" Copies passed over: {about['copies']:,}." if about["copies"] else "")
    )
    click.echo(f"\nOn the newest {about['set_aside']:,}, which were first set aside:")
    figures = {
        "accuracy of the likeliest label": about["accuracy"],
        "articles with a chosen label": about["coverage"],
        "precision of chosen labels": about["precision"],
        "recall of chosen labels": about["recall"],
    }
    if about["several"]:
        figures["F1 of the five likeliest"] = about["f1_at_5"]
    for meaning, share in figures.items():
        click.echo(f"  {meaning:<32}{_percent(share):>7}")
