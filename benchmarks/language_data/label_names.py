"""Mark the names in articles with a spaCy pipeline, for `fit_names` to learn from.

Prints a row an article, as the annotated sets have them: {language, headline, text, names: [[start, end, kind]]}.
"""

import argparse
import json
import random
from pathlib import Path

import spacy

from ingest.keyphrases.tagger import ENTITY_KINDS
from ingest.text.names.mentions import KINDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="a name or a folder")
    parser.add_argument("files", nargs="+", type=Path, metavar="ARTICLES.jsonl")
    parser.add_argument("--articles", type=int, default=500, help="how many of each file (%(default)s)")
    parser.add_argument("--characters", type=int, default=2500, help="how much of each article (%(default)s)")
    arguments = parser.parse_args()
    nlp = spacy.load(arguments.pipeline, exclude=["parser", "tagger", "morphologizer", "lemmatizer", "attribute_ruler"])
    if "tok2vec" in nlp.pipe_names and "ner" not in nlp.get_pipe("tok2vec").listening_components:
        nlp.remove_pipe("tok2vec")
    for path in arguments.files:
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        rows = [row for row in rows if (row.get("language") or "").replace("no", "nb") == nlp.lang]
        random.Random(0).shuffle(rows)
        texts = (_text(row, arguments.characters) for row in rows[: arguments.articles])
        for found in nlp.pipe(texts, batch_size=8):
            names = [
                [name.start_char, name.end_char, KINDS[ENTITY_KINDS[name.label_]]]
                for name in found.ents
                if name.label_ in ENTITY_KINDS
            ]
            print(json.dumps({"language": nlp.lang, "headline": True, "text": found.text, "names": names}))


def _text(row: dict[str, str], characters: int) -> str:
    text = "\n\n".join(row.get(part) or "" for part in ("title", "lead", "body"))
    return text if len(text) <= characters else text[:characters].rpartition(" ")[0]


if __name__ == "__main__":
    main()
