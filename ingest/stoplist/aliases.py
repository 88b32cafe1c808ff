"""Names that an operator has declared the same."""

from collections.abc import Mapping, Sequence

from ingest.errors import UsageError
from ingest.keyphrases.results import Keyphrase
from ingest.keyphrases.tags import key_of, keys_of
from ingest.text.names.mentions import CONCEPT, KINDS


class Aliases:
    """Gives each alias the tag and the key of the name that it stands for."""

    def __init__(self, names: Mapping[str, str], language: str) -> None:
        self._by_key: dict[str, tuple[str, str]] = {}
        self._by_spelling: dict[str, tuple[str, str]] = {}
        # A name stands for itself too, so that it has one key whether an article reads it as a name or as a word.
        for alias, name in ({name: name for name in names.values()} | dict(names)).items():
            listed = key_of(name, language), name
            self._by_key[key_of(alias, language)] = self._by_spelling[alias.casefold()] = listed

    def apply(self, found: Keyphrase) -> Keyphrase:
        if not self._by_key:
            return found
        listed = self._by_key.get(found.key)
        if listed is None and found.kind != KINDS[CONCEPT]:
            listed = self._by_spelling.get(found.tag.casefold())
        return found if listed is None else found._replace(key=listed[0], tag=listed[1])


NO_ALIASES = Aliases({}, "und")


def declared(names: Mapping[str, str], name: str, aliases: Sequence[str], language: str) -> dict[str, str]:
    """Return `names` with the aliases listed as `name`. Whatever was listed as one of them, or with `name`, follows."""
    for alias in aliases:
        if key_of(alias, language) == key_of(name, language):
            raise UsageError(f"{alias!r} and {name!r} have the same key already")
    joined = [name, *aliases, *(listed for alias, listed in names.items() if _among(alias, [name], language))]
    result = {alias: name if _among(listed, joined, language) else listed for alias, listed in names.items()}
    result = {alias: listed for alias, listed in result.items() if not _among(alias, joined, language)}
    return result | dict.fromkeys(joined[1:], name)


def withdrawn(names: Mapping[str, str], aliases: Sequence[str], language: str) -> dict[str, str]:
    for alias in aliases:
        if not _among(alias, list(names), language):
            raise UsageError(f"{alias!r} is not an alias; `stoplist aliases` lists them")
    return {alias: name for alias, name in names.items() if not _among(alias, aliases, language)}


def _among(text: str, others: Sequence[str], language: str) -> bool:
    keys = set(keys_of(text, language))
    return any(text.casefold() == other.casefold() or key_of(other, language) in keys for other in others)
