import json
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay import InputError, compare_documents
from samesay.files.documents import read_document
from samesay.tasks.comparison_page import comparison_page

documents = st.lists(
    st.lists(st.sampled_from(["red", "car", "bus", "big", "3"]), min_size=1, max_size=6).map(" ".join),
    min_size=1,
    max_size=10,
).map(lambda sentences: "".join(f"{sentence} !\n" for sentence in sentences))


@given(documents, documents)
def test_every_sentence_is_linked_or_unmatched(bags, left, right):
    result = compare_documents(left, right, bags)
    for side, text in (("left", left), ("right", right)):
        linked = {getattr(link, side) for link in result.links}
        spans = sorted(
            [*linked, *(span for span in result.unmatched if span.side == side)], key=lambda span: span.start
        )
        assert (
            [span.text for span in spans]
            == [text[span.start : span.end] for span in spans]
            == text.splitlines()
        )
    assert 0 <= result.precision <= 1 and 0 <= result.recall <= 1
    assert " ".join(result.to_pandas()["right"].dropna()).split() == right.split()
    json.dumps(result.to_dict())


def test_each_kind_of_change(bags):
    left = (
        "Read this first. We open at nine. Refunds take 3 days to reach your card. Dogs must stay outside. "
        "Our staff will gladly wrap any gift. Parking is free."
    )
    right = (
        "We open at nine. Refunds take 5 days to reach your card. Our staff will wrap any gift. "
        "Parking is free. Read this first. Vouchers never expire."
    )
    result = compare_documents(left, right, bags)
    assert [(change.kind, bool(change.link and change.link.moved)) for change in result.changes] == [
        ("same", False),
        ("changed", False),
        ("dropped", False),
        ("reworded", False),
        ("same", False),
        ("same", True),
        ("added", False),
    ]
    (difference,) = result.changes[1].link.differences
    assert (difference.kind, right[difference.right.start : difference.right.end]) == ("number", "5 days")


def test_one_replaced_word_is_a_change_unless_it_is_a_synonym(fast):
    left = "You can pay the fee by card at the desk. Guests may leave their luggage at the front door."
    right = "You can pay the fee by horse at the desk. Guests may leave their baggage at the front door."
    assert [link.kind for link in compare_documents(left, right, fast).links] == ["changed", "reworded"]


def test_a_split_sentence_is_in_two_links(bags):
    parts = "red cars go fast ! blue buses go slow !"
    result = compare_documents("red cars go fast and blue buses go slow !", parts, bags)
    assert [link.right.text for link in result.links] == ["red cars go fast !", "blue buses go slow !"]
    assert not result.unmatched and [change.right.text for change in result.changes] == [parts]


def test_precision_is_of_the_first_and_recall_of_the_second(bags):
    result = compare_documents("One is here.", "One is here. Two is here.", bags)
    assert (result.precision, result.recall, result.f1) == pytest.approx((1, 0.5, 2 / 3))


def test_repeated_sentences_stay_in_place(bags):
    result = compare_documents("Yes. Go on. Yes. Stop now. Yes.", "Go on. Yes. Stop now. Yes.", bags)
    assert ([span.start for span in result.unmatched], result.counts["moved"]) == ([0], 0)


def test_markdown_word_and_plain_text_read_alike(bags, tmp_path):
    (tmp_path / "a.md").write_text(
        "# 약관\n\n- **환불**은 [여기](http://x.example)서 합니다.\n\n|가격|\n|-|\n|3만 원|\n", "utf-8"
    )
    (tmp_path / "a.txt").write_text("약관\r\n1. 환불은 여기서 합니다.\r\n가격\r\n3만 원", "cp949")
    word = docx.Document()
    word.add_heading("약관")
    word.add_paragraph("환불은 ").add_run("여기서 합니다.")
    for cell, text in zip(word.add_table(2, 1).columns[0].cells, ["가격", "3만 원"], strict=True):
        cell.text = text
    word.save(tmp_path / "a.docx")
    for name in ("a.md", "a.docx"):
        result = compare_documents(tmp_path / "a.txt", tmp_path / name, bags)
        assert (result.counts["same"], result.f1) == (4, 1)


def test_tracked_changes_count_as_accepted(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        runs = "<r><t>Pay </t></r><del><r><delText>3</delText></r></del><ins><r><t>5</t></r></ins>"
        archive.writestr("word/document.xml", f'<document xmlns="w"><p>{runs}</p></document>')
    assert read_document(tmp_path / "a.docx").strip() == "Pay 5"


def test_the_page_shows_text_as_text(bags):
    page = comparison_page(
        compare_documents("<script> a b c 3.", "<script> a b c 4. <img>", bags), "<b>", "<i>"
    )
    assert not any(tag in page for tag in ("<script", "<img", "<b>", "<i>")) and "<mark>4</mark>" in page


def test_bad_documents_are_named(bags, tmp_path, monkeypatch):
    (tmp_path / "bad.docx").write_bytes(b"not a zip")
    (tmp_path / "empty.txt").write_bytes(b"\n")
    monkeypatch.setattr("samesay.tasks.documents.MAX_SENTENCES", 2)
    for document, message in [
        (" \n---", "left document is empty"),
        (["a"], "string or a path"),
        ("One. Two. Three.", "3 sentences; the limit is 2"),
        (tmp_path / "bad.docx", "bad.docx: it is damaged"),
        (tmp_path / "empty.txt", "empty.txt is empty"),
        (tmp_path / "typo.txt", "typo.txt"),
        (tmp_path / "a.pdf", "save it as .docx"),
    ]:
        with pytest.raises(InputError, match=message):
            compare_documents(document, "Fine.", bags)
