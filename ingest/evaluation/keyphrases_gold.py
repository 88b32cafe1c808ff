"""Files of articles with gold keyphrases."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ingest.errors import InputError
from ingest.keyphrases.gold import Labelled, match_keys
from ingest.sources.json_rows import Row, read_rows
from ingest.sources.read import Record, to_article
from ingest.sources.streams import name_of
from ingest.sources.tables.fields import article_from_row
from ingest.text.language import language


def read_sets(files: Sequence[Path], report: Callable[[str], None]) -> dict[str, list[Labelled]]:
    """Name each set after its file, with the folder where two names are alike."""
    files = list(dict.fromkeys(files))
    short = len({path.stem for path in files}) == len(files)
    sets = {}
    for path in files:
        name = name_of(Path(path.stem) if short else path)
        sets[name], unlabelled = read_gold(path)
        if unlabelled:
            report(f"{name_of(path)}: left out {unlabelled:,} articles that have no keyphrases")
    return sets


def read_gold(path: Path) -> tuple[list[Labelled], int]:
    """Return the articles that have keyphrases, and how many others there were."""
    items, unlabelled = [], 0
    for place, row in read_rows(path):
        article = to_article(Record(place, None, article_from_row(row, place)))
        phrases = _keyphrases(row, place)
        if match_keys(phrases, language(article.language)):
            items.append(Labelled(article, phrases))
        else:
            unlabelled += 1
    if not items:
        raise InputError(f'{name_of(path)}: no article has gold keyphrases, as in "keyphrases": ["flood barrier"]')
    return items, unlabelled


def _keyphrases(row: Row, place: str) -> tuple[str, ...]:
    value = next((value for name, value in row.items() if name.strip().lower() == "keyphrases"), None)
    if value is None:
        return ()
    if isinstance(value, list):
        # Objects are what `extract` writes, and correcting its output is the quickest way to gold keyphrases.
        phrases = [item.get("phrase") if isinstance(item, dict) else item for item in value]
        if all(type(phrase) in (str, int) for phrase in phrases):
            return tuple(map(str, phrases))
    raise InputError(f'{place}: "keyphrases" must be a list of texts, as in ["flood barrier", "Hull"]')
