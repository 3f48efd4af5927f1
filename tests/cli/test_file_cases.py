"""The files in ../shared/cases/files, each of which once lost a row or changed a cell."""

import json
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def run(toy, samesay_command, data):
    return lambda command, name, *rest: samesay_command(
        *command.split(), data.parent / "cases/files" / name, *rest
    )


def records(path):
    return [list(record.values()) for record in json.loads(Path(path).read_bytes())]


@pytest.mark.parametrize("name", ["commas.csv", "pipes.txt", "wink.txt", "title.txt", "apos.csv"])
def test_lines_stay_whole(run, data, name):
    assert run("dedupe", name, "--report", "report.json").status == 0
    lines = (data.parent / "cases/files" / name).read_text(encoding="utf-8").splitlines()
    assert [row[0] for row in records("report.json")] == [line for line in lines if line not in ("", "text")]


@pytest.mark.parametrize(("name", "rows"), [("tworow.csv", 3), ("survey.csv", 4)])
def test_headers_of_one_and_two_rows(run, name, rows):
    assert len(json.loads(run("cluster", name, "--text", 2, "--json").out)) == rows


def test_signed_numbers(run):
    assert "\t-1,234.50\t-5%\t'+82" in run("score --pairs", "signs.csv").out


def test_workbooks(run):
    run("dedupe", "zeros.xlsx", "--out", "out.xlsx")
    row = openpyxl.load_workbook("out.xlsx").active[2]
    assert [cell.value for cell in row[:3]] == ["01234", "010-1234-5678", "2024030112345680"]
    assert row[3].hyperlink.target == "https://example.com/t/1"
    assert "'=A2*2" in run("dedupe", "nocache.xlsx").out


def test_peoples_ratings_are_used(run, samesay_command):
    run("score --pairs", "human.csv", "--out", "scored.csv")
    assert "against 'human'" in samesay_command("evaluate", "scored.csv").err


def test_states_are_not_texts(run):
    assert "no column holds sentences" in run("dedupe", "sales.csv").err
