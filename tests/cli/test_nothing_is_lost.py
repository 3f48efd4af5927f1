"""Generated tables through each command and format: every row and every carried cell comes out again."""

import csv
import errno
import html
import io
import json
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from samesay.errors import InputError
from samesay.files.columns import find_text
from samesay.files.reading import read_table

WORDS = (
    "Yes, No, refund 환불 배송 please order; | ;) 3,000원 'late' \"now\" Question text 🍕 a<b & #1".split()
)
CARRIED = ["007", "1.10", "-1,234.50", "-5%", "'@' sign", "'=1", "=1+1", "@you", "a,b", 'say "x"', "a;b|c"]
CARRIED += ["", "nan", "NULL", "true", "2024-03-01", "12345678901234567890", "id", "똠양꿍", "two\nlines"]
INPUTS = [".csv", ".tsv", ".jsonl", ".json", ".xlsx", ".parquet", ".html"]
OUTPUTS = [".csv", ".tsv", ".jsonl", ".json", ".xlsx", ".parquet"]
COMMANDS = {
    "dedupe": "dedupe {} --report",
    "cluster": "cluster {} --out",
    "classify": "classify {} --examples examples.csv --out",
    "score": "score --pairs {} --left text --right reply --out",
    "search": "search index --model toy --queries {} --out",
}


def sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(1, 6)))


def generated(chance):
    columns = chance.sample(["text", "reply", "id", "메모", "extra"], 5)
    repeats = [sentence(chance) for _ in range(3)]

    def cell(column):
        texts = [sentence(chance), chance.choice(repeats)]
        return chance.choice(texts if column in ("text", "reply") else CARRIED)

    return [columns, *([cell(column) for column in columns] for _ in range(chance.randint(1, 12)))]


def save(path, rows, chance):
    header, *body = rows
    records = [dict(zip(header, row, strict=True)) for row in body]
    if path.suffix in (".csv", ".tsv"):
        separator = "\t" if path.suffix == ".tsv" else chance.choice(",;|")
        with path.open("w", encoding=chance.choice(["utf-8-sig", "utf-16"]), newline="") as file:
            quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
            csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cell in (cell for row in book.active.rows for cell in row):
            cell.data_type = "s"
        book.save(path)
    elif path.suffix == ".parquet":
        pl.DataFrame(records).write_parquet(path)
    elif path.suffix == ".html":
        lines = ("".join(f"<td>{html.escape(cell)}".replace("\n", "<br>") for cell in row) for row in rows)
        path.write_text(f"<table><tr>{'<tr>'.join(lines)}</table>", encoding="utf-8")
    else:
        path.write_text(
            json.dumps(records) if path.suffix == ".json" else "\n".join(map(json.dumps, records))
        )


def load(path):
    if path.suffix in (".csv", ".tsv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
    if path.suffix == ".xlsx":
        return [[cell or "" for cell in row] for row in openpyxl.load_workbook(path).active.values]
    if path.suffix == ".parquet":
        records = pl.read_parquet(path).to_dicts()
    else:
        text = path.read_text(encoding="utf-8")
        records = json.loads(text) if path.suffix == ".json" else list(map(json.loads, text.splitlines()))
    return [list(records[0]), *(list(record.values()) for record in records)]


def check_run(run, command, source, result, seed):
    chance = random.Random(f"{command} {source} {result} {seed}")
    rows, source, result = generated(chance), Path(f"in{source}"), Path(f"out{result}")
    save(source, rows, chance)
    done = run(*COMMANDS[command].format(source).split(), result)
    assert done.status == 0, done.err
    if result.suffix in (".csv", ".tsv"):
        rows = [[f"'{cell}" if cell in ("=1+1", "@you") else cell for cell in row] for row in rows]
    assert [row[:5] for row in load(result)] == rows


@pytest.fixture
def run(toy, samesay_command):
    Path("examples.csv").write_text("text,label\nrefund please,money\n배송 order,parcel\n", encoding="utf-8")
    return samesay_command


@pytest.mark.parametrize("source", INPUTS)
def test_every_format_to_every_other(run, source):
    for result in OUTPUTS:
        check_run(run, "score", source, result, 0)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command(run, command):
    if command == "search":
        assert run("index", "examples.csv", "--out", "index").status == 0
    for seed, source in enumerate(INPUTS):
        check_run(run, command, source, OUTPUTS[seed % len(OUTPUTS)], seed)


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
def test_a_list_is_read_whole_or_the_doubt_is_named(read_lines, name):
    refused = 0
    for seed in range(300):
        chance = random.Random(seed)
        mark = chance.choice([", ", ",", "; ", " | ", " ", " "])
        parts = ["Yes", "No", "네", "cancel my order", "환불해 주세요", "where is it?", "not yet"]
        lines = [mark.join(chance.choices(parts, k=2)) for _ in range(chance.randint(2, 6))]
        lines.insert(chance.randint(1, len(lines)), chance.choice(["", "\nFeedback", "\n문의", "ok"]))
        try:
            assert read_lines(name, "\n".join(lines)) == "\n".join(lines).replace("\n\n", "\n").strip().split(
                "\n"
            )
        except InputError as error:
            assert re.search("--separator|--no-header", str(error)), lines
            refused += 1
    assert refused < 150


@pytest.fixture
def read_lines():
    def read_lines(name, content):
        table = read_table(io.BytesIO(content.encode()), name=name)
        return table.texts(find_text(table))

    return read_lines


def in_process(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


WITH_TOY = f"""
import os, resource, runpy, signal, sys, samesay.cli, samesay.models
toy = runpy.run_path({str(Path(__file__).with_name("conftest.py"))!r})["SharedWords"]()
samesay.models.load = lambda *name, **options: toy
"""


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
def test_sigterm_leaves_the_old_result_and_no_part_file(tmp_path):
    (tmp_path / "in.csv").write_text("text1,text2\na b,a c\n")
    (tmp_path / "out.csv").write_text("old")
    code = "toy.score = lambda *_: os.kill(os.getpid(), signal.SIGTERM)\n"
    code += "sys.exit(samesay.cli.main('score --pairs in.csv --out out.csv'.split()))"
    assert in_process(WITH_TOY + code, tmp_path).returncode == 128 + signal.SIGTERM
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="POSIX limits")
@pytest.mark.parametrize("rows", [1, 2_000])
def test_a_workbook_that_finds_no_room_fails_in_one_line(tmp_path, rows):
    (tmp_path / "in.csv").write_text("text1,text2\n" + "a b,a c\n" * rows)
    code = "sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))\n"
    code += "sys.exit(samesay.cli.main('score --pairs in.csv --out out.xlsx'.split()))"
    assert in_process(WITH_TOY + code, tmp_path).stderr == "Error: Cannot write out.xlsx: File too large.\n"
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def refusing(method):
    """As Windows does for a file that Excel has open."""

    def refuse(path, *arguments, **options):
        if "out.xlsx" in (path.name, getattr(arguments and arguments[0], "name", None)):
            raise PermissionError(errno.EACCES, "Permission denied")
        return method(path, *arguments, **options)

    return refuse


def test_a_locked_output_is_refused_before_the_work(run, toy, monkeypatch):
    Path("out.xlsx").write_text("old")
    monkeypatch.setattr(Path, "open", refusing(Path.open))
    assert "has it open, close it" in run("dedupe", "examples.csv", "--out", "out.xlsx").err
    assert toy.loads == []


def test_an_output_that_is_locked_during_the_work_costs_no_result(run, monkeypatch):
    monkeypatch.setattr(Path, "replace", refusing(Path.replace))
    kept = re.search(r"The result is in (.*)\.", run("cluster", "examples.csv", "--out", "out.xlsx").err)[1]
    assert len(load(Path(kept))) == 3
