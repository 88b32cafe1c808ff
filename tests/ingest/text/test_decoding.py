import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.decoding import decode, mended


def read(text, encoding, declared, header="", stray=b""):
    body = f'<meta charset="{declared}"><p>'.encode() + stray + b" " + text.encode(encoding)
    return mended(decode(body, f"text/html; charset={header}" if header else ""))


@pytest.mark.parametrize(
    ("text", "encoding", "declared", "header"),
    [
        ("Straßenbahn à Noël", "utf-8", "iso-8859-1", ""),
        ("Straßenbahn à Noël", "cp1252", "utf-8", "utf-8"),
        ("Ferja går – “igjen”", "cp1252", "iso-8859-1", ""),
        ("Новый мост открыт", "cp1251", "windows-1251", "utf-8"),
        ("Новый мост открыт", "cp1251", "windows-1251", "iso-8859-1"),
        ("Новый мост открыт", "utf-8", "gb2312", "utf-8"),
        ("新しい橋が開通①", "cp932", "Shift_JIS", ""),
    ],
)
@pytest.mark.parametrize("stray", [b"", b"\x81"])
def test_a_wrong_label_or_a_stray_byte_garbles_nothing_else(text, encoding, declared, header, stray):
    assert read(text, encoding, declared, header, stray).endswith(text)


@pytest.mark.parametrize(("text", "declared"), [("Nowy most w Łodzi", "cp1250"), ("Новый мост открыт", "cp1251")])
def test_unicode_under_an_eastern_label_is_read(text, declared):
    assert read(text, "utf-8", declared).endswith(text)


@pytest.mark.parametrize("text", ["Blåbær på Sørøya", "It’s “here”", "Größte Brücke", "Новый мост", "新しい橋"])
def test_text_that_was_encoded_twice_is_mended(text):
    assert mended(text.encode().decode("latin-1")) == mended(text) == text


def test_right_text_that_looks_garbled_stays_but_for_its_soft_hyphens():
    assert mended("«NÅ» og «PÅ» – Straßen\xadbahn") == "«NÅ» og «PÅ» – Straßenbahn"


@settings(derandomize=True, max_examples=100)
@given(st.text(st.characters(codec="utf-8"), max_size=40), st.integers(128, 255))
def test_a_stray_byte_costs_one_character_at_most(text, stray):
    assert decode(b"<" + bytes([stray]) + b">" + text.encode(), "text/html; charset=utf-8")[3:] == text
