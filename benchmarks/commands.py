"""What the commands and their files add to the time that scoring takes.

python benchmarks/commands.py [--pairs 5749] [--rows 100000]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import samesay
from samesay.files.reading import open_table, read_table
from samesay.files.writing import write_table

KORSTS = Path(__file__).parents[2] / "shared" / "data" / "korsts" / "sts-train.tsv"


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def command(*arguments):
    subprocess.run([sys.executable, "-m", "samesay", *map(str, arguments)], check=True, capture_output=True)


def stream(path):
    with open_table(path) as file:
        for chunk in file.chunks():
            chunk.texts(5), chunk.texts(6)


def time_commands(table, folder):
    write_table(source := folder / "pairs.tsv", table)
    model = samesay.load("fast")
    model.score("warm", "up")
    print(f"--help: {min(seconds(command, '--help') for _ in range(3)):.2f} s")
    start_up = min(seconds(command, "score", "a cat", "a dog") for _ in range(3))
    print(f"score TEXT TEXT: {start_up:.2f} s")
    in_process = seconds(model.score, table.texts(5), table.texts(6))
    print(f"model.score: {len(table) / in_process:,.0f} pairs/s")
    for arguments in (("score", "--pairs", source, "--out", folder / "out.csv"), ("evaluate", source)):
        took = seconds(command, *arguments)
        print(
            f"{arguments[0]}: {len(table) / took:,.0f} pairs/s, {in_process / took:.0%} of in-process; "
            f"{in_process / (took - start_up):.0%} after start-up"
        )


def time_files(table, folder):
    for suffix in (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"):
        path = folder / f"rows{suffix}"
        written, read = seconds(write_table, path, table), seconds(stream, path)
        print(f"{suffix}: reads {len(table) / read:,.0f} rows/s, writes {len(table) / written:,.0f} rows/s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=5_749)
    parser.add_argument("--rows", type=int, default=100_000)
    options = parser.parse_args()
    table = read_table(KORSTS)
    with tempfile.TemporaryDirectory() as folder:
        if options.pairs:
            time_commands(table.take(range(options.pairs)), Path(folder))
        if options.rows:
            time_files(table.take(row % len(table) for row in range(options.rows)), Path(folder))


if __name__ == "__main__":
    main()
