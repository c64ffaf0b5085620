import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idpcs.formats.variant_text import quote, strings_in, unquote, with_newline


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text()))
def test_any_texts_survive_quoting(texts):
    assert strings_in(f"PackedStringArray({', '.join(map(quote, texts))})") == texts


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (r'"a\tb\n\"c\" \\n"', 'a\tb\n"c" \\n'),
        (r'"\u4e00\ud83d\ude00\U01F600"', "一😀😀"),
        ('&"idle"', "idle"),
        ('""', ""),
        ("12", "12"),
    ],
)
def test_unquote(raw, text):
    assert unquote(raw) == text


def test_a_crlf_value_holds_the_same_strings():
    raw = '{\n"a\nb": "c\r\nd"\n}'
    assert with_newline(raw, "\r\n") == '{\r\n"a\\nb": "c\r\nd"\r\n}'
    assert strings_in(with_newline(raw, "\r\n")) == strings_in(raw)
