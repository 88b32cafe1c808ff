"""Articles put straight into the tables, for tests of what reads them."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

from psycopg.types.json import Jsonb

from ingest.keyphrases.tags import key_of
from ingest.text.language import language as language_of


def insert(db, table, **columns):
    query = f"INSERT INTO newsrake_data.{table} SELECT * FROM jsonb_populate_record(NULL::newsrake_data.{table}, %s)"
    db.execute(query, [Jsonb(columns)])


def store(db, *phrases, language="en", days_ago=0.01, redone=True, people=(), **columns):
    """Store an article whose body is these keyphrases, under the keys that the service gives them. Return its id.

    One that is not `redone` is as the first release left it: its keys are stems, and it has no tags or kinds.
    The phrases that are also in `people` are persons.
    """
    (article_id,) = db.execute("SELECT nextval('newsrake_data.articles_id_seq')").fetchone()
    url, at = f"https://paper.example/{uuid4().hex}", (datetime.now(UTC) - timedelta(days_ago)).isoformat()
    body, known = ". ".join(phrases), language_of(language)
    row = dict.fromkeys(["lead", "digest", "sketch", "tally"], "") | dict.fromkeys(["key", "url", "page_url"], url)
    row |= {name: [] for name in ("authors", "tags", "categories", "bands")}
    row |= dict.fromkeys(["published_at", "first_seen_at", "stored_at"], at)
    row |= {"id": article_id, "url_id": 0, "language": language, "title": f"Story {article_id}", "body": body}
    row |= {
        "partial": False,
        "provisional": False,
        "extractor_version": "test-1",
        "stoplist_version": 3,
        "features_version": 2 if redone else 1,
    }
    keys = []
    for rank, phrase in enumerate(phrases, 1):
        common = {"article_id": article_id, "rank": rank}
        if redone:
            key = key_of(phrase, language)
            is_name = phrase.istitle() and not known.capitalises_nouns
            common |= {
                "tag": key if phrase.replace(" ", "").isalpha() and not is_name else phrase,
                "kind": "person" if phrase in people else "name" if is_name else "concept",
            }
        else:
            key = " ".join(known.stem(known.fold(word)) for word in known.pattern.findall(phrase))
        place = {"section": "body", "offsets": [[body.index(phrase), body.index(phrase) + len(phrase)]]}
        insert(db, "keyphrases", **common, **place, phrase=phrase, key=key, score=1 / rank, rake_score=4)
        keys.append(key)
    insert(db, "articles", **row | columns)
    insert(db, "article_terms", article_id=article_id, terms=keys, weights=[1 / (n + 1) for n in range(len(keys))])
    return article_id


def label(db, article_id, classifier, *labels, chosen=1):
    """Give an article these labels, the likeliest first, by a new classifier."""
    query = """INSERT INTO newsrake_data.classifiers (name, features_version, report, model)
        VALUES (%s, 2, '{}', '') RETURNING id"""
    (classifier_id,) = db.execute(query, [classifier]).fetchone()
    ranks = range(1, len(labels) + 1)
    verdicts = {"labels": labels, "scores": [0.5**rank for rank in ranks], "chosen": [rank <= chosen for rank in ranks]}
    insert(db, "article_labels", article_id=article_id, classifier_id=classifier_id, version=1, **verdicts)
