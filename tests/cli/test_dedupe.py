import json
from pathlib import Path

import openpyxl
import pytest

from samesay import Thresholds

ROWS = [
    ["접수번호", "문의 내용", "메모"],
    ["007", "똠양꿍 주문 취소 부탁 드립니다", "=1+1"],
    ["008", "주차 가 됩니다 오늘 여기", "@홍"],
    ["009", "똠양꿍 주문 취소 부탁 드립니다", "다시"],
    ["010", "주차 가 안 됩니다 오늘 여기", "-"],
]


def sheet(path):
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active.rows]


@pytest.fixture
def run(toy, samesay_command):
    Path("문의.csv").write_bytes("\r\n".join(map(",".join, ROWS)).encode("cp949"))
    return lambda *arguments: samesay_command("dedupe", "문의.csv", *arguments)


def test_a_korean_sheet_loses_its_repeats_and_the_report_has_every_row(run):
    assert run("--out", "clean.xlsx").status == 0
    assert sheet("clean.xlsx") == [ROWS[0], ROWS[1], ROWS[2], ROWS[4]]
    assert openpyxl.load_workbook("clean.xlsx").active["C2"].data_type == "s"
    report = sheet("clean.report.xlsx")
    assert [row[:3] for row in report] == ROWS
    assert [row[3:-1] for row in report[1:]] == [
        [2, "kept", None, None, None, None],
        [3, "kept", None, None, None, None],
        [4, "removed", 2, ROWS[1][1], 1, None],
        [5, "kept", 3, ROWS[2][1], pytest.approx((5 / 6) ** 0.5, abs=1e-4), "negation"],
    ]
    assert [row[-1] for row in report] == ["reason", None, None, None, "Only this row has a negation: 안"]


def test_a_model_without_a_threshold_must_be_given_one(run, toy):
    toy.thresholds = Thresholds()
    refused = run("--out", "clean.csv")
    assert refused.status == 1 and "--threshold" in refused.err and not Path("clean.csv").exists()
    assert run("--threshold", "0.9").status == 0


def test_json_and_no_guard(run):
    result = json.loads(run("--json", "--no-guard").out)
    assert (result["kept"], [row["kept_position"] for row in result["removed"]]) == ([0, 1], [0, 1])


def test_against_another_file(run):
    Path("train.tsv").write_text("sentence\n다른 말 입니다\n주차 가 됩니다 오늘 여기\n", encoding="utf-8")
    result = run("--against", "train.tsv", "--report", "report.json")
    assert [line[:3] for line in result.out.splitlines()[1:]] == ["007", "009", "010"]
    assert json.loads(Path("report.json").read_bytes())[1]["kept_row"] == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ["--out", "문의.csv"],
        ["--report", "./문의.csv"],
        ["--out", "a.csv", "--report", "a.csv"],
        ["--out", "other.csv", "--against", "other.csv"],
        ["--out", "other2.csv", "--against", "other2.report.csv"],
    ],
)
def test_no_input_is_ever_overwritten(run, toy, arguments):
    for name in ("other.csv", "other2.report.csv"):
        Path(name).write_text("text\nsome words\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(*arguments).status != 0
    assert {path: path.read_bytes() for path in Path().iterdir()} == before and not toy.loads
