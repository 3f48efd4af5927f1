import csv
import datetime
import io
import json
import random
import tracemalloc
from decimal import Decimal

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from samesay.cli.output import TableOutput
from samesay.errors import InputError
from samesay.files.reading import open_table, read_table
from samesay.files.table import Table
from samesay.files.writing import SUFFIXES, guard_formula, table_bytes, write_table

FORMULAS = ["=1+1", "+82 10", "-_- 별로", "@user hi", " =A1", "\t=A1", "{=A1}", "<r>&</r>", "http://a.b"]
TEXTS = st.text(st.sampled_from(list("가a '\",;|\t\n\r=-@1🍕")), min_size=1).filter(str.strip)


def guarded(rows, suffix):
    return [list(map(guard_formula, row)) for row in rows] if suffix in (".csv", ".tsv", ".txt") else rows


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".json"])
@given(rows=st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5))
@example(rows=[("a", "b\nc\td")])
def test_any_texts_come_back_as_they_were(read, suffix, rows):
    table = Table.from_columns({"sentence1": [row[0] for row in rows], "sentence2": [row[1] for row in rows]})
    back = read(table_bytes(table, suffix), f"a{suffix}")
    assert (back.columns, back.rows) == (table.columns, guarded(table.rows, suffix))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("names", [["text"], ["text", "note"]])
def test_awkward_texts_come_back_as_they_were(read, suffix, names):
    pieces = [*"가a '\",;|\t\n\r=-@＝1🍕<>&\\\0\x1b\x85\u2028", "_x0041_", "_x000D_", "<r>", "</r>", "\r\n"]
    chance = random.Random(0)
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(1_500)]
    table = Table.from_columns(dict.fromkeys(names, (*FORMULAS, *filter(str.strip, texts))))
    assert read(table_bytes(table, suffix), f"a{suffix}").rows == guarded(table.rows, suffix)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".csv.gz", ".CSV"])
def test_chunks_are_written_as_one_table(tmp_path, suffix):
    table = Table.from_columns({"id": ["007", "008", "009"], "text": ["똠양꿍 주문", "a, b", 'say "x"']})
    write_table(tmp_path / f"a{suffix}", (table.take(part) for part in ([0], [], [1, 2])))
    assert read_table(tmp_path / f"a{suffix}").rows == table.rows


def test_plain_lines_come_back_as_plain_lines(read):
    lines = "@user 환불 되나요\n'-' is a dash\nhe said \"hi\", twice\n"
    assert table_bytes(read(lines, "a.txt"), ".txt").decode() == lines
    several = Table.from_columns({"column1": ["two\nlines"]})
    assert read(table_bytes(several, ".txt"), "a.txt").rows == several.rows
    with pytest.raises(InputError, match=r"Write \.csv"):
        table_bytes([read(lines, "a.txt"), several], ".txt")


def test_csv_opens_right_in_excel_and_runs_no_formula():
    content = table_bytes(Table.from_columns({"=name": [*FORMULAS, "-1.5", -2]}), ".csv")
    assert content.startswith(b"\xef\xbb\xbf")
    cells = [cell for (cell,) in csv.reader(io.StringIO(content.decode("utf-8-sig")))]
    assert cells == ["'=name", *(f"'{text}" for text in FORMULAS[:6]), *FORMULAS[6:], "-1.5", "-2"]


@pytest.mark.parametrize(
    "text", ["-1,234.50", "-5%", "+3", "-1.234,5", "-1 234,50", "-$5.00", "-.5", "-1e-3", "-", "'=1"]
)
def test_numbers_and_guarded_texts_gain_no_apostrophe(text):
    assert guard_formula(text) == text


@pytest.mark.parametrize(
    "text",
    ["-1-1", "+82-10-1234", "+82 10 1234 5678", "-5%+A1", "-1,2+cmd|' /C x'!A0", "-e5", "--A1", "-1\n=1"],
)
def test_what_a_spreadsheet_would_run_is_guarded(text):
    assert guard_formula(text) == f"'{text}"


def test_a_workbook_keeps_types_and_runs_no_formula():
    values = [*FORMULAS, "007", 7, 2.5, True, datetime.datetime(2024, 3, 1, 9, 30), None, "last"]
    content = table_bytes(Table.from_columns({"text": [*values, 2**60]}), ".xlsx")
    _, *cells = openpyxl.load_workbook(io.BytesIO(content)).active["A"]
    assert [cell.value for cell in cells] == [*values, str(2**60)]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_a_text_too_long_for_excel_is_refused_not_cut():
    with pytest.raises(InputError, match=r"row 2, column 'text'.*32,767"):
        table_bytes(Table.from_columns({"text": ["a", "🍕" * 20_000]}), ".xlsx")


def test_parquet_keeps_exact_types(tmp_path):
    frame = pl.DataFrame(
        {
            "text": ["a b", "c d", "e f"],
            "small": pl.Series([1, None, 3], dtype=pl.UInt8),
            "ratio": pl.Series([0.1, None, float("inf")], dtype=pl.Float32),
            "price": [Decimal("1.50")] * 3,
            "when": pl.Series([1, 2, 3], dtype=pl.Datetime("ns", "Asia/Seoul")),
            "day": [datetime.date(2024, 3, 1)] * 3,
            "took": [datetime.timedelta(seconds=5)] * 3,
            "kind": pl.Series(["x", "y", None], dtype=pl.Categorical),
            "tags": [["a"], [], None],
            "meta": [{"a": 1}] * 3,
            "raw": [b"\xff"] * 3,
            "nothing": [None] * 3,
        }
    )
    frame.write_parquet(tmp_path / "in.parquet")
    table = read_table(tmp_path / "in.parquet").take([2, 0]).with_columns({"score": np.float32([0.85, 1])})
    expected = frame[[2, 0]].with_columns(score=pl.Series([0.85, 1]))
    assert_frame_equal(pl.read_parquet(table_bytes(table, ".parquet")), expected)
    assert pl.read_parquet(table_bytes(table.take([]), ".parquet")).columns == expected.columns
    with open_table(tmp_path / "in.parquet") as file:
        assert_frame_equal(pl.read_parquet(table_bytes(file.chunks(2), ".parquet")), frame)
    assert json.loads(table_bytes(table, ".json"), parse_constant=pytest.fail)[1]["price"] == "1.50"
    assert openpyxl.load_workbook(io.BytesIO(table_bytes(table, ".xlsx"))).active["D2"].value == 1.5


def test_parquet_gives_each_column_the_type_of_its_cells():
    day, moment = datetime.date(2024, 3, 1), datetime.datetime(2024, 3, 1, 9)
    columns = {"n": [1, None], "x": [1, 2.5], "ok": [True, False], "day": [day, None], "at": [moment, None]}
    frame = pl.read_parquet(table_bytes(Table.from_columns(columns | {"mixed": [1, "a"]}), ".parquet"))
    assert frame.to_dict(as_series=False) == columns | {"mixed": ["1", "a"]}


def test_parquet_is_written_a_chunk_at_a_time(tmp_path):
    def chunks():
        for n in range(100):
            texts = [f"{n} {row} " + "x" * 2_000 for row in range(100)]
            yield Table.from_columns({"text": texts, "score": [0.5 if n else None] * 100})

    tracemalloc.start()
    write_table(tmp_path / "a.parquet", chunks())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    frame = pl.read_parquet(tmp_path / "a.parquet")
    assert (frame.shape, frame["score"].dtype, frame["score"].null_count()) == ((10_000, 2), pl.Float64, 100)
    assert peak < 5_000_000


def test_the_users_own_columns_are_never_replaced(read):
    table = read("text,Score,samesay_score,text,\na b,1,2,c,d").with_columns({"score": [0.5], "rank": [1]})
    assert table.columns == ["text", "Score", "samesay_score", "text", "", "samesay_score_2", "rank"]
    assert list(table.records()[0].values()) == ["a b", "1", "2", "c", "d", 0.5, 1]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failed_write_leaves_the_old_file(tmp_path, suffix):
    def failing():
        yield Table.from_columns({"text": ["new"]})
        raise KeyboardInterrupt

    (path := tmp_path / f"a{suffix}").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, failing())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_bad_destination_is_refused_early(tmp_path):
    (source := tmp_path / "in.csv").write_text("text")
    (tmp_path / "link.csv").hardlink_to(source)
    causes = {
        "in.csv": "it is the input",
        "link.csv": "it is the input",
        "no/a.csv": "no folder",
        "a.doc": "format",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            TableOutput(tmp_path / name, [source])
