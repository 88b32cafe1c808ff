"""The tables that users give to `classifier train`: labels by article, and new names for labels."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from ingest.errors import InputError
from ingest.labels.training.tidying import key_of
from ingest.sources.tables.read import read_table
from ingest.sources.tables.values import cell_list, id_of
from ingest.text.clean import clean_line

MAX_LABEL_LENGTH = 200

Reference = Literal["article_id", "url", "id"]
"""The columns that can name an article, the surest first."""

_REFERENCES: dict[str, Reference] = {kind: kind for kind in get_args(Reference)} | {"external_id": "id"}
_LABEL_COLUMNS = ("label", "labels")
_OLD_COLUMNS = ("from", "old", "old_label", "original", "source", "category", "section", "tag", "label")
_NEW_COLUMNS = ("to", "new", "new_label", "target", "topic", "label")


class GivenLabel(NamedTuple):
    kind: Reference
    reference: str
    label: str
    place: str


def read_labels(path: Path) -> list[GivenLabel]:
    """A row with no label is passed over, so that a sheet can be used while it is half done."""
    given: list[GivenLabel] = []
    for place, row in read_table(path, [*_REFERENCES, *_LABEL_COLUMNS]):
        column = next((name for name in _LABEL_COLUMNS if name in row), None)
        if not given and not (column and row.keys() & _REFERENCES):
            raise _wrong_columns(place, "label, and one of id, url and article_id", row)
        cell = row.get(column or "")
        labels = [label for item in _items(cell) if (label := _label(item, place))]
        cells = ((kind, _text(row.get(name), place)) for name, kind in _REFERENCES.items())
        references = [(kind, str(id_of(text))) for kind, text in cells if text]
        if labels and not references:
            raise InputError(f"{place}: the label {labels[0]!r} has no id, url or article_id")
        given += [GivenLabel(*references[0], label, place) for label in labels]
    if not given:
        raise InputError(f"{path}: too few labels: the file has none")
    return given


def read_renames(path: Path) -> dict[str, str]:
    """Return each label's new name, which is empty for one that is to be dropped."""
    renames: dict[str, tuple[str, str]] = {}
    for place, row in read_table(path, [*_OLD_COLUMNS, *_NEW_COLUMNS]):
        old_column = next((name for name in _OLD_COLUMNS if name in row), None)
        new_column = next((name for name in _NEW_COLUMNS if name in row and name != old_column), None)
        if old_column is None or new_column is None:
            raise _wrong_columns(place, "from and to", row)
        old, new = _label(row[old_column], place), _label(row[new_column], place)
        if not old:
            if new:
                raise InputError(f"{place}: nothing is renamed to {new!r}, since `{old_column}` is empty")
            continue
        _, before = renames.setdefault(key_of(old), (old, new))
        if key_of(before) != key_of(new):
            raise InputError(f"{place}: {old!r} is renamed to both {before!r} and {new!r}")
    if not renames:
        raise InputError(f"{path}: the map is empty; it needs the columns from and to, and a row for each label")
    return dict(renames.values())


def _items(cell: object) -> Sequence[object]:
    if isinstance(cell, str):
        return cell_list(cell)
    return cell if isinstance(cell, list) else [cell]


def _wrong_columns(place: str, needed: str, row: dict[str, object]) -> InputError:
    return InputError(f"{place}: the table needs the columns {needed}; it has {', '.join(row)[:200]}")


def _label(cell: object, place: str) -> str:
    if len(label := _text(cell, place)) > MAX_LABEL_LENGTH:
        raise InputError(f"{place}: a label has more than {MAX_LABEL_LENGTH} characters")
    return label


def _text(cell: object, place: str) -> str:
    if isinstance(cell, list | dict):
        raise InputError(
            f"{place}: expected a text or a number, not a {'list' if isinstance(cell, list) else 'record'}"
        )
    # In pandas, one gap makes a column of whole numbers fractional, and the gap NaN.
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    text = clean_line(str(cell))
    return text.removesuffix(".0") if isinstance(cell, float) else text
