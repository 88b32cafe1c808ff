"""What the ranker learns from a corpus: its publishers' tags and habits, and its operator's pins and aliases."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.analysis import Knowledge, analyse
from ingest.article.model import Article
from ingest.errors import UsageError
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import KeyphraseOptions
from ingest.stoplist.aliases import declared, withdrawn
from ingest.stoplist.corpus import Corpus
from ingest.stoplist.counts import Counts
from ingest.stoplist.learn import compose
from ingest.stoplist.statistics import Statistics
from ingest.stoplist.tally import tallies_of
from tests.newsroom import counted

EXTRACTOR = Extractor(KeyphraseOptions(top=50))
NOUNS = """harbour ferry bridge tunnel school library museum airport hospital stadium orchard glacier bakery chapel
canal quarry vineyard windmill barracks aquarium brewery pharmacy cinema prison reservoir sawmill shipyard""".split()  # noqa: SIM905


def story(number, host="coastpost.example", opening="", closing="", **fields):
    first, second, third, fourth = random.Random(number).sample(NOUNS, 4)
    body = (
        f"{opening}The {first} is near the {second}. A {third} was built for the {first}. "
        f"Nobody at the {second} has seen the {fourth} or the {first}. {closing}"
    )
    return Article(f"The {first} shuts", "", body, "en", f"https://{host}/{number}", **fields)


def corpus_of(articles):
    """Through its stored form, as workers get it."""
    counts = counted(articles)
    return Corpus("en", compose(counts, [], {}), Statistics.from_bytes(counts.statistics().to_bytes()))


def found(article, corpus, extractor=EXTRACTOR):
    return analyse(article, extractor, Knowledge(corpus)).keyphrases


def scores(article, corpus):
    return {each.tag: each.score for each in found(article, corpus)}


def archive(tag):
    """A quarter of the articles mention otters and herons, and have the tag."""
    mentions = [story(n, closing=f"An otter and a heron were at pier{n}.", tags=(tag,)) for n in range(20)]
    return mentions + [story(n, tags=(f"topic{n}",)) for n in range(20, 80)]


WILDLIFE = story(100, closing="There is a heron, and there is an otter.")


@pytest.mark.parametrize(("tag", "rival"), [("otter", "heron"), ("heron", "otter")])
@pytest.mark.parametrize("spelt", ["{}", "{}s", "{} (animal)"])
def test_a_phrase_that_publishers_tag_rises(tag, rival, spelt):
    learnt = scores(WILDLIFE, corpus_of(archive(spelt.format(tag).title())))
    assert learnt[tag] > 2 * learnt[rival]


@settings(derandomize=True, max_examples=6, deadline=None)
@given(st.integers(100, 999), st.lists(st.sampled_from(["heron", "otter", *NOUNS]), max_size=6))
def test_an_articles_own_tags_never_move_its_keyphrases(number, tags):
    others = archive("otter")
    plain = story(number, closing="There is a heron, and there is an otter.")
    tagged = replace(plain, tags=tuple(tags))
    expected = found(plain, corpus_of([*others, plain]))
    counting_them = corpus_of([*others, tagged])
    assert found(tagged, counting_them) == expected
    # In a redo, the counts may still hold the tags of an earlier revision.
    assert found(plain, counting_them) == expected


def test_the_only_tags_of_a_corpus_do_not_move_their_article():
    others = [story(n) for n in range(30)]
    tagged = replace(WILDLIFE, tags=("heron",))
    assert found(tagged, corpus_of([*others, tagged])) == found(WILDLIFE, corpus_of([*others, WILDLIFE]))


def test_a_tag_on_every_article_teaches_nothing():
    plain = [replace(each, tags=(f"topic{n}",)) for n, each in enumerate(archive(""))]
    marked = [replace(each, tags=(*each.tags, "heron")) for each in plain]
    assert found(WILDLIFE, corpus_of(marked)) == found(WILDLIFE, corpus_of(plain))


def test_tags_and_habits_are_subtracted_exactly():
    before, after = archive("otter") * 2, archive("heron") * 2
    counts = Counts.from_bytes("en", counted(before).to_bytes())
    assert counts.digest() != counted(after).digest()
    counts.fold(tallies_of(after), tallies_of(before))
    assert counts.digest() == counted(after).digest()
    counts.fold([], tallies_of(after))
    assert counts.digest() == Counts("en").digest()


@pytest.mark.parametrize(
    ("closing", "habit"),
    [
        ("Picture: Lensworks / Cam{n}x.", "Lensworks"),
        ("Sign up for the bulletin.", "bulletin"),
        ("The owner of pier{n} spoke to Northwire Media about it.", "Northwire Media"),
    ],
)
def test_what_a_source_repeats_is_kept_out_of_its_articles_alone(closing, habit):
    corpus = corpus_of([story(n, closing=closing.format(n=n)) for n in range(15)] + [story(n) for n in range(15, 40)])
    ours = story(100, closing=closing.format(n=100))
    assert habit not in scores(ours, corpus)
    assert habit in scores(replace(ours, url="https://inland.example/1"), corpus)
    assert habit in [each.phrase for each in found(replace(ours, title=f"A fire at the {habit}"), corpus)]


def test_a_name_that_articles_are_often_about_is_no_habit():
    others = [story(n, closing=f"The owner of pier{n} spoke to Alma Brandvold about it.") for n in range(20)]
    others[:4] = [replace(each, title="A fine for Alma Brandvold") for each in others[:4]]
    assert "Alma Brandvold" in scores(others[-1], corpus_of(others))


def test_copies_of_one_text_keep_their_keyphrases():
    assert scores(WILDLIFE, corpus_of([WILDLIFE] * 12)).keys() == scores(WILDLIFE, None).keys()


@pytest.mark.parametrize("opening", ["OSLO (Wirex): ", "OSLO (Wirex) - ", "OSLO, Jan 5 — ", "Oslo: ", "(Wirex) "])
def test_a_dateline_is_no_keyphrase_even_with_no_corpus(opening):
    assert scores(story(1, opening=opening), None).keys() == scores(story(1), None).keys()


def test_a_site_is_listed_only_when_it_is_the_subject():
    article = story(1, closing="She spoke to the Coast Post and to coastpost.test.", host="coastpost.test")
    assert not any("coast" in tag.lower() for tag in scores(article, None))
    assert "Coast Post" in scores(replace(article, title="A buyer for the Coast Post"), None)


def steered(pins=None, aliases=None):
    counts, pins = Counts("en"), pins or {}
    pinned_out = [word for word, stop in pins.items() if not stop]
    return Corpus("en", compose(counts, [], pins), counts.statistics(), pinned_out, aliases)


@pytest.mark.parametrize("method", ["ranked", "rake"])
def test_a_pin_takes_a_phrase_in_any_inflection_and_an_acronym(method):
    article = Article("", "", "The wind farms are by a farm. A wind farm is at the KLM. So is the KLM.", "en")
    extractor = Extractor(KeyphraseOptions(method=method))
    assert {"wind farm", "KLM"} <= {each.tag for each in found(article, steered(), extractor)}
    assert [each.tag for each in found(article, steered({"wind farm": True, "klm": True}), extractor)] == ["farm"]


def test_pinning_out_overrules_a_habit():
    articles = [story(n, closing="Sign up for the tide table.") for n in range(20)]
    counts = counted(articles)
    words, statistics = compose(counts, [], {}), counts.statistics()
    assert "tide table" not in scores(articles[0], Corpus("en", words, statistics))
    assert "tide table" in scores(articles[0], Corpus("en", words, statistics, ["tide table"]))


@pytest.mark.parametrize("method", ["ranked", "rake"])
def test_aliases_are_listed_once_under_their_name(method):
    article = Article("", "", "We flew to Burma. He lives in Myanmar. She is from Burma.", "en")
    corpus = steered(aliases={"burma": "Myanmar"})
    listed = found(article, corpus, Extractor(KeyphraseOptions(method=method)))
    assert [(each.tag, each.key) for each in listed if each.kind != "concept"] == [("Myanmar", "myanmar")]


def test_declarations_never_form_a_chain_or_a_ring():
    names = declared({}, "Burma", ["Birmania"], "en")
    names = declared(names, "Myanmar", ["burma"], "en")
    assert names == {"Birmania": "Myanmar", "burma": "Myanmar"}
    assert declared(names, "Burma", ["Myanmar"], "en") == {"Birmania": "Burma", "Myanmar": "Burma"}
    assert withdrawn(names, ["BURMA"], "en") == {"Birmania": "Myanmar"}
    with pytest.raises(UsageError, match="not an alias"):
        withdrawn(names, ["Siam"], "en")
    with pytest.raises(UsageError, match="same key"):
        declared(names, "Myanmar", ["myanmar"], "en")
