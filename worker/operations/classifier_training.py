"""Training a classifier on the stored articles, and labelling them with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, Engine

from ingest.errors import NewsrakeError, UsageError
from ingest.labels.files import GivenLabel
from ingest.labels.training.report import report
from ingest.labels.training.selection import MIN_EXAMPLES, Selection, select
from ingest.labels.training.tidying import LeftOut, Origin
from ingest.labels.training.train import train
from schema.database import transact
from schema.labels import classifiers, examples
from worker.labelling.backlog import KnownBags, label_stored
from worker.labelling.gathering import MAX_LABELLED, Gathered, gather
from worker.terminal import progress

NAME = re.compile(r"\w[\w.-]{0,62}")
LEFT_OUT_KEPT = 10_000
NAMED_IN_MESSAGES = 5

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Request:
    name: str
    origin: Origin
    given: Sequence[GivenLabel] = ()
    """The rows of the file, when that is the origin."""
    renames: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None

    def __post_init__(self) -> None:
        if not NAME.fullmatch(self.name):
            raise UsageError(f"a classifier's name is up to 63 letters, digits, _, - and ., not {self.name!r}")


def train_classifier(engine: Engine, request: Request, processes: int, warn: Warn) -> None:
    """Store the classifier's next version, and return when the stored articles have their labels.

    Nothing is changed until the model is whole.
    """
    classifier_id, bags = _publish(engine, request, processes, warn)
    try:
        with progress("articles labelled") as bar:
            label_stored(engine, classifier_id, bags, bar.update)
    except KeyboardInterrupt:
        warn(f"{request.name} is trained; `newsrake run` will label the stored articles that are left")
        raise


def _publish(engine: Engine, request: Request, processes: int, warn: Warn) -> tuple[int, KnownBags]:
    given = transact(engine, _match, request.given, warn)
    gathered = gather(engine, request.origin, given, request.renames, request.language, processes)
    if unused := gathered.tidied.unused_renames:
        warn(f"note: the map renames labels that no article has: {_some(list(map(repr, unused)))}")
    if gathered.labelled > MAX_LABELLED:
        warn(f"note: of {gathered.labelled:,} labelled articles, the newest {MAX_LABELLED:,} are used")
    selection = select(gathered.examples)
    if stray := selection.stray_languages:
        warn(f"note: too few examples to learn these languages: {_some([f'{x} ({n})' for x, n in stray.items()])}")
    left_out = gathered.tidied.left_out + selection.left_out
    _require_enough(request, gathered, selection, left_out)

    languages = {example.bag.language for example in selection.examples}
    unlabelled = [bag for bag in gathered.unlabelled + selection.unlabelled if bag.language in languages]
    trained = train(selection.examples, unlabelled)
    facts = report(selection.examples, trained)
    facts |= {"on": request.origin, "unlabelled": len(unlabelled), "copies": gathered.copies}
    facts["left_out"] = [label._asdict() for label in left_out[:LEFT_OUT_KEPT]]
    model = trained.model.to_bytes()
    return transact(engine, classifiers.publish, request.name, request.language, model, facts), gathered.bags


def _match(db: Connection, given: Sequence[GivenLabel], warn: Warn) -> dict[int, list[str]]:
    """Return the file's labels by article."""
    found = {
        kind: examples.find(db, kind, {row.reference for row in given if row.kind == kind})
        for kind in {row.kind for row in given}
    }
    labels = defaultdict(list)
    missing, ambiguous = list[str](), list[str]()
    for row in given:
        if len(ids := found[row.kind][row.reference]) == 1:
            labels[ids[0]].append(row.label)
        else:
            (ambiguous if ids else missing).append(f"{row.kind} {row.reference!r} ({row.place})")
    if missing:
        warn(f"note: {len(missing):,} of {len(given):,} labels are for no stored article: {_some(missing)}")
    if ambiguous:
        warn(
            f"note: {len(ambiguous):,} labels are not used, since several articles have their id; "
            f"give the url or article_id: {_some(ambiguous)}"
        )
    return dict(labels)


def _require_enough(request: Request, gathered: Gathered, selection: Selection, left_out: list[LeftOut]) -> None:
    sizes = Counter(label for example in selection.examples for label in example.labels)
    if len(sizes) > 1:
        return
    where = f" in {request.language}" if request.language else ""
    what = "a label in the file" if request.origin == "file" else f"a label in {request.origin}"
    message = f"too few labels: a classifier needs two labels with {MIN_EXAMPLES} articles each, not counting copies. "
    if not gathered.articles:
        raise NewsrakeError(f"{message}No articles{where} are stored; `newsrake import` stores some")
    message += f"{gathered.labelled:,} of {gathered.articles:,} stored articles{where} have {what}"
    for label, size in sizes.items():
        message += f"; only {label!r} has enough ({size:,})"
    if left_out:
        message += "; left out: " + _some([f"{label!r} ({count:,}, {reason})" for label, count, reason in left_out])
    raise NewsrakeError(f"{message}. Nothing was changed")


def _some(items: list[str]) -> str:
    more = len(items) - NAMED_IN_MESSAGES
    return ", ".join(items[:NAMED_IN_MESSAGES]) + (f" and {more:,} more" if more > 0 else "")
