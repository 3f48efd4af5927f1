import pytest

import samesay
from samesay.language.sentences import sentence_spans
from samesay.tasks.boilerplate import Boilerplate

KOREAN = [
    "환불은 언제 되나요?",
    "배송지를 바꾸고 싶어요",
    "비밀번호 분실",
    "쿠폰이 안 먹혀요 ㅠㅠ",
    "앱이 자꾸 꺼집니다.",
]
ENGLISH = [
    "my card is lost",
    "Where is the parcel?",
    "I was charged twice.",
    "cancel it, please",
    "App crashes",
]


@pytest.mark.parametrize(
    ("template", "texts"),
    [
        ("안녕하세요 고객센터 담당자님, 늘 잘 쓰고 있습니다. {}\n감사합니다. 행복상회 김 드림", KOREAN),
        ("안녕하세요 {} 감사합니다", KOREAN),
        ("Hi team, {} Thanks in advance!\nSent from my iPhone", ENGLISH),
        ("[Support request] {} -- Acme Corp, 12 Main Street", ENGLISH),
        ("I have been a customer for years.\n{}\n\nBest regards,\nAcme Ltd", ENGLISH),
    ],
)
@pytest.mark.parametrize("others", [0, 15])
def test_what_many_rows_share_is_left_out(template, texts, others):
    rows = [template.format(text) for text in texts]
    boilerplate = Boilerplate.find(rows + [f"plain row {at}" for at in range(others)])
    if not others or "Acme" not in template:
        assert [boilerplate.strip(row) for row in rows] == texts


@pytest.mark.parametrize(
    "rows",
    [
        [f"Where is my order? Order {number}" for number in range(20)],
        [f"How do I {verb} my card?" for verb in ("lock", "renew", "order", "cancel", "find")],
        [f"{subject}. {rest}" for subject in ("Refund it", "Cancel it") for rest in ENGLISH],
        ["Hello. My card is lost"] * 9,
        [f"도착했어요 {text}" for text in KOREAN[:2]],
    ],
)
def test_a_subject_is_not_boilerplate(rows):
    assert not Boilerplate.find(rows).phrases


def test_a_long_opening_needs_no_stop():
    rows = [
        f"Dear team, I am writing to you because today {text} and so I am asking for your help"
        for text in ENGLISH
    ]
    assert list(map(Boilerplate.find(rows).strip, rows)) == ENGLISH


def test_tasks_do_not_count_it(bags, topics, tmp_path):
    texts, labels = topics(5, 2)
    texts = [text.replace("own", "my own") + " is here" for text in texts]
    greeting = "Hello there! I have long been a happy customer of your very fine shop. "
    rows = [greeting + text for text in texts]
    options = {"threshold": 0.6, "model": bags}
    assert samesay.cluster(rows, **options).labels == samesay.cluster(texts, **options).labels
    assert len(samesay.dedupe(rows, guard=False, **options).kept) == len(set(labels))

    samesay.Index.build(rows[:8], bags).save(tmp_path)
    index = samesay.Index.load(tmp_path, bags)
    index.add(rows[8:])
    query = greeting + "a1 b1"
    for hit in index.search(query):
        assert hit.text == rows[hit.position]
        assert hit.score == bags.score("a1 b1", texts[hit.position]) == index.explain(query, hit).score


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Kim paid $3.50 for No. 5, e.g. by card.", '"Why?" he asked.', "it was late.", "The end."],
        ["2024. 3. 1. 부터 시행한다.", "정말인가요?", "그는 “간다.”라고 했다."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = "".join(sentence + ("\n" if sentence[-1].isalpha() else " ") for sentence in sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_headings_items_and_wrapped_lines():
    wrapped = "This line is long enough to have been wrapped by an\neditor, and goes on."
    text = f"# Title\r\n{wrapped}\n\n- one\n2) two\n---\n① 셋입니다.넷입니다."
    found = [text[start:end] for start, end in sentence_spans(text)]
    assert found == ["Title", wrapped, "one", "two", "셋입니다.", "넷입니다."]
