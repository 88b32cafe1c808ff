"""Derive spaCy's stop words and wordfreq's frequencies in ingest/text/data, so that no run has to import either."""

import gzip
import json
import pkgutil

import spacy.lang

from ingest.text import frequencies
from ingest.text.word_classes import languages_with_classes
from ingest.text.wordlists import STOP_WORDS


def stop_words() -> dict[str, list[str]]:
    codes = sorted(module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg)
    lists = {code: sorted(spacy.util.get_lang_class(code).Defaults.stop_words) for code in codes}
    return {code: words for code, words in lists.items() if words}


def main() -> None:
    STOP_WORDS.write_bytes(gzip.compress(json.dumps(stop_words(), ensure_ascii=False).encode(), mtime=0))
    frequencies.FOLDER.mkdir(exist_ok=True)
    for code in languages_with_classes():
        (frequencies.FOLDER / f"{code}.table").write_bytes(frequencies.derive(code))


if __name__ == "__main__":
    main()
