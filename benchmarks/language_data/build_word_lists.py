"""Derive spaCy's stop words and abbreviations, and wordfreq's frequencies, so that no run has to import either.

The simplified forms of Chinese characters come from OpenCC.
"""

import gzip
import json
import pkgutil
import re

import spacy.lang
import wordfreq

from benchmarks.language_data.tables import write
from ingest.text.frequencies import FOLDER, LEVELS_A_DECADE, RARE
from ingest.text.segmenters import TRADITIONAL
from ingest.text.wordlists import SPACY_LISTS

CENTIBELS = 570
"""Rarer words than two in a million are all `RARE`, which keeps a language's table small."""
HAN = range(0x4E00, 0xA000)
ABBREVIATION = re.compile(r"[^\W\d_][^\W\d_]+\.|(?:[^\W\d_]+\.){2,}")


def spacy_lists() -> dict[str, dict[str, str]]:
    """Return each language's lists, with a word a line."""
    lists = {}
    for code in sorted(module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg):
        defaults = spacy.util.get_lang_class(code).Defaults
        whole = (word for word, parts in defaults.tokenizer_exceptions.items() if len(parts) == 1)
        abbreviations = sorted(word[:-1] for word in whole if ABBREVIATION.fullmatch(word))
        if defaults.stop_words:
            lists[code] = {"stop": "\n".join(sorted(defaults.stop_words)), "abbreviations": "\n".join(abbreviations)}
    return lists


def levels(code: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for centibels, words in enumerate(wordfreq.get_frequency_list(code, "small")[:CENTIBELS]):
        found.update(dict.fromkeys(words, str(RARE + (CENTIBELS - centibels) * LEVELS_A_DECADE // 100)))
    return found


def simplified() -> dict[str, str]:
    from opencc import OpenCC

    convert = OpenCC("t2s").convert
    forms = {character: convert(character) for character in map(chr, HAN)}
    return {character: form for character, form in forms.items() if form != character and len(form) == 1}


def main() -> None:
    forms = simplified()
    TRADITIONAL.write_text(f"{''.join(forms)}\n{''.join(forms.values())}\n", encoding="utf-8")
    SPACY_LISTS.write_bytes(gzip.compress(json.dumps(spacy_lists(), ensure_ascii=False).encode(), mtime=0))
    for code in wordfreq.available_languages("small"):
        write(FOLDER, code, levels(code))


if __name__ == "__main__":
    main()
