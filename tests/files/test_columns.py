import pytest

from samesay.errors import InputError
from samesay.files.columns import find_labelled, find_pair, find_rated_pair, find_text
from samesay.files.reading import open_table

PAIR = "a cat sits here,the cat is sitting"


@pytest.mark.parametrize(
    ("pattern", "find", "expected"),
    [
        ("korsts/*", find_rated_pair, (5, 6, 4)),
        ("stsb-en/*", find_rated_pair, (0, 1, 2)),
        ("klue-sts/*", find_rated_pair, (0, 1, 2)),
        ("paws/*", find_rated_pair, (0, 1, 2)),
        ("nli/*", find_pair, (0, 1)),
        ("banking77/*", find_labelled, (0, 1)),
        ("chatbot-ko/*", find_labelled, (0, 2)),
        ("sentiment140/test.tsv", find_labelled, (1, 0)),
        ("nsmc/*", find_labelled, (1, 0)),
        ("trec/*", find_labelled, (2, 0)),
        ("parakqc/*", find_text, 3),
    ],
)
def test_public_data_sets_need_no_flags(data, pattern, find, expected):
    found = set()
    for path in data.glob(pattern):
        with open_table(path) as file:
            found.add(find(file.head))
    assert found == {expected}


@pytest.mark.parametrize(
    ("content", "find", "expected"),
    [
        (f"note,Sentence 2,SENTENCE_1\nsee it later,{PAIR}", find_pair, (2, 1)),
        (f"id,qid1,qid2,question1,question2,is_duplicate\n0,1,2,{PAIR},0", find_rated_pair, (3, 4, 5)),
        (f"번호,문장A,문장B,유사도 점수\n1,{PAIR},3", find_rated_pair, (1, 2, 3)),
        (f"source,premise,hypothesis\nfrom the news,{PAIR}", find_pair, (1, 2)),
        (f"1,{PAIR},4.5\n2,{PAIR},0.5\n3,{PAIR},2", find_rated_pair, (1, 2, 3)),
        (f"doc-1,2024-01-01,{PAIR},yes\ndoc-2,2024-01-02,{PAIR},no", find_rated_pair, (2, 3, 4)),
        ("cat,dog,7.5\nsun,moon,6", find_rated_pair, (0, 1, 2)),
        ("질문,답변\n환불 되나요,네 가능 합니다", find_text, 0),
        ("작성자,고객 의견,메모\n김 씨,배송이 늦어요,확인 필요 함", find_text, 1),
        ("17,https://example.com/a,배송이 너무 늦어요", find_text, 2),
        ("배송,언제 오나요\n환불,돈을 돌려 주세요", find_labelled, (1, 0)),
        (
            "card arrival,where is my new card\ncard arrival,has it been sent yet\ncard arrival,not here yet",
            find_labelled,
            (1, 0),
        ),
    ],
)
def test_columns_are_found_by_name_or_kind(read, content, find, expected):
    assert find(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "find", "message"),
    [
        (f"{PAIR},and a third one", find_pair, "could be in any of the columns .* --left and --right"),
        (f"sentence1,sentence2\n{PAIR}", find_text, "'sentence1', 'sentence2'. Choose with --text"),
        ("label,fine_label,text\nLOC,LOC:city,where is it", find_pair, "cannot find the two texts"),
        (f"id,sentence1,sentence2\n1,{PAIR}", find_rated_pair, "cannot find the ratings"),
        (
            f"sentence1,sentence2,label,score\n{PAIR},1,0.9",
            find_rated_pair,
            "'label', 'score'. Choose with --rating",
        ),
        ("topic,intention,text\nmail,ask,is there mail", find_labelled, "Choose with --label"),
        ("Q,A\n,yes it is\n,no it is not", find_text, "column 'Q' is empty"),
        ("just one column", find_pair, "one column.*--separator"),
    ],
)
def test_doubt_gives_a_message_that_names_the_flag(read, content, find, message):
    with pytest.raises(InputError, match=message):
        find(read(content))


def test_flags_take_a_name_or_a_number(read):
    table = read(f"Old Text,new,third,score\n{PAIR},one more text,1")
    assert find_pair(table, "third", "old_text") == (2, 0)
    assert find_rated_pair(table, "2", "3", "4") == (1, 2, 3)
    assert find_pair(read(PAIR), right="1") == (1, 0)
    with pytest.raises(InputError, match=r"no column 'olde'. Its columns are 'Old Text', 'new'"):
        find_text(table, "olde")
    with pytest.raises(InputError, match="two different columns"):
        find_pair(table, "new", "2")
    with pytest.raises(InputError, match="2 columns called 'text'"):
        find_text(read(f"text,text\n{PAIR}"), "text")


def test_labels_lose_outer_space_and_may_not_be_empty(read):
    assert read("text,label\na b,2   \nc d,2").labels(1) == ["2", "2"]
    with pytest.raises(InputError, match="row 3, column 'label': the label is missing"):
        read("text,label\na b,2\nc d,").labels(1)
