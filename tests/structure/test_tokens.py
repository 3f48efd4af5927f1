import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.structure.tokens import TOKEN, spelling, word_places
from samesay.structure.tone import LEVELS, MOODS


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
        ("대박ㅋㅋㅋㅋㅋ슬퍼ㅜㅜㅜ^^;; iPhone을", "대박 ㅋㅋ 슬퍼 ㅠㅠ ^^ ;; iphone을"),
        ("yes👍🏽👩‍👧❤️好吗", "yes 👍 👩‍👧 ♥ 好 吗"),
    ],
)
def test_informal_marks_survive(text, words):
    assert [spelling(token) for token in TOKEN.findall(text)] == words.split()


@given(st.text(max_size=40) | st.text(":;=<>3_-^.'ㅠㅡ가aD&t; ", max_size=20))
def test_no_character_is_lost(text):
    assert "".join("".join(TOKEN.findall(text)).split()) == "".join(text.split())


def test_korean_typed_without_spaces_gets_them_back(structure):
    text = "주문을취소하고싶어요"
    assert [text[start:stop] for start, stop in word_places(text)] == ["주문을", "취소하고", "싶어요"]
    assert structure.score(text, "주문을 취소하고 싶어요") > 0.99


@pytest.mark.parametrize(
    ("token", "stand_in"),
    [
        ("maaaaaarvelous", "marvelous"),
        ("#pizza", "pizza"),
        ("pìzza", "pizza"),
        ("zorbling", "< *ling>"),
        ("Zorblax", "< name>"),
        ("@zorblax", "< @>"),
        ("73:91", "0:0"),
        ("쀍쀍이에게", "< *이에게>"),
        ("ქართული", "< unknown>"),
        ("😡", ":'("),
    ],
)
def test_an_unseen_word_borrows_a_vector(structure, token, stand_in):
    vocabulary = structure.vectors.vocabulary
    assert vocabulary.words[vocabulary.find(token, spelling(token))] == stand_in


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("where is the nearest bank", "question question_word"),
        ("Do you want tea or coffee?", "question choice"),
        ("the man who came late", ""),
        ("Please don't feed the ducks", "request negation"),
        ("버스가 빠를까 지하철이 빠를까?", "question choice"),
        ("주말에도 문 여나요", "question"),
        ("복도에서 뛰지 마세요", "request negation"),
        ("버스 말고 택시를 타세요", "request contrast"),
        ("짜장이랑 짬뽕 중에 뭐 시킬까?", "question choice question_word"),
        ("문자를 보낼까요 전화를 할까요", "question choice"),
        ("영업 시간 좀 알려 주세요", "question"),
        ("우산 좀 빌려 주실 수 있나요?", "request"),
        ("내일 시간 되세요?", "question"),
        ("안녕하세요. 환불 가능한가요?", "question"),
        ("잔디 밟지 마", "request negation"),
        ("지하철말고 택시 타세요", "request contrast"),
        ("You should book a table", "advice"),
        ("우산을 챙기는 게 좋아요", "advice"),
        ("안경 쓴 중국 친구의 말씀", ""),
    ],
)
def test_moods(structure, text, found):
    levels = structure.prepare([text]).fixed["tones"][0, 1:-1]
    assert [mood for mood, level in zip(MOODS, levels, strict=True) if level > LEVELS / 2] == found.split()


def test_each_flag_of_a_run_is_one_token():
    assert TOKEN.findall("🇰🇷🇺🇸🇰") == ["🇰🇷", "🇺🇸", "🇰"]
