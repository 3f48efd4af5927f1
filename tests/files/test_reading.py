import csv
import datetime
import gzip
import io
import json
from decimal import Decimal

import openpyxl
import polars as pl
import pytest

from samesay.errors import InputError
from samesay.files import sources
from samesay.files.reading import open_table, read_table

HEADER = ["문장1", "문장2", "점수"]
ROWS = [
    ["똠양꿍 주문", "똠양꿍 하나, 주문할게요", "4.5"],
    ['그가 "안녕" 했다', "두 줄로\n쓴 문장; 입니다", "1"],
    ["창문을 닫아 주세요", "nan", "0.2"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "A.TSV"])
def test_encodings_and_separators_give_the_same_rows(read, encoding, separator, name):
    table = read(saved([HEADER, *ROWS], delimiter=separator).encode(encoding), name)
    assert (table.columns, table.rows, table.numbers) == (HEADER, ROWS, [2, 3, 5])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949", "utf-16"])
def test_a_tiny_korean_file_is_never_garbled(read, encoding):
    assert read("똠양꿍 주문".encode(encoding), "a.txt").rows == [["똠양꿍 주문"]]


def test_western_excel_text_is_not_taken_for_korean(read):
    assert read("text\nI don’t know\n".encode("cp1252")).rows == [["I don’t know"]]


def test_the_encoding_is_judged_by_korean_that_comes_late(read):
    content = "text\n" + "plain ascii line\n" * 40_000 + "똠양꿍 주문\n"
    assert read(content.encode("cp949")).rows[-1] == ["똠양꿍 주문"]


def test_a_long_utf16_file_reads_whole(read):
    table = read(("text\tlabel\n" + "갊 주문 🍕\t가\n" * 30_000).encode("utf-16"), "a.txt")
    assert table.rows == [["갊 주문 🍕", "가"]] * 30_000


def test_a_bad_byte_is_reported_with_its_row(read):
    content = ("text\n" + "환불 되나요\n" * 30_000).encode() + b"\xff\n"
    with pytest.raises(InputError, match=r"table.csv, row 30002: not valid utf-8"):
        read(content)


@pytest.mark.parametrize("header", [[HEADER], [["기존", "신규", "평가"]], [["foo", "bar", "baz"]]])
@pytest.mark.parametrize(
    "above", [[], [["2024년 문장 목록"], []], [["보고서", "", ""], ["작성일", "2024-01-01", ""], []]]
)
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_titles_and_empty_rows_are_not_data(read, header, above, ending):
    rows = [*above, *header, ROWS[0], [], ["", " ", ""], ROWS[2], ["", "", ""]]
    table = read(saved(rows, lineterminator=ending))
    assert table.columns == header[0]
    assert table.rows == [ROWS[0], ROWS[2]]


@pytest.mark.parametrize(
    ("content", "name", "columns", "rows"),
    [
        ("Hello, world\nHi, there\n", "a.txt", None, [["Hello, world"], ["Hi, there"]]),
        ("3,000원 보냈어요\n5,000원 받았어요\n", "a.txt", None, [["3,000원 보냈어요"], ["5,000원 받았어요"]]),
        (
            "좋아요,추천해요\n별로\n그냥 그래요\n",
            "a.txt",
            None,
            [["좋아요,추천해요"], ["별로"], ["그냥 그래요"]],
        ),
        ('"Hi," she said\n"Bye"\n', "a.txt", None, [['"Hi," she said'], ['"Bye"']]),
        ('"Go on\nplain\nnow stop"\n', "a.txt", None, [['"Go on'], ["plain"], ['now stop"']]),
        (
            "환불\n배송이 언제 오나요\n카드를 잃어 버렸어요\n",
            "a.txt",
            None,
            [["환불"], ["배송이 언제 오나요"], ["카드를 잃어 버렸어요"]],
        ),
        ("[x] done\n{a} b\n", "a.txt", None, [["[x] done"], ["{a} b"]]),
        ("text\nWell, no\nYes, sure\n", "a.csv", ["text"], [["Well, no"], ["Yes, sure"]]),
        ('문의 내용\n"네, 맞아요"\n"두\n줄"\n', "a.csv", ["문의 내용"], [["네, 맞아요"], ["두\n줄"]]),
        ("# Exported: today\ntext\nhi\n", "a.csv", ["text"], [["hi"]]),
        ("```csv\ntext,id\nhi,1\n```\n", "a.csv", ["text", "id"], [["hi", "1"]]),
        ("sep=;\na b;c d\n", "a.csv", None, [["a b", "c d"]]),
        (
            "a cat;a dog;2,5\nthe sun;the moon;1,0\n",
            "a.csv",
            None,
            [["a cat", "a dog", "2,5"], ["the sun", "the moon", "1,0"]],
        ),
        ('left, right\none two, "three, four"\n', "a.csv", ["left", "right"], [["one two", "three, four"]]),
        ("a,b\ncat,dog\n", "a.csv", ["a", "b"], [["cat", "dog"]]),
        (",text\n0,a cat\n1,a dog\n", "a.csv", ["", "text"], [["0", "a cat"], ["1", "a dog"]]),
        (
            "where is it,question\nwho is he,question\n",
            "a.csv",
            None,
            [["where is it", "question"], ["who is he", "question"]],
        ),
        (
            "the first,\nit is here,it is there\nto me,to you\n",
            "a.csv",
            None,
            [["the first", ""], ["it is here", "it is there"], ["to me", "to you"]],
        ),
        (
            "I love cats,I like cats\nThe sun is hot,It is warm\n",
            "stdin",
            None,
            [["I love cats", "I like cats"], ["The sun is hot", "It is warm"]],
        ),
        (
            'a\tb\n"open\tx\ny\tclose"\n"Whole"\tz\n',
            "a.tsv",
            ["a", "b"],
            [['"open', "x"], ["y", 'close"'], ['"Whole"', "z"]],
        ),
        (
            'Title\n\ntext\tid\n"open\t1\nclose"\t2\n',
            "a.tsv",
            ["text", "id"],
            [['"open', "1"], ['close"', "2"]],
        ),
        (
            'text\tid\n"Whole"\t1\nplain\t2\nmore\t3\n',
            "a.tsv",
            ["text", "id"],
            [['"Whole"', "1"], ["plain", "2"], ["more", "3"]],
        ),
        ("text,label,,\nhi there,x,,\n", "a.csv", ["text", "label"], [["hi there", "x"]]),
        ("text,label\nhi there\n", "a.csv", ["text", "label"], [["hi there", None]]),
    ],
)
def test_files_as_people_type_them(read, content, name, columns, rows):
    table = read(content, name)
    assert table.rows == rows
    assert table.columns == (columns or [f"column{at + 1}" for at in range(len(rows[0]))])


def test_options_override_what_the_file_shows(read):
    assert read("text\nhello\n", header=False).rows == [["text"], ["hello"]]
    assert read("민원\nhello\n", header=True).rows == [["hello"]]
    assert read("제보\n안녕\n", names=["제보"]).columns == ["제보"]
    assert read("x y,z\n", separator="none").rows == [["x y,z"]]
    assert read("x y:z w\n", separator=":").rows == [["x y", "z w"]]
    assert read("今日は".encode("shift_jis"), encoding="shift_jis").rows == [["今日は"]]


def test_what_was_assumed_is_remarked_on():
    with open_table(io.BytesIO(saved([["월간 보고"], ["foo", "bar", "baz"], *ROWS]).encode("cp949"))) as file:
        assert [word in " ".join(file.remarks) for word in ("CP949", "title", "--no-header")] == [True] * 3


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        ("", "a.csv", {}, "a.csv is empty"),
        (" \n\n", "a.csv", {}, "a.csv is empty"),
        ("sentence1,sentence2\n", "a.csv", {}, "no rows of data"),
        ("sentence1,sentence2\na,b\nc,d, e\n", "a.csv", {}, "a.csv, row 3: it has cells outside"),
        ('sentence1,sentence2\na,b\nc,"cut off', "a.csv", {}, "a.csv, row 3: a quoted cell"),
        ('{"text": "a"}\n{"text": \n', "a.jsonl", {}, "a.jsonl, row 2: not valid JSON"),
        ('{"text": "a"}\n"b"\n', "a.jsonl", {}, "row 2: objects are mixed"),
        pytest.param("[" * 50_000, "a.json", {}, "nested deeper", id="very-deep"),
        pytest.param('{"a":' * 150 + "1" + "}" * 150, "a.json", {}, "nested deeper", id="deep"),
        pytest.param("a," * 20_000, "a.csv", {}, "the limit is 16,384", id="wide"),
        ("text\nhello", "a.xlsx", {}, "not a table"),
        ("<html><table>", "a.xls", {}, "save it as .xlsx"),
        ("text\na", "a.csv", {"encoding": "klingon"}, "no encoding called"),
        ("text\na", "a.csv", {"separator": "::"}, "one character"),
    ],
)
def test_bad_files_are_refused_with_the_cause(read, content, name, options, message):
    with pytest.raises(InputError, match=message):
        read(content, name, **options)


def test_an_endless_line_is_refused(read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE_CHARACTERS", 1_000)
    with pytest.raises(InputError, match="row 2: longer than the limit"):
        read(gzip.compress(b"text\n" + b"a" * 5_000_000), "a.csv.gz")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "standard input"])
def test_json_in_its_usual_shapes(read, name):
    records = [{"text": "환불", "n": 1}, {"n": 2.5, "text": "배송", "tags": ["a"]}]
    lines = "\n\n".join(map(json.dumps, records))
    for content in (
        lines,
        json.dumps(records),
        json.dumps(records, indent=2),
        json.dumps({"data": records}, indent=1),
    ):
        table = read(content, name)
        assert (table.columns, table.rows) == (
            ["text", "n", "tags"],
            [["환불", 1, None], ["배송", 2.5, ["a"]]],
        )
    assert read('["text", "b"]', name).rows == [["text"], ["b"]]
    assert read('["a", "b"]\n["c", "d"]', name).rows == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    "missing", ['{"text": NaN, "id": 2}', '{"text": null, "id": 2}', '{"id": 2}', '{"text": null}']
)
def test_a_missing_cell_never_becomes_nan(read, missing):
    table = read(f'{{"text": "택배 조회"}}\n{missing}\n{{"text": "nan"}}\n', "a.jsonl")
    assert table.take([0, -1]).texts(0) == ["택배 조회", "nan"]
    with pytest.raises(InputError, match=r"a.jsonl, row 2, column 'text': the text is missing"):
        table.texts(0)


def test_texts_past_the_limits_name_their_row(read):
    with pytest.raises(InputError, match="row 3, column 'text': the text has 200,000 characters"):
        read("text\nfine\n" + "a" * 200_000).texts(0)
    with pytest.raises(InputError, match="row 1, column 'text': the text is not a string"):
        read('{"text": ["a"]}', "a.jsonl").texts(0)


def test_a_workbook_keeps_its_types_and_row_numbers(read, xlsx):
    day = datetime.date(2024, 3, 1)
    rows = [
        [],
        [None, "문의 목록"],
        [],
        [None, "번호", "질문", "날짜"],
        [None, 1, "환불", day],
        [],
        [None, 2.5, 114, "#N/A"],
    ]
    table = read(xlsx(empty=[], data=rows), "a.xlsx")
    assert (table.columns, table.numbers) == (["번호", "질문", "날짜"], [5, 7])
    assert table.rows == [[1, "환불", day], [2.5, 114, "#N/A"]]
    assert table.texts(1) == ["환불", "114"]


def test_a_cover_sheet_is_not_mistaken_for_the_data(read, xlsx):
    content = xlsx(안내=[["읽어 주세요"]], Data=[HEADER, *ROWS])
    with pytest.raises(InputError, match=r"'안내', 'Data'. Choose one with --sheet"):
        read(content, "a.xlsx")
    assert read(content, "a.xlsx", sheet="data").rows == read(content, "a.xlsx", sheet="2").rows == ROWS
    with pytest.raises(InputError, match="no sheet 'x'"):
        read(content, "a.xlsx", sheet="x")


def test_a_stray_far_cell_is_refused_before_it_takes_all_memory(read, ods):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(content := io.BytesIO())
    far = ods([["text"], 1_000_000, [16_000, "stray"]])
    for name, workbook in (("a.xlsx", content.getvalue()), ("a.ods", far)):
        with pytest.raises(InputError, match="Clear any stray cell"):
            read(workbook, name)


def test_a_caller_can_limit_what_a_file_unpacks_to(read, xlsx):
    rows = [["text"], *[[f"row {n} " * 20] for n in range(1_000)]]
    for name, content in (("a.xlsx", xlsx(a=rows)), ("a.csv.gz", gzip.compress(saved(rows).encode()))):
        assert len(read(content, name, max_bytes=1_000_000)) == 1_000
        with pytest.raises(InputError, match="unpacks to over the limit of 100,000 bytes"):
            read(content, name, max_bytes=100_000)


def test_a_large_file_is_counted_and_then_read(read, monkeypatch):
    monkeypatch.setattr("samesay.files.tablefile._CELLS_HELD_UNCOUNTED", 20_000)
    monkeypatch.setattr("samesay.files.tablefile.MAX_CELLS_IN_MEMORY", 50_000)
    assert read("text\n" + "a b\n" * 50_000).numbers == list(range(2, 50_002))
    with pytest.raises(InputError, match="over 50,000 cells"):
        read("text\n" + "a b\n" * 50_001)


def test_parquet_streams_in_chunks(tmp_path):
    frame = pl.DataFrame({"text": [f"row {n}" for n in range(25)], "price": [Decimal("1.50")] * 25})
    frame.write_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.gz").write_bytes(gzip.compress((tmp_path / "a.parquet").read_bytes()))
    for name in ("a.parquet", "a.gz"):
        with open_table(tmp_path / name) as file:
            chunks = list(file.chunks(10))
        assert [chunk.numbers[-1] for chunk in chunks] == [10, 20, 25]
        assert [tuple(row) for chunk in chunks for row in chunk.rows] == frame.rows()


@pytest.mark.parametrize(
    ("name", "count"), [("sts-train.tsv", 5_749), ("sts-dev.tsv", 1_500), ("sts-test.tsv", 1_379)]
)
def test_lone_quotes_in_korsts_are_text(data, read, name, count):
    path = data / "korsts" / name
    header, *rows = [line.split("\t") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")]
    assert read_table(path).rows == rows
    assert len(rows) == count
    assert read(saved([header, *rows], dialect="excel-tab").encode("utf-16"), "excel.txt").rows == rows


def test_damaged_parquet_neither_aborts_nor_prints_a_backtrace(read, capfd):
    pl.DataFrame({"text": ["a", "b", "c"] * 50}).write_parquet(
        file := io.BytesIO(), compression="uncompressed"
    )
    content = file.getvalue()
    # The byte that gives the width of the dictionary codes follows the run of 150 present values.
    too_wide = content.replace(b"\xac\x02\x01\x02", b"\xac\x02\x01\x7f")
    for damaged in (content[:-20], too_wide):
        with pytest.raises(InputError, match=r"a\.parquet is damaged"):
            read(damaged, "a.parquet")
    assert capfd.readouterr().err == ""


def test_long_rows_come_in_smaller_chunks(monkeypatch):
    monkeypatch.setattr("samesay.files.layout.CHUNK_CHARACTERS", 250)
    with open_table(io.BytesIO((b"long " * 20 + b"\n") * 7)) as file:
        assert [len(chunk) for chunk in file.chunks()] == [3, 3, 1]


def test_utf8_with_a_few_symbols_is_not_taken_for_windows_1252(read):
    rows = [
        ["text", "label"],
        ["Why the 1£ fee?", "fee"],
        ["I was charged €1", "fee"],
        ["A £1 charge", "fee"],
    ]
    assert read(saved(rows).encode()).rows == read(saved(rows).encode("utf-16")).rows


def test_a_control_code_does_not_hide_the_encoding(read):
    text = saved([["문장", "분류"], ["똠양꿍\x1b 주문", "음식"]])
    assert read(text.encode("cp949")).rows == read(text.encode()).rows
