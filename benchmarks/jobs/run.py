"""Print the table of users' jobs, on fields and intents that no model trained on."""

import argparse
import csv
import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from systems import PEERS, system_named

sys.path.insert(0, str(Path(__file__).parents[2] / "recipes" / "meaning"))
import jobs
from corpora import DATA, across, korsts, paws, stsb

TYPED_PAIRS, PAWS_PAIRS = 300, 1200


def typing_figures(system, split):
    """A text against itself as it might be typed, and what typing one side so costs on rated pairs."""
    selves, losses = [], []
    for pairs, retype in (
        (stsb(split), str.upper),
        (korsts(split), lambda text: text.replace(" ", "")),
        (korsts(split), "[{}]".format),
    ):
        pairs = pairs[:: len(pairs) // TYPED_PAIRS]
        typed = [replace(pair, right=retype(pair.right)) for pair in pairs]
        selves.append(np.mean(system.score([pair.right for pair in pairs], [pair.right for pair in typed])))
        losses.append(jobs.rank_correlation(system, pairs) - jobs.rank_correlation(system, typed))
    return {
        "Against itself retyped, lowest mean": 100 * min(selves),
        "Spearman lost to retyping, most": max(losses),
    }


def other_figures(system, split):
    found = {"Korean against English": jobs.rank_correlation(system, across(split))}
    for language, name in (("en", "English"), ("ko", "Korean")):
        pairs = paws(language, split)[:PAWS_PAIRS]
        found[f"PAWS {name}, AUC"] = 100 * roc_auc_score(
            [pair.rating for pair in pairs], jobs.scores_of(system, pairs)
        )
    with (DATA.parent / "cases" / "triplets.tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return found | {"Everyday triplets": jobs.closer_share(system, [row[1:] for row in rows])}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    everyone = ["instant", "fast", "accurate", *PEERS, "character TF-IDF"]
    parser.add_argument(
        "systems", nargs="*", default=everyone, help="names, model folders or Hugging Face ids"
    )
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument(
        "--keep", type=Path, help="a JSON file of figures, whose systems are not measured again"
    )
    options = parser.parse_args()

    table = json.loads(options.keep.read_bytes()) if options.keep and options.keep.exists() else {}
    for name in options.systems:
        if name not in table:
            system = system_named(name)
            parts = (jobs.figures, other_figures, typing_figures)
            table[name] = {
                job: float(value) for part in parts for job, value in part(system, options.split).items()
            }
            if options.keep:
                options.keep.write_text(json.dumps(table))
    print("|".join(["", "Job", *options.systems, ""]), "|---" * (len(options.systems) + 1) + "|", sep="\n")
    for job in table[options.systems[0]]:
        print("|".join(["", job, *(f"{table[name][job]:.1f}" for name in options.systems), ""]))


if __name__ == "__main__":
    main()
