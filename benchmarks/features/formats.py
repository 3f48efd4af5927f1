"""How fast each format of table is read and written, with no model.

python benchmarks/features/formats.py [ROWS]
"""

import sys
import tempfile
import time
from pathlib import Path

from inputs import DATA

from samesay.files.reading import open_table, read_table
from samesay.files.writing import write_table

FORMATS = {"CSV": ".csv", "TSV": ".tsv", "JSON Lines": ".jsonl", "Parquet": ".parquet", "Excel": ".xlsx"}


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def stream(path):
    with open_table(path) as file:
        for chunk in file.chunks():
            chunk.texts(5), chunk.texts(6)


def main(rows):
    pairs = read_table(DATA / "korsts" / "sts-train.tsv")
    table = pairs.take(row % len(pairs) for row in range(rows))
    print("|Format|Rows read a second|Rows written a second|\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, suffix in FORMATS.items():
            path = Path(folder) / f"rows{suffix}"
            written, read = seconds(write_table, path, table), seconds(stream, path)
            print(f"|{name}|{round(rows / read, -3):,.0f}|{round(rows / written, -3):,.0f}|")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
