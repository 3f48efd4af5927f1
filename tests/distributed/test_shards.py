"""Shards in and out, which need no Ray."""

import csv
import gzip
from pathlib import Path

import polars as pl
import pytest

from samesay.errors import InputError
from samesay.files import parts
from samesay.files.table import Table

STRUCTURE = ("--model", "structure")
HEADER = ("id", "text1", "text2")


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def rows(sentences):
    return list(zip((f"{at:03}" for at in range(60)), sentences(60), sentences(60, 1), strict=True))


@pytest.mark.parametrize("source", ["in", "in/part-*", "**/part-*"])
def test_shards_saved_in_any_way_read_as_one_file(source, alone, rows, write_csv, tmp_path):
    write_csv(tmp_path / "whole.csv", [HEADER, *rows])
    write_csv(tmp_path / "in" / "part-1.csv", [HEADER, *rows[:20]], "cp949")
    write_csv(tmp_path / "in" / "part-2.csv", [HEADER, *rows[20:40]], separator=";")
    write_csv(tmp_path / "in" / "part-3.csv", [HEADER])
    pl.DataFrame(rows[40:], HEADER, orient="row").write_parquet(tmp_path / "in" / "part-10.parquet")
    for name in ("_SUCCESS", ".part-1.csv.crc", "part-4.csv"):
        (tmp_path / "in" / name).write_text("" if name == "part-4.csv" else "not a shard")
    alone("score", "--pairs", "whole.csv", "--out", "expected.parquet", *STRUCTURE)
    assert alone("score", "--pairs", source, "--out", "found.parquet", *STRUCTURE).status == 0
    assert pl.read_parquet("found.parquet").equals(pl.read_parquet("expected.parquet"))


def test_parquet_shards_may_differ_in_their_types(alone, tmp_path):
    (tmp_path / "in").mkdir()
    for name, note in (("a", None), ("b", 7)):
        frame = pl.DataFrame({"text1": ["a cat"], "text2": ["a dog"], "note": [note]})
        frame.write_parquet(tmp_path / "in" / f"{name}.parquet")
    assert alone("score", "--pairs", "in", "--out", "out.parquet", *STRUCTURE).status == 0
    assert pl.read_parquet("out.parquet")["note"].to_list() == [None, 7]


@pytest.mark.parametrize("command", ["score --pairs", "index --out saved --text 2", "dedupe --text 2"])
@pytest.mark.parametrize(
    ("second", "message"),
    [
        (
            [("id", "text1", "other"), ("1", "a cat", "a dog")],
            "in/b.csv has 'id', 'text1', 'other' and in/a.csv",
        ),
        (
            [HEADER, ("1", "a cat", "a dog"), ("2", "long " * 20_000, "a dog")],
            "in/b.csv, row 3, column 'text1'",
        ),
    ],
)
def test_errors_name_the_shard(command, second, message, alone, rows, write_csv, tmp_path):
    write_csv(tmp_path / "in" / "a.csv", [HEADER, *rows])
    write_csv(tmp_path / "in" / "b.csv", second)
    done = alone(*command.split(), "in")
    assert (done.status, done.out) == (1, "")
    assert message in done.err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score --pairs in/*.tsv", "No file matches in/*.tsv"),
        ("score --pairs empty", "empty holds no files"),
        ("score --pairs .", "holds a folder, empty"),
        ("score --pairs in --out in/a.csv", "it is the input"),
        ("dedupe in --out in/a.csv", "it is the input"),
        ("score --pairs in --out in", "it is not empty"),
        ("score --pairs in --out no/where", "there is no folder no"),
    ],
)
def test_refusals(command, message, alone, rows, write_csv, tmp_path):
    before = write_csv(tmp_path / "in" / "a.csv", [HEADER, *rows]).read_bytes()
    (tmp_path / "empty").mkdir()
    done = alone(*command.split())
    assert done.status == 1
    assert message in done.err
    assert (tmp_path / "in" / "a.csv").read_bytes() == before


def test_the_report_names_the_shards(alone, write_csv, tmp_path):
    write_csv(tmp_path / "in" / "a.csv", [["text"], ["Where is my parcel?"], ["The gate is open"]])
    write_csv(tmp_path / "in" / "b.csv", [["text"], ["The gate is open"]])
    alone("dedupe", "in", "--out", "out.csv", "--model", "instant")
    found = pl.read_csv("out.report.csv").select("shard", "row", "kept_shard", "kept_row").rows()
    assert found == [("in/a.csv", 2, None, None), ("in/a.csv", 3, None, None), ("in/b.csv", 2, "in/a.csv", 3)]


def test_parts_keep_the_format_and_the_order(alone, rows, write_csv, tmp_path):
    for name, some in (("a", rows[:25]), ("b", rows[25:])):
        plain = write_csv(tmp_path / name, [HEADER, *some], separator="\t")
        (tmp_path / f"{name}.tsv.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (tmp_path / "out").mkdir()
    assert alone("score", "--pairs", "*.gz", "--out", "out", *STRUCTURE).status == 0
    written = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in written] == ["part-000000.tsv.gz", "part-000001.tsv.gz"]
    found = pl.concat(pl.read_csv(path, separator="\t", infer_schema=False) for path in written)
    assert found.drop("score").rows() == rows


def numbers(start, stop):
    return Table.from_columns({"n": range(start, stop)})


def test_a_large_shard_makes_several_parts(monkeypatch, tmp_path):
    monkeypatch.setattr(parts, "PART_ROWS", 4)
    parts.write_parts(tmp_path / "out", (numbers(at, at + 2) for at in (0, 2, 4)), ".csv")
    found = [read_csv(path)[1:] for path in sorted((tmp_path / "out").iterdir())]
    assert found == [[["0"], ["1"], ["2"], ["3"]], [["4"], ["5"]]]


def test_a_failure_leaves_no_folder(tmp_path):
    def chunks():
        yield numbers(0, 2)
        assert not (tmp_path / "out").exists()
        raise InputError("late")

    with pytest.raises(InputError, match="late"):
        parts.write_parts(tmp_path / "out", chunks(), ".csv")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_filled_meanwhile_and_the_result_both_survive(tmp_path):
    def chunks():
        (tmp_path / "out").mkdir()
        (tmp_path / "out" / "theirs").write_text("kept")
        yield numbers(0, 1)

    with pytest.raises(InputError, match="The result is in") as refusal:
        parts.write_parts(tmp_path / "out", chunks(), ".csv")
    assert (tmp_path / "out" / "theirs").read_text() == "kept"
    assert read_csv(Path(str(refusal.value).rpartition(" in ")[2][:-1]) / "part-000000.csv") == [["n"], ["0"]]
