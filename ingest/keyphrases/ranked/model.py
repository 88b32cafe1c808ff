"""Model files: JSON that holds numbers and no code or text."""

import os
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import orjson

from ingest.article.model import Article
from ingest.errors import InputError
from ingest.keyphrases.core import WordScores
from ingest.keyphrases.options import KeyphraseOptions
from ingest.keyphrases.ranked.candidates import Candidates
from ingest.keyphrases.ranked.features import Features, glance
from ingest.keyphrases.ranked.network import Network
from ingest.keyphrases.ranked.reading import FITTED_WEIGHTS, Reading, read
from ingest.stoplist.origin import origins_of
from ingest.text.arrays import Floats
from ingest.text.document import Document
from ingest.text.language import Language

SHIPPED = Path(__file__).with_name("model.json")
FIRST_FORMAT, FORMAT = "newsrake-model-1", "newsrake-model-2"
MAX_BYTES = 64 * 2**20


class Model(Protocol):
    kind: str
    reads_tags: bool
    """Whether its features say how often a phrase is a publisher's tag."""

    def knows(self, language: Language) -> bool:
        """Say whether the model has learnt how this language builds its phrases."""
        ...

    def propose(self, reading: Reading) -> Candidates: ...

    def sift(self, glanced: Floats, language: str) -> Floats | None:
        """Return rough log-odds from the features of `glance`; None if every candidate is to be described."""
        ...

    def describe(self, candidates: Candidates, scores: WordScores, glanced: Features) -> Features: ...

    def log_odds(self, values: Floats, language: str) -> Floats:
        """Return for each column of features the log-odds that its candidate is a keyphrase."""
        ...


def build(data: Mapping[str, Any]) -> Model:
    if data["kind"] == Network.kind:
        return Network(data)
    from ingest.keyphrases.ranked.pal import CLASSIFIERS

    return CLASSIFIERS[data["kind"]](data)


def save(data: Mapping[str, Any], path: Path) -> None:
    """Replace the file in one step, so that a starting worker never reads half a model."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(orjson.dumps({"format": FORMAT, **data}, option=orjson.OPT_APPEND_NEWLINE))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path) -> tuple[Model, str]:
    """Return the model and a digest of its file."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read the model: {error.strerror}") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path}: a model file is at most {MAX_BYTES // 2**20} MB")
    try:
        data = orjson.loads(raw)
        if data["format"] not in (FORMAT, FIRST_FORMAT):
            raise InputError(f"{path}: the model is from another release of newsrake; fit it again with `train`")
        model = build(data)
        if path != SHIPPED:
            _try_out(model, [*data.get("tastes", ()), "und"])
    except ValueError, KeyError, TypeError, IndexError, AttributeError, ArithmeticError:
        raise InputError(f"{path}: not a model written by `newsrake train`, or a damaged one") from None
    return model, blake2b(raw, digest_size=8).hexdigest()


def _try_out(model: Model, languages: list[str]) -> None:
    """Fail now, rather than on the first article, if the arrays do not fit each other or the features."""
    article = Article("pier", "", "ferry terminal", "und")
    document = Document(article)
    reading = read(document, np.zeros(len(document), np.int8), None, KeyphraseOptions(), origins_of([article]))
    candidates, scores = model.propose(reading), reading.word_scores(FITTED_WEIGHTS)
    glanced = glance(candidates, scores)
    values = model.describe(candidates, scores, glanced).values
    for language in languages:
        with np.errstate(all="raise", under="ignore"):
            verdicts = model.log_odds(values, language), model.sift(glanced.values, language)
        for odds in verdicts:
            if odds is not None and (odds.shape != (len(candidates),) or not np.isfinite(odds).all()):
                raise ValueError
