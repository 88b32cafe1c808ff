"""Fit the name model, ingest/text/data/names/model.npz.

ANNOTATED are articles whose names people marked, and --labelled those that `label_names` marked with a spaCy pipeline.
The second kind counts for less, and has a feature of its own, so that the model learns the people's conventions.
"""

import random
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax

from benchmarks.common import command_line
from benchmarks.language_data.tables import rows_of
from ingest.article.model import Article
from ingest.text import language as flag
from ingest.text.document import Document
from ingest.text.names import evidence, model
from ingest.text.names.mentions import CONCEPT, KINDS, PERSON
from ingest.text.names.model import CONTINUES, OPENS, OUTSIDE, PLACES, SLOTS, Weights
from ingest.text.patterns import SPACE

UNKNOWN = 0
"""The hash of no feature."""
HIDDEN = 24
FEATURES = 24_000
EPOCHS, BATCH, RATE, DECAY = 12, 512, 0.006, 0.1
LABELLED_WEIGHT = 0.35
WITHOUT_WORD_BANK = 0.12
"""The share of articles that are seen as in a language of which the model knows no word."""
TITLE_CASE, UPPER_CASE = 0.4, 0.08
"""The shares of headlines that are recased."""
LONGEST_SMALL_WORD = 3
WORD_DROPOUT, DROPOUT = 0.3, 0.08


class Examples(NamedTuple):
    features: np.ndarray
    """A row for each word."""
    place: np.ndarray
    kind: np.ndarray
    weight: np.ndarray
    labelled: np.ndarray


def document_of(row: dict[str, Any], draw: float = 1) -> tuple[Document, np.ndarray]:
    """Return the article, and where each of its words starts in the row's text. A low `draw` recases its headline."""
    text = row["text"]
    title, _, body = text.partition("\n") if row["headline"] else ("", "", text)
    if draw < UPPER_CASE:
        recased = title.upper()
    elif draw < UPPER_CASE + TITLE_CASE:
        recased = " ".join(
            word[0].upper() + word[1:] if len(word) > LONGEST_SMALL_WORD else word for word in title.split(" ")
        )
    else:
        recased = title
    # The annotated sets have a sentence a line.
    lines = body.replace("\n", " ") if "words" in row else body
    document = Document(Article(recased if len(recased) == len(title) else title, "", lines, row["language"]))
    shift = document.section_starts[2] - (len(text) - len(body))
    return document, document.start - shift * (document.section == 2)


def is_capitalised(headline: str) -> bool:
    return not any(word.islower() and len(word) > LONGEST_SMALL_WORD for word in headline.split())


def examples_of(row: dict[str, Any], labelled: bool, chance: random.Random) -> Examples:
    document, starts = document_of(row, chance.random())
    place, kind = np.full(len(document), OUTSIDE), np.full(len(document), CONCEPT)
    small = document.has(flag.STANDARD | flag.CLITIC) & ~document.has(evidence.CAPITALS)
    # The English pipeline takes many a lone surname, "Trump" above all, for an organisation.
    people = (
        row["text"][start:end].removesuffix("’s").split() for start, end, name in row["names"] if name == "person"
    )
    surnames = {words[-1] for words in people if len(words) > 1 and labelled}
    for start, end, name in row["names"]:
        if row["text"][start:end] in surnames:
            name = KINDS[PERSON]
        first, last = starts.searchsorted((start, end))
        while first < last and (small[first] or document.folded(first, first + 1) == ["the"]):
            first += 1
        while first < last and small[last - 1]:
            last -= 1
        # "Cairo, Egypt" is two names.
        place[first:last] = np.where(document.gap[first:last] == SPACE, CONTINUES, OPENS)
        place[first : min(first + 1, last)] = OPENS
        kind[first:last] = KINDS.index(name)
        if labelled and name == KINDS[PERSON] and last - first > 1 and document.has(flag.ROLE | flag.SEED)[first]:
            place[first : first + 2], kind[first] = (OUTSIDE, OPENS), CONCEPT
    at = evidence.possible_words(document)
    if labelled and is_capitalised(row["text"].partition("\n")[0]):
        at = at[document.section[at] > 0]  # The pipelines take such a headline for a row of names.
    foreign = chance.random() < WITHOUT_WORD_BANK
    features = evidence.features(document, at, bool(document.language.forms) and not foreign).T.astype(np.int32)
    if foreign:
        features[:, np.isin(evidence.PROPERTIES, (evidence.WORD, evidence.SHORT_ENDING, evidence.LONG_ENDING))] = (
            UNKNOWN
        )
    return Examples(features, place[at], kind[at], np.ones(len(at), np.float32), np.full(len(at), labelled))


def gather(annotated: list[Path], labelled: list[Path]) -> Examples:
    chance = random.Random(0)
    rows = list(rows_of(annotated))
    families = {evidence.FAMILIES.get(row["language"]) for row in rows}
    found = [examples_of(row, False, chance) for row in rows]
    for row in rows_of(labelled):
        # Where people have marked nothing, the pipeline's word is all there is.
        second_best = evidence.FAMILIES.get(row["language"]) in families
        examples = examples_of(row, second_best, chance)
        found.append(examples._replace(weight=examples.weight * (LABELLED_WEIGHT if second_best else 1)))
    return Examples(*map(np.concatenate, zip(*found, strict=True)))


def commonest(examples: Examples) -> np.ndarray:
    """Return the hashes of the features to keep. What is seen in and beside names counts most."""
    hashes, ids = np.unique(examples.features, return_inverse=True)
    worth = examples.weight * np.where(examples.place == OUTSIDE, 0.5, 1)
    own = np.where(evidence.OFFSETS == 0, 2, 1 / np.maximum(np.abs(evidence.OFFSETS), 1))
    hashes = hashes[(-np.bincount(ids.ravel(), np.outer(worth, own).ravel())).argsort(kind="stable")]
    hashes = hashes[hashes != UNKNOWN]
    _, first = np.unique(hashes % SLOTS, return_index=True)
    return hashes[np.sort(first)][:FEATURES]


def gradients(
    parameters: list[np.ndarray], inputs: csr_matrix, place: np.ndarray, kind: np.ndarray, weight: np.ndarray
) -> list[np.ndarray]:
    embeddings, hidden_bias, output, output_bias = parameters
    hidden = np.maximum(inputs @ embeddings + hidden_bias, 0)
    scores = hidden @ output + output_bias
    errors = np.hstack((softmax(scores[:, :PLACES], axis=1), softmax(scores[:, PLACES:], axis=1)))
    errors[np.arange(len(place)), place] -= 1
    named = kind != CONCEPT
    errors[named, PLACES + kind[named]] -= 1
    errors[~named, PLACES:] = 0
    errors *= weight[:, None] / len(place)
    back = (errors @ output.T) * (hidden > 0)
    return [inputs.T @ back, back.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)]


def fit(examples: Examples) -> Weights:
    """Adam with weight decay, and a rate that falls to nothing."""
    chance = np.random.default_rng(0)
    hashes = commonest(examples)
    empty = np.zeros(0, np.float32)
    rows = model.Model(Weights(hashes, *[empty] * 5)).rows(examples.features)
    labelled_row = len(hashes) + 1
    rows = np.column_stack((rows, examples.labelled * labelled_row))
    dropout = np.append(np.where(evidence.PROPERTIES == evidence.WORD, WORD_DROPOUT, DROPOUT), 0)
    outputs = PLACES + CONCEPT
    spreads = {(labelled_row + 1, HIDDEN): 0.02, (HIDDEN,): 0.1, (HIDDEN, outputs): 0.3, (outputs,): 0}
    parameters = [chance.normal(0, spread, shape).astype(np.float32) for shape, spread in spreads.items()]
    means, squares = ([np.zeros_like(values) for values in parameters] for _ in range(2))
    batches = [
        batch for _ in range(EPOCHS) for batch in np.array_split(chance.permutation(len(rows)), len(rows) // BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        chosen = rows[batch]
        kept = ((chance.random(chosen.shape) >= dropout) & (chosen > 0)).astype(np.float32)
        bounds = np.arange(0, chosen.size + 1, chosen.shape[1])
        inputs = csr_matrix((kept.ravel(), chosen.ravel(), bounds), (len(batch), labelled_row + 1))
        slopes = gradients(parameters, inputs, examples.place[batch], examples.kind[batch], examples.weight[batch])
        rate = RATE * (1 - step / len(batches)) * (1 - 0.999**step) ** 0.5
        for values, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope + 1e-12 - mean)  # Denormal numbers would slow each step.
            square += 0.001 * (slope * slope + 1e-20 - square)
            values -= rate * (mean / (np.sqrt(square) + 1e-5) + DECAY * values)
    embeddings, *rest = parameters
    embeddings[0] = 0
    scale = np.abs(embeddings).max(axis=0) / 127
    return Weights(hashes, (embeddings[:-1] / scale).round().astype(np.int8), scale, *rest)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("annotated", nargs="+", type=Path, metavar="ANNOTATED.jsonl.gz")
    parser.add_argument("--labelled", nargs="+", type=Path, default=[], metavar="FILE.jsonl")
    arguments = parser.parse_args()
    examples = gather(arguments.annotated, arguments.labelled)
    fit(examples).save(model.SHIPPED)
    print(f"{len(examples.place):,} words, {model.SHIPPED.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
