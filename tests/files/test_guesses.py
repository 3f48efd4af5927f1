"""Where a guess could drop a row or cut a text, everything is kept or the doubt is named."""

import pytest

from samesay.errors import InputError
from samesay.files.columns import find_labelled, find_pair, find_text


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "standard input"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Yes, close my account", "No, close my account", "Hello, is anyone there?"],
        ["네, 취소해 주세요", "아니요,취소해 주세요", "저기요, 언제 와요?"],
        ["Boots | half price today", "Belts | half price today"],
        ["Great service ;)", "Late again ;(", "See you;-)"],
        ["It broke; send another", "It works; no need"],
        ["3,000원 보냈어요", "5,000원 보냈어요"],
        ["Question, where is my parcel", "Sorry, where is my parcel"],
        ["Feedback | the app is very slow today", "Praise | the app is very quick today"],
        ["Is it open on Sunday?", "I lost the key", "", "Question", "How much is it"],
        ["환불하고 싶어요", "", "문의", "배송이 늦어요"],
        ["#환불 언제 돼요", "후기", "배송이 늦어요"],
    ],
)
def test_a_list_of_texts_stays_whole(read, name, lines):
    assert read("\n".join(lines), name).rows == [[line] for line in lines if line]


@pytest.mark.parametrize(
    "lines",
    [['"Yes, please"', '"No, thanks"'], ["뭐지;;", "별로;;"], ["cheap flights", "", "Review", "hotels"]],
)
def test_a_plain_list_has_no_quoting_and_no_title(read, lines):
    assert read("\n".join(lines), "a.txt").rows == [[line] for line in lines if line]


def test_lines_that_may_be_two_columns_are_not_cut_on_a_guess(read):
    content = "네,취소해 주세요\n아니요,취소해 주세요\n"
    with pytest.raises(InputError, match="--separator none"):
        find_text(read(content))
    assert find_text(read(content), "2") == find_text(read(content, separator=",")) == 1
    assert (find_pair(read(content)), find_labelled(read(content))) == ((0, 1), (1, 0))


def test_a_title_above_one_column_is_skipped_only_when_the_user_says_so(read):
    content = "고객 문의 모음\n\n질문\n환불 되나요\n"
    with pytest.raises(InputError, match="above row 3 are a title or data"):
        read(content)
    assert read(content, header=True).rows == read(content, names=["질문"]).rows == [["환불 되나요"]]
    assert len(read(content, header=False)) == 3


def test_short_rows_above_a_table_without_a_header_are_data(read):
    assert len(read("no label yet,\n\nit is here,good\nit is late,bad\n")) == 3


@pytest.mark.parametrize(
    "rest",
    [
        ",Refund please,urgent,new\n2,My card is lost,,\n3,The app crashes on login,,",
        ",Refund please,urgent,new\n2,My card is lost,urgent,old\n3,The app crashes on login,low,new",
        ",환불,급함,\n2,카드를 잃어 버렸어요,,\n3,앱이 자꾸 꺼져 버려요,,",
    ],
)
def test_a_first_row_with_gaps_is_no_second_header(read, rest):
    assert read(f"id,text,,\n{rest}").numbers == [2, 3, 4]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (
            "Respondent,What should we change?,When do you come?,\n,Open-Ended Response,Noon,Night",
            ["Respondent", "What should we change?", "When do you come?: Noon", "When do you come?: Night"],
        ),
        (
            "응답자,무엇을 바꿀까요?,언제 오시나요?,\n,,Noon,Night",
            ["응답자", "무엇을 바꿀까요?", "언제 오시나요?: Noon", "언제 오시나요?: Night"],
        ),
        ("Respondent,What should we change?,At noon?,At night?", None),
        (
            "ResponseId,Q1,Q2_1,Q2_2\nResponse ID,What should we change?,At noon?,At night?\n"
            + ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(4)),
            ["ResponseId", "Q1", "Q2_1", "Q2_2"],
        ),
    ],
)
def test_no_row_of_a_surveys_header_is_an_answer(read, header, names):
    table = read(f"{header}\n11,Shorter queues please,Noon,\n12,More soup,Noon,Night\n13,Less salt,,Night\n")
    assert table.texts(1) == ["Shorter queues please", "More soup", "Less salt"]
    assert table.columns == (names or header.split(","))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("진행", ["취소", "완료"]),
        ("배송", ["배송 중", "배송 완료"]),
        ("outcome", ["Left at the front door", "Handed to a neighbour today"]),
        ("고객", [f"가나{letter}" for letter in map(chr, range(0xAC00, 0xAC40))]),
    ],
)
def test_states_and_names_are_not_taken_for_the_texts(read, name, values):
    table = read(f"번호,금액,{name}\n" + "".join(f"{n},{n}00,{values[n % len(values)]}\n" for n in range(60)))
    with pytest.raises(InputError, match="no column holds sentences"):
        find_text(table)
    assert find_text(table, name) == 2


def test_columns_that_samesay_added_are_not_taken_for_the_users(read):
    table = read(
        "Complaint,team,label,confidence,nearest_text,nearest_label,score\n"
        "my card is lost,cards,cards,0.9,I lost a card,cards,0.8\n"
    )
    assert find_text(table) == 0


def test_a_frames_own_index_is_kept(read):
    assert read('{"text": {"17": "a b", "42": "c d"}}', "a.json").rows == [["17", "a b"], ["42", "c d"]]
