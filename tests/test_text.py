import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from samesay.text import normalise, source_spans, word_spans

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
