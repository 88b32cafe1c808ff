from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.times.parse import parse_time


@pytest.mark.parametrize(
    "text",
    [
        "Tue, 14 Jul 2026 07:30:00 GMT",
        "Tue, 14 Jul 2026 09:30:00 CEST",
        "Tue, 14 Jul 2026 09:30:00 MEST",
        "Tue, 14 Jul 26 03:30 EDT",
        "Tue,14 July 2026 09:30:00 +02:00",
        "Tue, 14 Jul 2026 13:00:00 IST",
        "Tue, 14 Jul 2026 09:30:00 GMT+2",
        "Tue, 14 Jul 2026 09:30:00 +0200 (CEST)",
        "Tue Jul 14 2026 09:30:00 GMT+0200 (Central European Summer Time)",
        "Tue Jul 14 07:30:00 +0000 2026",
        "Tue Jul 14 07:30:00 2026",
        "Tuesday, July 14th, 2026 - 7:30am",
        "July 14, 2026 at 3:30 a.m. ET",
        "Jul 13, 2026 11:30 PM -0800",
        "7:30 Jul 14, 2026",
        "2026-07-14T07:30:00Z",
        "2026-07-14t07:30:00z",
        " 2026-07-14T09:30:00.000+0200\n",
        "2026-07-14 07:30:00 UTC",
        "2026-07-14 09:30:00 +0200 CEST",
        "2026-7-14 7:30",
        "2026/07/14 07:30",
        "20260714T073000Z",
        "20260714073000",
        "14.07.2026, 07:30 Uhr",
        "14/07/2026 07:30",
        "7/14/2026 7:30 AM",
        "14-Jul-2026 07:30",
        "tirsdag 14. juli 2026 kl. 07.30",
        "mar, 14 lug 2026 09:30:00 +0200",
        "martes, 14 de julio de 2026 07:30",
        "14 juillet 2026 à 07h30",
        "Вт, 14 июля 2026 10:30:00 +0300",
        "2026年7月14日 16:30 JST",
        "Ti, 14 Hei 2026 07:30:00 +0000",
        "화, 14 7월 2026 16:30:00 +0900",
        "الثلاثاء، 14 يوليو 2026 09:30 +0200",
        "١٤ تموز ٢٠٢٦ ٠٧:٣٠",
        "Thứ Ba, 14 tháng 7 2026 14:30 GMT+7",
        "14 जुलाई 2026 13:00 IST",
        "14 กรกฎาคม 2569 14:30 ICT",
        "2026. július 14. 07:30",
        "Τρί, 14 Ιουλ 2026 10:30:00 EEST",
        "14 Temmuz 2026 Salı 10:30 +03",
        "Tue, 14 Jul 2026 09:30:00 Europe/Oslo",
        "2026-07-14 04:30:00 America/Argentina/Buenos_Aires",
        "2026-07-14T09:30:00+02:00[Europe/Paris]",
        "1784014200",
        "1784014200000",
    ],
)
def test_spellings_of_one_instant(text):
    time = parse_time(text)
    assert time == datetime(2026, 7, 14, 7, 30, tzinfo=UTC)
    assert time.tzinfo is UTC


@pytest.mark.parametrize(
    "text", ["2026-03-02", "2026-03-02+01:00", "2 March 2026", "Mar. 2, 2026", "02.03.2026", "2. März 2026", "2.3.26"]
)
def test_a_day_is_its_midnight(text):
    assert parse_time(text) == datetime(2026, 3, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    ["", "sometime soon", "01/02/2024", "2026", "May 2026", "09:30", "31 Feb 2026", "0001-01-01T00:00:00Z", "9" * 500],
)
def test_nothing_is_guessed(text):
    assert parse_time(text) is None


def test_a_name_that_is_two_months_needs_its_language():
    months = [parse_time("5. listopada 2024.", (code,)) for code in ("hr", "pl", "")]
    assert [time and time.month for time in months] == [10, 11, None]


@pytest.mark.parametrize("text", ["10 decisions 2023 will be remembered for", "5 markets 2024", "3 novelties 2020"])
def test_a_word_that_only_begins_like_a_month_is_none(text):
    assert parse_time(text) is None


@settings(derandomize=True, max_examples=100)
@given(st.integers(0, 4_000_000_000), st.integers(-47, 56))
def test_standard_forms_read_back(seconds, quarters):
    time = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarters)))
    assert parse_time(time.isoformat()) == parse_time(format_datetime(time)) == time


@settings(derandomize=True, max_examples=200)
@given(st.text("0123456789:+-./ TZampJulGMT²٣", max_size=30))
def test_any_text_gives_utc_or_nothing(text):
    time = parse_time(text)
    assert time is None or time.tzinfo is UTC
