"""Time every feature through Python, the command and HTTP, and print the table.

Each result is appended to FOLDER/results.jsonl as it comes, and a later run measures only what is missing
there. After a change to the code, pass --again or name a new folder.
"""

import argparse
import json
import shutil
import subprocess
import sys
from itertools import pairwise, product
from pathlib import Path

from features import FEATURES

HERE = Path(__file__).parent
INTERFACES = {"python": "Python", "command": "Command", "http": "HTTP"}
SIZES = [1, 1_000, 10_000, 100_000]
USUAL = {"fast": list(FEATURES), "structure": ["score"]}
MOST_GROWTH = 12


def plan(options):
    """Small sizes first, and searches last, when the index that they read has been built."""
    cells = [
        (model, name, interface, size)
        for model in options.models
        for name in options.features or USUAL.get(model, FEATURES)
        for interface, size in product(options.interfaces, options.sizes)
        if hasattr(FEATURES[name], interface) and size <= FEATURES[name].largest.get(interface, size)
    ]
    return sorted(cells, key=lambda cell: (cell[1] == "search", cell[3]))


def read_results(path):
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {tuple(result["cell"]): result for result in map(json.loads, lines)}


def measure(cell, options):
    """Append one result, or say why there is none."""
    model, name, _, size = cell
    index = options.folder / f"index-{Path(model).name}-{options.stored}"
    if name == "search" and not index.exists():
        measure((model, "index", "python", options.stored), options)
    if keep := (name, size) == ("index", options.stored):
        shutil.rmtree(index, ignore_errors=True)
    arguments = [options.folder / "texts.jsonl", *cell, index, "keep" if keep else "drop"]
    done = subprocess.run(
        [sys.executable, HERE / "measure.py", *map(str, arguments)], capture_output=True, text=True
    )
    if done.returncode:
        print(*cell, "FAILED:", done.stderr[-2000:], file=sys.stderr)
        return
    result = {"cell": cell, **json.loads(done.stdout.splitlines()[-1])}
    with (options.folder / "results.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps(result), file=file)
    print(*cell, describe(result), file=sys.stderr)


def describe(result):
    seconds = result["seconds"]
    figure, unit = (seconds * 1000, "ms") if seconds < 1 else (seconds, "s")
    return f"{figure:.{int(figure < 100)}f} {unit}, {result['bytes'] / 1e6:,.0f} MB"


def print_table(results):
    print("|Model|Feature|Through|" + "".join(f"{size:,}|" for size in SIZES) + "Growth|")
    print("|---" * (len(SIZES) + 4) + "|")
    for model, name, interface in product(dict.fromkeys(cell[0] for cell in results), FEATURES, INTERFACES):
        row = [results.get((model, name, interface, size)) for size in SIZES]
        if any(row):
            steps = [
                large["seconds"] / small["seconds"] for small, large in pairwise(row[1:]) if small and large
            ]
            growth = ", ".join(f"**{step:.1f}×**" if step > MOST_GROWTH else f"{step:.1f}×" for step in steps)
            cells = [describe(result) if result else "" for result in row]
            print("|".join(["", f"`{model}`", name, INTERFACES[interface], *cells, growth, ""]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="for the texts, the index and the results"
    )
    parser.add_argument("--models", nargs="+", default=list(USUAL))
    parser.add_argument("--features", nargs="+", choices=FEATURES, help="all; for `structure`, only score")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--sizes", nargs="+", type=int, choices=SIZES, default=SIZES)
    parser.add_argument(
        "--stored", type=int, choices=SIZES, default=SIZES[-1], help="texts in the searched index"
    )
    parser.add_argument("--again", action="store_true", help="measure anew what already has a result")
    parser.add_argument("--table", action="store_true", help="measure nothing")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    results = options.folder / "results.jsonl"
    if not (texts := options.folder / "texts.jsonl").exists():
        # A child's peak memory starts at its parent's, so this process must stay small.
        subprocess.run([sys.executable, HERE / "inputs.py", texts], check=True)
    for cell in [] if options.table else plan(options):
        if options.again or cell not in read_results(results):
            measure(cell, options)
    found = read_results(results)
    print_table(found)
    if not options.table and (missing := [cell for cell in plan(options) if cell not in found]):
        raise SystemExit(f"{len(missing)} measurements failed.")


if __name__ == "__main__":
    main()
