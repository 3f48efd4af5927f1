"""`score --pairs` with and without a local Ray, and what 100 million rows would cost.

python benchmarks/distributed.py [--pairs 100000] [--model fast] [--price 0.05]
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from samesay.files.reading import read_table
from samesay.files.table import Table
from samesay.files.writing import write_table
from samesay.parallel import thread_count

REVIEWS = Path(__file__).parents[2] / "shared" / "data" / "nsmc" / "reviews.tsv.gz"
ROWS = 100_000_000
FEW = 100


def write_pairs(path, texts, count):
    """No text occurs twice, so none is spared its encoding."""
    columns = {
        "id": map(str, range(count)),
        "sentence1": texts[:count],
        "sentence2": texts[count : 2 * count],
    }
    write_table(path, Table.from_columns(columns))


def seconds(source, out, model, *options):
    command = [sys.executable, "-m", "samesay", "score", "--pairs", source, "--out", out, "--model", model]
    start = time.perf_counter()
    done = subprocess.run([*command, *options], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--price", type=float, default=0.05, help="assumed US dollars for a vCPU-hour")
    options = parser.parse_args()
    table = read_table(REVIEWS)
    texts = list(dict.fromkeys(table.texts(1)))
    if not FEW < options.pairs <= len(texts) // 2:
        parser.error(f"--pairs must be over {FEW} and at most {len(texts) // 2:,}")

    with tempfile.TemporaryDirectory() as name:
        few, many, ours, rays = (Path(name) / f"{stem}.csv" for stem in ("few", "many", "ours", "rays"))
        write_pairs(few, texts, FEW)
        write_pairs(many, texts, options.pairs)
        # pip compiles what it installs and uv does not, so both get the bytecode of a first, untimed run.
        os.environ |= {"PYTHONPYCACHEPREFIX": name, "PYTHONDONTWRITEBYTECODE": ""}
        seconds(few, rays, options.model, "--ray")
        seconds(few, ours, options.model)
        starts = [seconds(few, ours, options.model), seconds(few, rays, options.model, "--ray")]
        wholes = [seconds(many, ours, options.model), seconds(many, rays, options.model, "--ray")]
        if not filecmp.cmp(ours, rays, shallow=False):
            sys.exit("The two results differ.")

    cores = thread_count()
    print(f"{options.pairs:,} pairs, `{options.model}`, {cores} cores. The two results are the same bytes.\n")
    print(f"|Command|Seconds|Pairs/s|Share of our own rate|Seconds for {FEW} pairs|\n|---|---|---|---|---|")
    for label, whole, start in zip(("`score --pairs`", "with `--ray`"), wholes, starts, strict=True):
        print(f"|{label}|{whole:.1f}|{options.pairs / whole:,.0f}|{wholes[0] / whole:.0%}|{start:.1f}|")

    rate = options.pairs / wholes[1] / cores
    hours = ROWS / rate / 3600
    print(f"\n|{ROWS:,} pairs with `--ray`||\n|---|---|")
    print(f"|Pairs/s on each core, start-up included|{rate:,.0f}|")
    print(f"|Core-hours: {ROWS:,} ÷ {rate:,.0f} ÷ 3,600|{hours:,.1f}|")
    print(f"|Hours on 64 cores, if the rate holds|{hours / 64:,.1f}|")
    print(f"|Cost, at an assumed ${options.price:g} for each vCPU-hour|${hours * options.price:,.2f}|")


if __name__ == "__main__":
    main()
