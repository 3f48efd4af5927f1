"""`score --pairs` with and without a local Ray, and what 100 million rows would cost.

python benchmarks/distributed.py [--pairs 100000] [--model fast] [--price 0.05]
python benchmarks/distributed.py --ceiling 2000000
python benchmarks/distributed.py --dedupe 20000
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import samesay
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


def command(source, out, model, *options):
    return [
        sys.executable,
        "-m",
        "samesay",
        "score",
        "--pairs",
        source,
        "--out",
        out,
        "--model",
        model,
        *options,
    ]


def seconds(*arguments):
    start = time.perf_counter()
    done = subprocess.run(command(*arguments), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def compare(folder, texts, options):
    few, many, ours, rays = (folder / f"{stem}.csv" for stem in ("few", "many", "ours", "rays"))
    write_pairs(many, texts, options.pairs)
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


def find_ceiling(folder, texts, rows):
    """With so few different texts that scoring is nearly free, the command's own process is what is left."""
    block = Table.from_columns(
        {"id": map(str, range(FEW)), "sentence1": texts[:FEW], "sentence2": texts[:FEW]}
    )
    write_table(source := folder / "rows.csv", [block] * (rows // FEW))
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command(source, folder / "parts", "structure", "--ray"))
    while process.poll() is None:
        with suppress(psutil.Error):
            memory, busy = process.memory_info(), sum(process.cpu_times()[:2])
            peak = max(peak, memory.rss - memory.shared)
        time.sleep(0.1)
    if process.returncode:
        sys.exit(process.returncode)
    print("|Rows|Seconds|The command's CPU seconds|Rows for each of those|Its own peak memory|")
    print("|---|---|---|---|---|")
    print(f"|{rows:,}|{time.perf_counter() - start:.0f}|{busy:.1f}|{rows / busy:,.0f}|{peak / 1e6:.0f} MB|")


class TimedWorkers:
    """Does in this process what Ray's workers would do, and counts the CPU time."""

    def __init__(self, model):
        self.model, self.seconds = model, {}

    def timed(self, stage, work):
        start = time.process_time()
        result = work()
        self.seconds[stage] = time.process_time() - start
        return result

    def map(self, work, items):
        return self.timed("The guard's reading, on workers", lambda: list(map(work, items)))

    def prepare(self, texts, progress):
        return self.timed("Encoding, on workers", lambda: self.model.prepare(texts))


def split_dedupe(texts, name):
    model = samesay.load(name)
    samesay.dedupe(texts[:2500], model)
    workers, start = TimedWorkers(model), time.process_time()
    samesay.dedupe(texts, model, workers=workers)
    whole = time.process_time() - start
    stages = workers.seconds | {"The rest, in the command's process": whole - sum(workers.seconds.values())}
    print(f"|`dedupe` of {len(texts):,} texts|CPU seconds|Share|\n|---|---|---|")
    for stage, took in stages.items():
        print(f"|{stage}|{took:.1f}|{took / whole:.0%}|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--price", type=float, default=0.05, help="assumed US dollars for a vCPU-hour")
    parser.add_argument("--ceiling", type=int, metavar="ROWS", help="time reading and writing alone")
    parser.add_argument("--dedupe", type=int, metavar="TEXTS", help="find how much of dedupe is spread")
    options = parser.parse_args()
    texts = list(dict.fromkeys(read_table(REVIEWS).texts(1)))
    if options.dedupe:
        split_dedupe(texts[: options.dedupe], options.model)
        return
    if not FEW < options.pairs <= len(texts) // 2:
        parser.error(f"--pairs must be over {FEW} and at most {len(texts) // 2:,}")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # pip compiles what it installs and uv does not, so both get the bytecode of a first, untimed run.
        os.environ["PYTHONDONTWRITEBYTECODE"] = ""
        os.environ.setdefault("PYTHONPYCACHEPREFIX", name)
        write_pairs(few := folder / "few.csv", texts, FEW)
        seconds(few, folder / "ours.csv", "structure" if options.ceiling else options.model, "--ray")
        if options.ceiling:
            find_ceiling(folder, texts, options.ceiling)
        else:
            compare(folder, texts, options)


if __name__ == "__main__":
    main()
