"""Reading ../shared/data, and writing the tables of `samesay.language`."""

import csv
import gzip
import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "meaning"))
from corpora import DATA, klue, korsts, paws, stsb

from samesay.language.tables import table_path

__all__ = ["column", "klue", "korsts", "paws", "read_rows", "stsb", "write"]


def _open(name):
    return (gzip.open if name.endswith(".gz") else open)(DATA / name, "rt", encoding="utf-8", newline="")


def read_rows(name):
    options = {} if name.endswith(".csv") else {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
    with _open(name) as file:
        return list(csv.DictReader(file, **options))


def column(name, key="text"):
    if ".txt" in name:
        with _open(name) as file:
            return file.read().splitlines()
    return [row[key] for row in read_rows(name)]


def write(name, table):
    text = json.dumps(table, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    table_path(name).write_bytes(gzip.compress(text.encode(), mtime=0))
    print(name, {part: len(entries) for part, entries in table.items()})
