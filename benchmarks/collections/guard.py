"""What `dedupe` merges, on pairs that were written before its rules, and on real collections.

python benchmarks/collections/guard.py dev      # each kind of pair, and the pairs that it gets wrong
python benchmarks/collections/guard.py test
python benchmarks/collections/guard.py small-test  # pairs that differ in one small thing; also small-dev
python benchmarks/collections/guard.py everyday-test  # messages, notices and product lists; also everyday-dev
python benchmarks/collections/guard.py answers  # whether a reworded answer outscores one with a fact changed
python benchmarks/collections/guard.py merges   # 200 merges of each of three real sets, to be read
"""

import argparse
import csv
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import banking, corpora, print_row, reviews

import samesay

PAIRS = Path(__file__).with_name("pairs")
SPLITS = ("dev", "test", "small-dev", "small-test", "everyday-dev", "everyday-test")


def read(name):
    with (PAIRS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def pairs(split, model):
    groups = defaultdict(list)
    for row in read(split):
        texts, same = (row["left"], row["right"]), row["label"] == "same"
        merged, passed = bool(samesay.dedupe(texts, model).removed), not samesay.differences(*texts)
        total = "all that differ" if not same else "all repeats" if row["kind"] != "rewording" else None
        for group in filter(None, (row["kind"], total)):
            groups[group].append((merged, passed))
        if split.endswith("dev") and merged != same:
            print(*texts, f"{model.score(*texts):.2f}", *samesay.differences(*texts), sep=" | ")
    print_row("Kind", "Pairs", "Merged", "No difference found")
    for group, found in groups.items():
        print_row(group, len(found), *np.sum(found, axis=0))


def answers(model):
    rows = read("answers")
    right, wrong = (
        model.score([row["answer"] for row in rows], [row[name] for row in rows])
        for name in ("reworded", "changed")
    )
    print(f"{(right > wrong).sum()} of {len(rows)} reworded answers outscore the changed one")


def merges(model):
    sets = {
        "banking77": banking("train")[0][-5000:],
        "NSMC reviews": reviews(30_000),
        "StyleKQC": [row["text"] for row in corpora.read_table("stylekqc/ko.tsv.gz")][-10_000:],
    }
    for name, texts in sets.items():
        removed = [match for match in samesay.dedupe(texts, model).removed if match.score < 1]
        print(f"{name}: {len(removed):,} of {len(texts):,} removed, besides exact copies")
        for match in random.Random(0).sample(removed, min(200, len(removed))):
            print("", texts[match.kept_position].strip(), texts[match.position].strip(), sep="\t")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=[*SPLITS, "answers", "merges"])
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    model = samesay.load(options.model)
    if options.part in SPLITS:
        pairs(options.part, model)
    else:
        {"answers": answers, "merges": merges}[options.part](model)
