from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.structure import markers
from samesay.structure.grid import MARKER
from samesay.structure.tokens import TOKEN, spelling
from samesay.structure.vocabulary import UNSEEN, WORD, split_hangul, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Whaaaaat?!?! SOOOO good!!!!! :-) <3", "whaaat ?!?! sooo good !! :-) <3"),
        ("it's late,don’t wait...... :'( -_- T_T xD", "it 's late , don't wait .. :'( -_- t_t xd"),
        (
            "@Ann see http://a.io/x?y=1 #Win &quot;now&quot; &lt;3",
            '@ann see http://a.io/x?y=1 #win " now " <3',
        ),
        ("at 10:30 or 5pm, $3.50", "at 10:30 or 5pm , $ 3.50"),
        ("대박ㅋㅋㅋㅋㅋ슬퍼ㅜㅜㅜ^^;; iPhone을", "대박 ㅋㅋ 슬퍼 ㅠㅠ ^^ ;; iphone 을"),
        ("yes👍🏽👩‍👧❤️好吗", "yes 👍 👩‍👧 ♥ 好 吗"),
    ],
)
def test_informal_marks_survive(text, words):
    assert [spelling(token) for token in TOKEN.findall(text)] == words.split()


@given(st.text(max_size=40) | st.text(":;=<>3_-^.'ㅠㅡ가aD&t; ", max_size=20))
def test_no_character_is_lost(text):
    assert "".join("".join(TOKEN.findall(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        ("영화를", "영화 -를"),
        ("도서관에서", "도서관 에서"),
        ("고양이가", "고양이 -가"),
        ("친구는", "친구 -는"),
    ],
)
def test_particles_come_off_their_nouns(structure, word, pieces):
    assert words_of(word, structure.vectors.vocabulary.piece_costs) == pieces.split()


@given(
    st.text("가나다", min_size=1, max_size=7),
    st.dictionaries(
        st.from_regex("[가나다]{1,4}|-[가나다]", fullmatch=True), st.integers(1, 30), max_size=12
    ),
)
def test_the_cut_is_the_cheapest(run, costs):
    def cost(pieces):
        return sum(costs.get(piece, 20 if len(piece.lstrip("-")) == 1 else 1e9) for piece in pieces)

    def every_cut():
        for size in range(len(run)):
            for cuts in combinations(range(1, len(run)), size):
                spans = zip((0, *cuts), (*cuts, len(run)), strict=True)
                yield ["-" * (start > 0 and stop - start == 1) + run[start:stop] for start, stop in spans]

    pieces = split_hangul(run, costs)
    assert "".join(pieces).replace("-", "") == run
    assert cost(pieces) == min(map(cost, every_cut()))


@pytest.mark.parametrize(
    ("token", "stand_in"),
    [
        ("maaaaaarvelous", "marvelous"),
        ("#pizza", "pizza"),
        ("pìzza", "pizza"),
        ("zorbling", "< *ing>"),
        ("Zorblax", "< name>"),
        ("@zorblax", "< @>"),
        ("73:91", "< 00:00>"),
        ("😡", ":'("),
    ],
)
def test_an_unseen_word_borrows_a_vector(structure, token, stand_in):
    vocabulary = structure.vectors.vocabulary
    (row,) = vocabulary.look_up([token]).run(1)
    assert (vocabulary.words[row[WORD]], row[UNSEEN]) == (stand_in, 1)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("who isn't here or there", "QUESTION_WORD NEGATION CHOICE"),
        ("the man who came or left", ""),
        ("커피랑 녹차 중에 뭐 마실래?", "COMPANION CHOICE KOREAN_QUESTION_WORD QUESTION_MARK"),
        ("오늘이야, 내일이야?", "CHOICE QUESTION_MARK"),
        ("맛있어요 또 올게요", ""),
        ("버스 말고 택시는 타지 마세요", "CONTRAST PROHIBITION"),
        ("안경 쓴 중국 친구의 말씀", ""),
    ],
)
def test_markers_in_context(structure, text, found):
    classes = structure.prepare([text]).ragged["traits"].values[:, MARKER]
    assert classes[classes > 0].tolist() == [getattr(markers, name) for name in found.split()]


def test_each_flag_of_a_run_is_one_token():
    assert TOKEN.findall("🇰🇷🇺🇸🇰") == ["🇰🇷", "🇺🇸", "🇰"]
