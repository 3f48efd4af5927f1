"""Whatever a file holds, reading it gives rows or an InputError that names it, in time to spare."""

import bz2
import gzip
import io
import json
import lzma
import random
import time
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samesay.errors import InputError
from samesay.files.columns import find_labelled, find_rated_pair
from samesay.files.ratings import read_ratings
from samesay.files.table import Table
from samesay.files.writing import table_bytes

TABLE = Table.from_columns(
    {"문장1": ["환불 되나요", 'a, "b"\nc'], "문장2": ["환불", "d e"], "점수": [4.5, 1]}
)
NAMES = ["text", "문장1", "문장2", "점수", "label", "columns", "data", "0", "1", "a.b", ""]
PIECES = [*NAMES, *"\"',;|\t\n\n\r#-= \0\ufeff", "환불 되나요", "4,5", "1e308", "2024-03-01", "sep=", "```"]
TAGS = [
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "<td rowspan=2>",
    "<th colspan=3>",
    "<![",
    "<!--",
    "&#",
    "text",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*NAMES, "a b", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3),
    max_leaves=12,
)


@pytest.fixture(scope="session")
def is_refused(read):
    def is_refused(content, name, **options):
        try:
            table = read(content, name, **options)
        except InputError as error:
            assert name in str(error)
            return True
        assert table.rows and all(len(row) == len(set(table.keys)) for row in table.rows)
        with suppress(InputError):
            table.labels(find_labelled(table)[1])
        with suppress(InputError):
            ratings = read_ratings(table, find_rated_pair(table)[2]).values
            assert ((ratings >= 0) & (ratings <= 1)).all()
        assert len(json.loads(table_bytes(table, ".json"))) == len(table)
        return False

    return is_refused


def damage(content, chance):
    at = chance.randrange(len(content))
    end = at + chance.choice([0, 1, 1, 1, 9, len(content)])
    return (
        content[:at]
        + chance.choice([chance.randbytes(1), b"", b"99999", b"\xff\xff\xff\x7f"])
        + content[end:]
    )


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    pieces=st.lists(st.sampled_from(PIECES), max_size=40),
    name=st.sampled_from(["a.csv", "a.tsv", "a.txt"]),
    encoding=st.sampled_from(["utf-8", "cp949", "utf-16"]),
    header=st.none() | st.booleans(),
)
def test_any_delimited_text(is_refused, pieces, name, encoding, header):
    is_refused("".join(pieces).encode(encoding, "ignore"), name, header=header)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(values=st.lists(VALUES, max_size=2), name=st.sampled_from(["a.json", "a.jsonl", "a.txt"]))
def test_any_json(is_refused, values, name):
    is_refused("\n".join(map(json.dumps, values)), name, names=["a.b"])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(TAGS), max_size=20))
def test_any_html(is_refused, tags):
    is_refused("".join(tags), "a.xls")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "csv.gz", "csv.bz2", "csv.xz", "csv.zip"])
def test_damaged_text_files(is_refused, zipped, suffix):
    kind, _, packing = suffix.partition(".")
    pack = {"": bytes, "bz2": bz2.compress, "xz": lzma.compress, "zip": lambda table: zipped({"a": table})}
    pack["gz"] = lambda table: gzip.compress(table, mtime=0)
    content, chance = pack[packing](table_bytes(TABLE, f".{kind}")), random.Random(0)
    assert sum(is_refused(damage(content, chance), f"a.{suffix}") for _ in range(150))


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls", "parquet"])
def test_damaged_binary_files(is_refused, zipped, ods, xls, suffix):
    made = {"ods": ods([["text", "label"], 3, ["a b", 2, "c"]]), "xls": xls}
    content, chance = made.get(suffix) or table_bytes(TABLE, f".{suffix}"), random.Random(0)

    def damaged():
        if not content.startswith(b"PK") or chance.random() < 0.2:
            return damage(content, chance)
        # A checksum would catch damage to the archive before the sheet's reader saw it.
        archive = zipfile.ZipFile(io.BytesIO(content))
        parts = {name: archive.read(name) for name in archive.namelist()}
        sheet = "content.xml" if suffix == "ods" else "xl/worksheets/sheet1.xml"
        return zipped(parts | {sheet: damage(parts[sheet], chance)})

    assert sum(is_refused(damaged(), f"a.{suffix}") for _ in range(20))


@pytest.mark.parametrize(
    ("start", "repeated", "end", "name"),
    [
        ("text,score\na,", "1", "x", "a.csv"),
        ("text,score\na,'-", "1", "x", "a.csv"),
        ("", '"a', "", "a.tsv"),
        ("a|b\n", " ", "x|y", "a.txt"),
        ("text," * 16_000, "", "\na", "a.csv"),
        ("<table>", "<a ", "", "a.xls"),
        ("<table>", "<!--", "", "a.xls"),
        ("", '{"a":', "", "a.json"),
    ],
    ids=lambda part: part[:12],
)
def test_long_repeats_take_no_quadratic_time(is_refused, start, repeated, end, name):
    before = time.process_time()
    is_refused(start + repeated * 300_000 + end, name)
    assert time.process_time() - before < 20
