import subprocess
import sys

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.analysis import analyse
from ingest.article.model import Article
from ingest.errors import InputError
from ingest.keyphrases.extractor import Extractor
from ingest.keyphrases.options import METHODS, KeyphraseOptions
from ingest.text.language import language as language_of

STORY = Article(
    "Flood barrier approved",
    "The council has approved a flood barrier for the harbour.",
    "The flood barrier will shield the fish market. Traders at the fish market welcomed the plan.",
    "en",
)


def phrases(body, language="en", **options):
    analysis = analyse(Article("", "", body, language), Extractor(KeyphraseOptions(**options)))
    return [found.phrase for found in analysis.keyphrases]


def test_a_repeated_phrase_beats_a_long_run():
    found = phrases(
        "The flood barrier is finished. Work on the flood barrier took years. Some doubt the flood barrier. "
        "The regional coastal engineering advisory panel deputy chair election is next. "
        "A storm will test the flood barrier. The town paid for the flood barrier."
    )
    assert found[0] == "flood barrier"
    assert max(len(phrase.split()) for phrase in found) <= KeyphraseOptions().max_words


def test_words_with_digits_and_hyphens_stay_whole():
    found = phrases("The COVID-19 vaccine was guarded by G4S. A long-term contract for the F-35 was signed in 2024.")
    words = " ".join(found).split()
    assert {"COVID-19", "G4S", "long-term", "F-35"} <= set(words)
    assert "2024" not in words


def test_apostrophes_leave_no_fragments():
    text = "The council’s budget isn’t ready and they’ll miss the deadline."
    found = phrases(text)
    assert found == phrases(text.replace("’", "'"))
    assert "deadline" in found
    assert not {"s", "isn", "ll", "t"} & set(" ".join(found).split())


def test_an_abbreviation_keeps_its_stops():
    found = phrases("The U.S. Senate is in recess. A vote in the U.S. Senate is due.")
    assert found[0] == "U.S. Senate"
    assert set(found[1:]) == {"recess", "vote"}


def test_inflections_make_one_entry():
    found = phrases("Wind Farms are on the rise. The wind farm is new. Talks on wind farms are over.")
    assert [phrase for phrase in found if "wind" in phrase.lower() or "farm" in phrase.lower()] == ["wind farms"]


def test_japanese_is_parted_where_the_script_changes():
    found = phrases("気象庁は津波注意報を出した。津波注意報はニュースで伝えられ、NHKも報じた。", "ja")
    assert found[0] == "津波注意報"
    assert set(found[1:]) == {"気象庁", "ニュース", "NHK"}


def test_turkish_casing():
    found = phrases("İZMİR LİMANI ve İzmir Limanı için karar. IRMAK ve ırmak.", "tr")
    assert sorted(map(language_of("tr").fold, found)) == ["izmir limanı", "karar", "ırmak"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("bo", "བོད་ཀྱི་སློབ་གྲྭ་གསར་པ་སྒོ་ཕྱེས།"),
        ("und", "รัฐบาลประกาศสร้างสะพานใหม่ ในปีหน้า"),
    ],
)
def test_a_script_without_spaces_gives_a_reason(method, language, body):
    extractor, article = Extractor(KeyphraseOptions(method=method)), Article("", "", body, language)
    analysis = analyse(article, extractor)
    assert (analysis.keyphrases, analysis.terms, extractor.explain(article)) == ([], [], [])
    assert "unsupported script" in analysis.note


@pytest.mark.parametrize(
    ("language", "body", "expected"),
    [
        ("nb", "Kommunen bygger ny svømmehall. En svømmehall er dyr, sier han. Vi trenger svømmehall.", "svømmehall"),
        ("nn", "Kommunen byggjer ein symjehall. Ein symjehall er dyr, seier ho. Me treng symjehall.", "symjehall"),
        ("de", "Die Brücke ist gesperrt. An der Brücke wird gebaut. Der Verkehr meidet die Brücke.", "Brücke"),
        ("fr", "L'aéroport est fermé. La grève touche l’aéroport. Les vols de l'aéroport sont annulés.", "aéroport"),
        ("ru", "В городе открыт мост. Этот мост строили долго. Жители ждали мост.", "мост"),
        ("hi", "दिल्ली में बारिश हुई। बारिश से सड़कें बंद हैं। कल भी बारिश होगी।", "बारिश"),
    ],
)
def test_other_languages(language, body, expected):
    assert expected in phrases(body, language)[:2]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("body", ["", " \n", "…", "the of and", "2024"])
def test_an_empty_text_gives_a_reason(method, body):
    analysis = analyse(Article("", "", body, "en"), Extractor(KeyphraseOptions(method=method)))
    assert not analysis.keyphrases
    assert analysis.note


@pytest.mark.parametrize("method", METHODS)
def test_the_explanation_follows_the_keyphrases(method):
    extractor = Extractor(KeyphraseOptions(method=method))
    explained = orjson.loads(orjson.dumps(extractor.explain(STORY)))
    listed = [(found.phrase, found.score, found.rake_score) for found in analyse(STORY, extractor).keyphrases]
    assert [(row["phrase"], row["score"], row["rake_score"]) for row in explained] == listed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stoplist_file_is_the_only_list(tmp_path, encoding):
    path = tmp_path / "stop.txt"
    path.write_bytes("# ours\r\nBARRIER\r\n\r\nis, shut\r\n".encode(encoding))
    assert sorted(phrases("Barrier is shut, Tuesday, flood", stoplist=path)) == ["Tuesday", "flood"]


def test_a_missing_stoplist_fails_at_once(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt"):
        Extractor(KeyphraseOptions(stoplist=tmp_path / "absent.txt"))


def test_the_version_follows_settings_and_the_content_of_files(tmp_path):
    def version(**options):
        return Extractor(KeyphraseOptions(**options)).version

    for name, words in (("a", "the"), ("b", "the"), ("c", "of")):
        (tmp_path / name).write_text(words)
    assert version(stoplist=tmp_path / "a") == version(stoplist=tmp_path / "b") != version(stoplist=tmp_path / "c")
    assert version() == version(weights=(9, 6, 1)) != version(top=5)


def test_extraction_imports_no_heavy_library():
    script = (
        "import sys; from ingest.keyphrases.extractor import *; Extractor(KeyphraseOptions()).preload(); "
        "print(*{'spacy', 'sklearn', 'scipy', 'lightgbm', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


WORDS = ["flood", "Barrier", "New", "York", "Bank", "of", "the", "'s", "U.S.", "May", "W.", "7", ",", ".", "\n\n", "跨"]
texts = st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join) | st.text(max_size=30)
option_sets = st.builds(
    KeyphraseOptions,
    top=st.sampled_from([1, 5, "third"]),
    max_words=st.integers(1, 12),
    weights=st.sampled_from([(9.0, 6.0, 1.0), (1.0, 0.0, 0.0)]),
    **dict.fromkeys(["stem", "trigrams", "nouns_only", "cluster", "proper_nouns"], st.booleans()),
)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts, texts, texts, st.sampled_from(["en", "de", "fr", "und"]), option_sets)
def test_any_text_gives_ordered_distinct_phrases_that_stand_in_it(title, lead, body, language, options):
    article = Article(title, lead, body, language)
    found = analyse(article, Extractor(options)).keyphrases
    assert len({each.key for each in found}) == len(found)
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    for each in found:
        assert 0 <= each.score <= 1
        assert len(each.phrase.split()) <= options.max_words
        assert each.phrase in " ".join(f"{title} {lead} {body}".split())
        section = getattr(article, each.section)
        assert each.offsets
        assert all(0 <= start < end <= len(section) for start, end in each.offsets)
