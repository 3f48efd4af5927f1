import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from samesay import InputError
from samesay.text import MAX_MARKS, check_text, normalise, source_spans, word_spans

awkward = st.text(
    st.sampled_from("ae 가\u1100\u1161\u11a8\u0301\u0323\u200b\u200d\ufeff\n\r\u3000\u2000👩.")
    | st.characters(codec="utf-8")
)


@given(awkward)
def test_normalising_is_stable_and_ignores_the_unicode_form(text):
    assert normalise(normalise(text)) == normalise(text) == normalise(unicodedata.normalize("NFD", text))


@given(awkward)
def test_each_normalised_character_is_traced_to_its_source(text):
    spans = source_spans(text)
    assert spans == sorted(spans)
    for character, (start, end) in zip(normalise(text), spans, strict=True):
        assert character == " " or character in normalise(text[start:end])


def test_words():
    text = "Pets aren't 3.5만원, 好吗 👩‍👧!"
    words = [text[start:end] for start, end in word_spans(text)]
    assert words == ["Pets", "aren't", "3.5만원", ",", "好", "吗", "👩‍👧", "!"]


@given(st.text(st.sampled_from("🇰🇷🇺\u0301\u200d👩 ")))
def test_flags_split_as_unicode_says(text):
    text = "." + text.replace(" ", ".")
    flags = [found.span() for found in regex.finditer(r"\X", text) if regex.match(r"\p{RI}", found[0])]
    assert {end for _, end in flags} <= {end for _, end in word_spans(text)}
    assert set(flags) <= set(source_spans(text))


def test_a_row_of_marks_is_limited():
    assert check_text("a" + "\u0301" * MAX_MARKS)
    with pytest.raises(InputError, match="5,001 combining marks"):
        check_text("a" + "\u0301\u200b" * (MAX_MARKS + 1))
