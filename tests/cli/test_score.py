import csv
import json
from pathlib import Path

import pytest

from samesay.files.reading import read_table
from samesay.files.tablefile import CHUNK_ROWS

PAIRS = "id,문장1,문장2,score\n007,똠양꿍 주문,똠양꿍 취소,4.0\n008,=1+1 입니다,=1+1 입니다,5\n"


def test_two_texts(samesay_command, toy):
    assert samesay_command("score", "a cat", "a dog").out == "0.5000\n"
    assert json.loads(samesay_command("score", "a cat", "a dog", "--json").out)["score"] == toy.score(
        "a cat", "a dog"
    )


@pytest.mark.parametrize("text", ["-5도 입니다", "-", "-h", "--- 제목", "-x=1", "pairs.csv", "~/*", ""])
def test_any_argument_is_a_text(samesay_command, toy, text):
    Path("pairs.csv").write_text(PAIRS, encoding="utf-8")
    assert json.loads(samesay_command("score", text, "b", "--json").out)["left"] == text


def test_a_text_spelled_like_an_option_follows_two_dashes(samesay_command, toy):
    assert samesay_command("score", "--", "--json", "--json").out == "1.0000\n"


@pytest.mark.parametrize(
    "arguments", [[], ["a"], ["a", "b", "c"], ["a", "--pairs", "x"], ["a", "b", "--out", "x.csv"]]
)
def test_wrong_arguments_are_refused(samesay_command, toy, arguments):
    assert (samesay_command("score", *arguments).status, toy.loads) == (2, [])


def test_a_file_keeps_its_columns_and_order(samesay_command, toy):
    Path("in.csv").write_bytes(PAIRS.encode("cp949"))
    done = samesay_command("score", "--pairs", "in.csv", "--out", "out.csv")
    assert (done.status, done.out) == (0, "")
    header, *rows = csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header == ["id", "문장1", "문장2", "score", "samesay_score"]
    assert [row[:4] for row in rows] == [
        ["007", "똠양꿍 주문", "똠양꿍 취소", "4.0"],
        ["008", "'=1+1 입니다", "'=1+1 입니다", "5"],
    ]
    assert [float(row[4]) for row in rows] == pytest.approx([0.5, 1])


def test_standard_input_to_standard_output(samesay_command, toy):
    done = samesay_command("score", "--pairs", "-", stdin="가 나\t가 나\n".encode("utf-16"))
    assert done.out == "column1\tcolumn2\tscore\n가 나\t가 나\t1.0\n"


def test_empty_cells_are_no_match(samesay_command, toy):
    done = samesay_command(
        "score", "--pairs", "-", "--json", stdin=b"id,text1,text2\n1,a b,a b\n2,,a b\n3,,\n"
    )
    assert [row["score"] for row in json.loads(done.out)] == [1, 0, None]
    assert "2 of the rows, first in row 3" in done.err


def test_a_large_file_streams_in_chunks(samesay_command, toy, monkeypatch):
    count, sizes, score = CHUNK_ROWS + 5, [], toy.score
    monkeypatch.setattr(toy, "score", lambda left, *rest: sizes.append(len(left)) or score(left, *rest))
    Path("in.tsv").write_text("".join(f"{n}\ta b\t{'a b' if n % 7 else 'c'}\n" for n in range(count)))
    samesay_command("score", "--pairs", "in.tsv", "--out", "out.parquet")
    assert sizes == [CHUNK_ROWS, 5]
    assert [(row[0], row[3]) for row in read_table("out.parquet").rows] == [
        (str(n), n % 7 > 0) for n in range(count)
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--pairs", "pairs_typo.tsv"], "Cannot read pairs_typo.tsv: No such file"),
        (["--pairs", "."], "bad.csv, row 4"),
        (["--pairs", "in.csv", "--out", "./in.csv"], "it is the input"),
        (["--pairs", "in.csv", "--left", "x"], "in.csv has no column 'x'"),
        (["--pairs", "bad.csv", "--out", "in.csv"], "bad.csv, row 4, column '문장2': the text is missing"),
    ],
)
def test_bad_input_fails_before_the_model_loads_and_changes_nothing(samesay_command, toy, arguments, message):
    Path("in.csv").write_text(PAIRS, encoding="utf-8")
    Path("bad.csv").write_text(PAIRS + "009,cut off", encoding="utf-8")
    done = samesay_command("score", *arguments)
    assert (done.status, done.out, toy.loads) == (1, "", [])
    assert message in done.err
    assert Path("in.csv").read_text(encoding="utf-8") == PAIRS


def test_a_terminal_gets_a_progress_bar_and_no_escape_code_from_the_file(samesay_command, toy, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: True)
    done = samesay_command("score", "--pairs", "-", stdin=b"a \x1b[2J cat\ta dog\n")
    assert "Scoring pairs" in done.err
    assert "a \ufffd[2J cat" in done.out
