"""What happens to a feed, a page or a text. Knows no database, queue or command line.

The names in `__all__` are for other programs; docs/api.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ingest.errors import InputError, NewsrakeError, UsageError
    from ingest.keyphrases.options import KeyphraseOptions
    from ingest.keyphrases.results import Keyphrase, Term
    from ingest.library import Extracted, extract, extract_all
else:

    def __getattr__(name: str) -> object:
        """Import on first use, since every command imports this package, and most need no NumPy."""
        if name not in _MODULES:
            raise AttributeError(f"module 'ingest' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Extracted",
    "InputError",
    "Keyphrase",
    "KeyphraseOptions",
    "NewsrakeError",
    "Term",
    "UsageError",
    "extract",
    "extract_all",
]
_MODULES = {
    **dict.fromkeys(["InputError", "NewsrakeError", "UsageError"], "ingest.errors"),
    "KeyphraseOptions": "ingest.keyphrases.options",
    **dict.fromkeys(["Keyphrase", "Term"], "ingest.keyphrases.results"),
    **dict.fromkeys(["Extracted", "extract", "extract_all"], "ingest.library"),
}
