"""Our own tokenizers, against the library that wrote their files."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from samesay.encoders.tokens import Splitter
from samesay.encoders.unigram import Unigram
from samesay.meaning.loading import find_model
from samesay.prepared import Ragged

PARTS = [*"0019aahsz.,?'가나하를ㅋㅠé▁𓀀日", *"the ing refund 환불 습니다 <s> <unk>".split()]
words = st.tuples(st.sampled_from(["", " "]), st.lists(st.sampled_from(PARTS), max_size=12).map("".join))


@pytest.fixture(scope="module", params=["instant", "fast"])
def tokenizers(request):
    path = find_model(request.param).spec.tokenizer
    library = Tokenizer.from_file(str(path))
    library.encode_special_tokens = True
    return Unigram.read(path.read_bytes()), library


@pytest.fixture(scope="module")
def splitter():
    return Splitter(find_model("instant").spec)


@given(st.lists(words.map("".join), max_size=8))
def test_pieces_and_their_places_are_the_librarys(tokenizers, words):
    ours, library = tokenizers
    pieces, spans = ours.cut(words)
    places = Ragged(spans(), pieces.offsets)
    for at, word in enumerate(words):
        ids, expected = pieces.run(at).tolist(), library.encode(word, add_special_tokens=False)
        assert sorted(ids) == sorted(expected.ids)
        if ids == expected.ids:
            assert list(map(tuple, places.run(at).tolist())) == expected.offsets
        else:  # A tie, which only a repeat can make.
            assert re.search(r"(.+)\1\1", word)


@given(st.lists(st.lists(st.sampled_from(["ab", "ba", "a", "aab", "가나", "나가", "😀"])).map(" ".join)))
def test_each_different_word_is_listed_once_and_the_texts_are_spelt_by_them(splitter, texts):
    split = splitter.split(texts)
    assert len(set(split.words)) == len(split.words)
    assert ["".join(split.words[at] for at in split.texts.run(row)) for row in range(len(texts))] == texts


@pytest.mark.parametrize("part", ["normalizer", "pre_tokenizer", "post_processor"])
def test_any_other_kind_is_left_to_the_library(part):
    settings = json.loads(find_model("fast").spec.tokenizer.read_bytes())
    assert Unigram.read(json.dumps(settings | {part: None}).encode()) is None
