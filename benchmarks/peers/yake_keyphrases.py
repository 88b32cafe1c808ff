"""YAKE's keyphrases of one or two words, for each article of a JSON Lines file, in the form that `extract` prints."""

import json
import sys
from pathlib import Path

from yake import KeywordExtractor

from benchmarks.common import full_text, macrolanguage, read_rows

# More than are scored, since some fall away as repeats once they are stemmed.
LISTED = 30


def main() -> None:
    articles = read_rows(Path(sys.argv[1]))
    languages = {article["language"] for article in articles}
    extractors = {code: KeywordExtractor(lan=macrolanguage(code), n=2, top=LISTED) for code in languages}
    for article in articles:
        # Without a full stop, YAKE would read the headline into the first sentence.
        if article.get("title") and not article["title"].endswith((".", "!", "?")):
            article["title"] += "."
        scored = extractors[article["language"]].extract_keywords(full_text(article))
        print(json.dumps({"keyphrases": [{"phrase": phrase} for phrase, _ in scored]}))


if __name__ == "__main__":
    main()
