import subprocess
import sys

import pytest

from ingest.text.detect import detect_language, normalise_language

BOKMAL = "Kommunen vil ikke bygge ny bro over sundet, sier ordføreren. Hun mener at fergen er god nok for de fleste."
NYNORSK = (
    "Kommunen vil ikkje byggje ny bru over sundet, seier ordføraren. Ho meiner at ferja er god nok for dei fleste."
)
DANISH = "Kommunen vil ikke bygge en ny bro, siger borgmesteren efter mødet i aftes. Hun mener, at færgen er god nok."


@pytest.mark.parametrize(
    ("text", "hint", "language"),
    [
        (BOKMAL, "", "nb"),
        (BOKMAL, "nn", "nb"),
        (BOKMAL, "en", "nb"),
        (NYNORSK, "", "nn"),
        (NYNORSK, "nb-NO", "nn"),
        (DANISH, "", "da"),
        ("The pier will be rebuilt.", "", "en"),
        ("Shr 12 cts vs nine cts. Net 1,200,000 vs 950,000. Revs 14 mln vs 11 mln", "", "en"),
        ("Die Brücke wird im Mai neu gebaut.", "en", "de"),
        ("Новый мост открыт", "en", "ru"),
        ("市政府今天宣布修建新的跨海大桥。", "", "zh"),
        ("Oslo", "nn", "nn"),
        ("", "de-AT", "de"),
        ("", "", "und"),
        ("12 345 – 67 %", "klingon", "und"),
        ("ok", "", "und"),
    ],
)
def test_detect_language(text, hint, language):
    assert detect_language(text, hint) == language


@pytest.mark.parametrize(
    ("text", "hint", "language"), [(DANISH, "da", "da"), (DANISH, "sv", "da"), (BOKMAL, "de", "nb")]
)
def test_a_long_text_bears_out_only_the_right_hint(text, hint, language):
    assert detect_language(f"{text} " * 12, hint) == language


def test_an_opening_quotation_does_not_decide():
    quotation = "“We have said that they would come, and this is the day for which we have been waiting.” "
    assert detect_language(quotation + f"{BOKMAL} " * 12) == "nb"


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        ("en", ["en-GB", "EN", "en_US.UTF-8", " English ", "eng", "en, fr"]),
        ("nb", ["no", "nob", "nb_NO", "no-NO", "Norwegian", "Bokmål"]),
        ("nn", ["nn-NO", "nno", "no-NY", "Norwegian Nynorsk", "norsk (nynorsk)"]),
        ("zh", ["zh-Hant-TW", "chi", "cmn", "yue", "cn", "Mandarin", "中文"]),
        ("da", ["dk", "dan", "Dansk"]),
        ("ka", ["ka-GE", "kat", "geo", "Georgian", "ქართული"]),
        ("tl", ["tl", "fil-PH", "Tagalog"]),
        ("sma", ["sma-NO"]),
        ("he", ["iw"]),
        ("", ["", "und", "x-default", "xx", "{{lang}}", "klingon"]),
        ("", ["not set", "all", "unknown", "default", "personal", "India", "en/us", "\ud800"]),
    ],
)
def test_normalise_language(code, tags):
    assert {normalise_language(tag) for tag in tags} == {code}


def test_the_usual_tags_are_read_without_loading_langcodes():
    program = """
import sys
from ingest.text.detect import normalise_language
assert [normalise_language(tag) for tag in ("en-GB", "no", "nn_NO", "")] == ["en", "nb", "nn", ""]
assert "langcodes" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


QUOTATION = (
    "I am so sorry to all of you, but the doctor has told me that I have to rest, and we will be back in the spring."
)


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        (
            "nb",
            "Sangeren avlyser konserten i kveld, skriver hun på nettet.",
            "Arrangøren sier at alle får pengene tilbake.",
        ),
        (
            "de",
            "Die Sängerin sagt ihr Konzert ab, wie sie am Montag schrieb.",
            "Die Karten können zurückgegeben werden.",
        ),
        (
            "pl",
            "Piosenkarka odwołała sobotni koncert z powodu choroby.",
            "Organizator obiecuje zwrot pieniędzy za bilety.",
        ),
    ],
)
def test_a_long_quotation_does_not_decide(language, before, after):
    assert detect_language(f"{before}\n{QUOTATION}\n{after}", language) == language
    assert detect_language(f"{before}\n{QUOTATION}\n{after}\n{before}") == language
    assert detect_language(f"{QUOTATION}\n{QUOTATION}\n{after}", language) == "en"
