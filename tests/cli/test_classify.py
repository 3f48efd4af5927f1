import json
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def run(toy, samesay_command):
    book = openpyxl.Workbook()
    for row in (["번호", "내용"], [1, "환불 해 주세요"], [2, "오늘 날씨 좋네요"], [3, "배송 언제 오나요"]):
        book.active.append(row)
    examples = book.create_sheet("예시")
    for row in (["내용", "분류"], ["환불 해 줘요", "환불"], ["배송 언제 와요", "배송 "]):
        examples.append(row)
    book.save("문의.xlsx")
    return lambda *arguments: samesay_command("classify", "문의.xlsx", *arguments)


def test_examples_on_another_sheet_and_none_of_these(run):
    result = run("--examples", "문의.xlsx", "--examples-sheet", "예시", "--threshold", 0.5, "--json")
    rows = json.loads(result.out)
    assert [(row["번호"], row["label"]) for row in rows] == [(1, "환불"), (2, None), (3, "배송")]
    assert rows[0]["nearest_text"] == "환불 해 줘요" and rows[0]["confidence"] > 0.9
    assert "1 of 3 rows" in result.err


def test_an_example_without_a_label_is_named(run):
    Path("examples.csv").write_text("text,label\n환불 해 줘요,환불\n배송 언제 와요,\n", encoding="utf-8")
    assert "examples.csv, row 3, column 'label'" in run("--examples", "examples.csv").err
