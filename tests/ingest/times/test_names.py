from babel.dates import get_month_names

from ingest.times.names import key_of, month_of


def test_the_table_has_the_names_that_the_library_has():
    for code in ("en", "nb", "nn", "de", "fr", "es", "ru", "hr", "pl", "fi", "el", "tr", "ar", "hi", "th", "ko"):
        for context in ("format", "stand-alone"):
            for month, name in get_month_names("wide", context, code).items():
                assert month_of(key_of(name), code) == month
