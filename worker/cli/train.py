"""`newsrake train`: fits a ranking model to the user's gold keyphrases."""

from pathlib import Path

import click

from worker.cli.gold_files import gold_files
from worker.cli.options import setting_flags, settings_from
from worker.cli.output import remark

FEW_ARTICLES = 100


@click.command("train")
@gold_files
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="model.json",
    show_default=True,
    help="Where to write the model.",
)
@click.option(
    "--classifier",
    type=click.Choice(["network", "bayes", "tree", "neighbours"]),
    default="network",
    show_default=True,
    help="The kind of the shipped model, or one of Pal et al.'s, with their candidates and three features.",
)
@click.option(
    "--smote/--no-smote", default=None, help="Oversample the keyphrases, for Pal et al.'s classifiers.  [default: on]"
)
@setting_flags("max_words", "stoplist", "stem", "trigrams", "proper_nouns", "tagger")
def command(files: tuple[Path, ...], output: Path, classifier: str, smote: bool | None, **flags: object) -> None:
    """Fit a ranking model to your own gold keyphrases.

    Each FILE is JSON Lines of articles with a list of "keyphrases". Give each group of annotators a file of its own.

    \b
    Example:
      newsrake train gold.jsonl --output ours.json
      newsrake evaluate keyphrases held-out.jsonl --model ours.json
      newsrake extract --model ours.json story.html
    """
    if smote and classifier == "network":
        raise click.UsageError("--smote goes with --classifier bayes, tree or neighbours")
    if not output.parent.is_dir():
        raise click.UsageError(f"{output}: there is no such folder")
    if output.exists() and any(path.exists() and output.samefile(path) for path in files):
        raise click.UsageError(f"{output} is one of the files to learn from; choose another --output")
    from ingest.evaluation.keyphrases_gold import read_sets
    from worker.operations.training import train

    options = settings_from(flags).keyphrases
    sets = list(read_sets(files, remark).values())
    train(sets, options, classifier, smote is not False, output)
    articles = sum(map(len, sets))
    remark(f"Fitted on {articles:,} articles. Use it with --model {output}")
    if articles < FEW_ARTICLES:
        remark("With so few articles the shipped model may do better: compare them with `evaluate keyphrases`.")
