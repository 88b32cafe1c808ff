from dataclasses import replace

import pytest

from ingest.analysis import Knowledge, analyse
from ingest.article.model import Article
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.tally import tallies_of

STORY = Article(
    "HARBOUR DREDGING HALTED",
    "Work has stopped in Port Elwick, Transport Minister Alma Brandvold said Tuesday.",
    "Brandvold told the Institute of Hydrology that toxic sediment had been found. The toxic sediment lies under the "
    "ferry terminal. Brandvold said it is awful, and very awful for the ferry terminal.\n\n"
    "Rosa May of the fishing fleet said the dredging hurts crews. The cost of living is high, and the cost of living "
    "worries Port Elwick. Tests on the toxic sediment go on. Brandvold will visit the fleets.",
    "en",
)


def keyphrases(article=STORY, corpus=None, **options):
    return analyse(article, Extractor(KeyphraseOptions(**options)), Knowledge(corpus)).keyphrases


def phrases(article=STORY, corpus=None, **options):
    return [found.phrase for found in keyphrases(article, corpus, **options)]


def body(text, language="en"):
    return Article("", "", text, language)


def test_names_are_whole_and_listed_once():
    found = phrases(top=100)
    for name in ("Alma Brandvold", "Port Elwick", "Institute of Hydrology", "Rosa May"):
        assert [phrase for phrase in found if name.split()[-1] in phrase] == [name]


def test_a_full_name_gets_the_credit_for_its_surname():
    assert "Alma Brandvold" in phrases(top=4)


def test_no_reporting_word_verb_or_piece_of_a_phrase_is_listed():
    found = phrases(top=100)
    assert not {"said", "Tuesday", "told", "stopped"} & set(" ".join(found).split())
    assert [phrase for phrase in found if "sediment" in phrase or "toxic" in phrase] == ["toxic sediment"]


def test_a_common_phrase_is_not_hidden_by_one_longer_use_of_it():
    text = "The flood barrier is late. Ships pass the flood barrier. A vote on the flood barrier is due."
    found = phrases(Article("", "A steel flood barrier will be built.", text, "en"))
    assert [phrase for phrase in found if "barrier" in phrase] == ["flood barrier"]


def test_spelling_variants_are_one_entry():
    found = phrases(body("The e-mail is lost. The email is back. An organisation, an organization. Kenya, a Kenyan."))
    for stem in ("mail", "organi", "Kenya"):
        assert sum(stem in phrase for phrase in found) == 1


def test_a_phrase_is_shown_without_a_headlines_capitals_or_a_genitive():
    assert "toxic sediment" in phrases(replace(STORY, title="TOXIC SEDIMENT FOUND"))
    assert phrases(body("Vi så på Vindhavns kai. Det er Vindhavns tur. Vi bor i Vindhavn.", "nb"))[0] == "Vindhavn"


def test_no_tag_ends_in_a_genitive():
    found = keyphrases(body("Det er en tendens i landets og Norges egen politikk, sier Thomas.", "nb"))
    assert {each.tag for each in found} == {"tendens", "Norge", "politikk", "Thomas"}


def test_offsets_lie_in_the_first_section():
    found = next(each for each in keyphrases() if each.phrase == "Port Elwick")
    assert (found.section, found.key) == ("lead", "port elwick")
    assert [STORY.lead[start:end] for start, end in found.offsets] == ["Port Elwick"]


def test_top():
    assert phrases(top=3) == phrases()[:3]
    assert 3 < len(phrases(top="third")) <= len(phrases(top=1000))


def test_max_words():
    assert {len(phrase.split()) for phrase in phrases(max_words=1)} == {1}


def test_weights_move_the_ranking():
    assert phrases(weights=(1000.0, 1.0, 1.0))[0].lower() in STORY.title.lower()
    assert "harbour" not in " ".join(phrases(weights=(0.0, 0.0, 1.0), top=5)).lower()


@pytest.mark.parametrize(("word_score", "expected"), [("frequency", 6), ("degree", 12), ("ratio", 4)])
def test_the_rake_score_follows_the_word_score(word_score, expected):
    article = body("The toxic sediment is here. It is toxic sediment. All of it is toxic sediment.")
    assert [found.rake_score for found in keyphrases(article, word_score=word_score)] == [expected]


def test_no_stem_keeps_inflections_apart():
    article = body("The ferry is late. All ferries are late.")
    assert {found.key for found in keyphrases(article, stem=False)} >= {"ferry", "ferries"}
    assert sum("ferr" in phrase for phrase in phrases(article)) == 1


def test_no_proper_nouns():
    assert not {"Brandvold", "Elwick", "Hydrology"} & set(" ".join(phrases(proper_nouns=False, top=100)).split())


def test_nouns_only():
    assert "awful" in phrases(top=100)
    assert "awful" not in phrases(top=100, nouns_only=True)


def test_trigrams():
    assert "cost of living" in phrases()
    assert [phrase for phrase in phrases(trigrams=False, top=100) if " of " in phrase] == ["Institute of Hydrology"]


def test_a_cluster_goes_under_its_shortest_phrase():
    article = body("A new ferry terminal is planned. The ferry crew is glad. A ferry route is cut. The ferry is old.")
    clustered = keyphrases(article, cluster=True)
    assert [found.phrase for found in clustered if "ferry" in found.phrase] == ["ferry"]
    assert clustered[0].score > keyphrases(article)[0].score


def test_the_corpus_demotes_what_every_article_mentions():
    others = [body(f"The newsletter is about item{number}.") for number in range(40)]
    corpus = Corpus.from_tallies("en", tallies_of(others))
    article = body("The newsletter is about the lighthouse.")
    scores = [{found.phrase: found.score for found in keyphrases(article, given)} for given in (None, corpus)]
    assert scores[1]["newsletter"] < scores[0]["newsletter"]
    assert scores[1]["newsletter"] < scores[1]["lighthouse"]


def test_the_explanation_gives_words_and_the_largest_effects():
    row = next(row for row in Extractor(KeyphraseOptions()).explain(STORY) if row["phrase"] == "toxic sediment")
    assert [(word["word"], word["frequency"]) for word in row["words"]] == [("toxic", 3), ("sediment", 3)]
    assert sum(word["score"] for word in row["words"]) == row["rake_score"]
    sizes = [abs(effect["effect"]) for effect in row["effects"]]
    assert sizes == sorted(sizes, reverse=True)
    assert any("occur" in effect["feature"] and effect["effect"] > 0 for effect in row["effects"])


def test_names_with_numbers_and_stopwords_are_candidates():
    text = "Per Sandberg mener TV 2 svikter Møre og Romsdal. Ansatte i TV 2 ble orientert, sier Sandberg."
    assert {"TV 2", "Møre og Romsdal", "Per Sandberg"} <= set(phrases(body(text, "nb")))


def test_a_name_in_the_headline_and_the_text_beats_a_list_of_venues():
    text = (
        "Velvet Moth will tour in the spring. It is the first tour by Velvet Moth in six years. Fans of Velvet Moth "
        "can buy tickets now. The dates are Glasgow Barrowland, Leeds Academy, Manchester Apollo, Bristol Beacon, "
        "Cardiff Arena, Brighton Dome, Nottingham Rock City and London Roundhouse. Velvet Moth has a new album too."
    )
    assert "Velvet Moth" in phrases(Article("Velvet Moth announce tour", "", text, "en"), top=3)


@pytest.mark.parametrize(
    ("language", "text", "weak", "telling"),
    [
        ("en", "The situation is bad. It is a situation for the otter.", "situation", "otter"),
        ("nb", "Det er en utfordring. Utfordringen er stor for en oter.", "utfordring", "oter"),
        ("nn", "Det er eit døme. Det er eit døme for ein oter.", "døme", "oter"),
        ("de", "Es ist eine Möglichkeit. Es ist eine Möglichkeit für den Biber.", "Möglichkeit", "Biber"),
        ("fr", "C'est une occasion. C'est une occasion pour la loutre.", "occasion", "loutre"),
        ("nb", "Bildet er fra Scanpix. Det er en oter.", "Scanpix", "oter"),
    ],
)
def test_a_generic_word_or_a_credit_comes_after_a_telling_one(language, text, weak, telling):
    tags = [each.tag for each in keyphrases(body(text, language))]
    assert tags.index(telling) < tags.index(weak)


def test_the_sieve_keeps_the_best_of_a_long_article():
    filler = " ".join(f"There was an item{number}x." for number in range(300))
    article = replace(STORY, body=f"{STORY.body}\n\n{filler}")
    assert phrases(article, top=3) == phrases(article, top=1000)[:3]


@pytest.mark.parametrize("noun", ["Wähler", "Lehrer"])
def test_a_german_noun_is_not_listed_beside_its_feminine_form(noun):
    body = f"Die {noun}innen und {noun} stimmen ab. Die {noun} und {noun}innen warten."
    found = analyse(Article("", "", body, "de"), Extractor(KeyphraseOptions())).keyphrases
    assert len([each.tag for each in found if each.tag in (noun, f"{noun}in")]) == 1
