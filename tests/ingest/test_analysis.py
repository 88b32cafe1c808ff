"""An article's results are the same alone and in any batch."""

import weakref
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.analysis import NO_CANDIDATES, UNSEGMENTED, Knowledge, Tokenised, analyse, analyse_batch, analyse_together
from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import tallies_of
from ingest.text.batches import BATCH_CHARACTERS, failing_alone, in_batches
from ingest.text.document import MAX_ARTICLES

PIECES = [
    *("Nell Varga", "Varga", "Mr.", "Kenya", "Kenyan", "World Health Organization (WHO)", "WHO", "Bank of", "England"),
    *("the", "The", "of", "and", "said", "'s", "17.", "Channel 4", "OSLO (NTB):", "Photo: Ann Lee"),
    *("ferry", "ferries", "wind farm", "wind farms", "cost of living", "harbour", "new", "voting", "vote"),
    *(".", ",", '"', "(", "-", "&", "\n", "\n\n", "ការជឿងចាស់"),
]
TAGS = ["ferry", "wind farm", "Nell Varga", "Kenya", "harbour ferry"]
OPTIONS = [
    {},
    {"cluster": True, "top": "third"},
    {"weights": (1, 2.5, 1), "word_score": "ratio", "stem": False},
    {"method": "rake", "cluster": True},
    {"method": "textrank"},
]


def texts(most):
    return st.lists(st.sampled_from(PIECES), max_size=most).map(" ".join)


def articles(language):
    urls = st.builds("https://{}.example/{}".format, st.sampled_from("ab"), st.integers(0, 20))
    tags = st.lists(st.sampled_from(TAGS), max_size=3).map(tuple)
    return st.builds(Article, texts(5), texts(8), texts(60), st.just(language), url=urls, tags=tags)


@cache
def corpus(language):
    made = [
        Article(
            TAGS[n % 5],
            "",
            " ".join(PIECES[n % 7 :: 2 + n % 3]),
            language,
            f"https://a.example/{n}",
            tags=(TAGS[n % 5],),
        )
        for n in range(60)
    ]
    return Corpus.from_tallies(language, tallies_of(made))


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(["en", "nb", "de"]).flatmap(lambda code: st.lists(articles(code), min_size=2, max_size=5)))
def test_company_changes_nothing(options, batch):
    extractor, knowledge = Extractor(KeyphraseOptions(**options)), Knowledge(corpus(batch[0].language))
    alone = [analyse(article, extractor, knowledge) for article in batch]
    assert analyse_batch(Tokenised(batch), extractor, knowledge) == alone


def test_articles_that_cannot_be_read_say_why_beside_one_that_can():
    batch = [Article("", "", body, "en") for body in ("", "ការជឿងចាស់ ferry", "The ferry terminal opens.", "…")]
    analyses = analyse_batch(Tokenised(batch), Extractor(KeyphraseOptions()))
    assert [analysis.note for analysis in analyses] == [NO_CANDIDATES, UNSEGMENTED, "", NO_CANDIDATES]
    assert [bool(analysis.keyphrases) for analysis in analyses] == [False, False, True, False]


def test_batches_keep_to_one_language_and_their_limits_and_results_to_the_order():
    made = [Article(str(n), "", "x" * (BATCH_CHARACTERS if n == 7 else 5), ("en", "nb")[n % 2]) for n in range(300)]
    batches = []

    def titles(batch):
        batches.append(batch)
        return [article.title for article in batch]

    assert in_batches(titles, made) == [article.title for article in made]
    assert all(len({article.language for article in batch}) == 1 for batch in batches)
    assert max(map(len, batches)) == MAX_ARTICLES and [made[7]] in batches


def test_work_is_freed_as_soon_as_its_batches_are_done():
    def titles(batch):
        return [article.title for article in batch]

    assert failing_alone(titles, [Article("1", "", "", "en")]) == ["1"]
    work, titles = weakref.ref(titles), None
    assert work() is None


def test_an_article_that_raises_fails_alone():
    made = [Article(title, "", "", "en") for title in ("1", "x", "3")]
    first, second, third = failing_alone(lambda batch: [int(article.title) for article in batch], made)
    assert (first, third) == (1, 3) and isinstance(second, ValueError)


def test_an_article_that_is_alone_in_its_language_has_no_corpus():
    made = [Article("Ferry", "", " ".join(PIECES[n:]), code) for n, code in enumerate(("en", "nb", "nb"))]
    extractor = Extractor(KeyphraseOptions())
    lone, paired, _ = analyse_together(made, extractor)
    assert lone == analyse(made[0], extractor)
    assert paired != analyse(made[1], extractor)
