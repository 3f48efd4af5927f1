"""The development figures behind the blend's default weight.

python benchmarks/structure/tune_blend.py
"""

import crossed
import numpy as np
import trials
from report import print_header, print_row

import samesay

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.5, 0.7, 1)


def figures(blend, trial):
    prepared = blend.prepare(trial.examples + trial.queries)
    candidates = trial.shortlist(blend, prepared, 40 + 4 * trial.neighbours)
    queries = np.arange(len(trial.examples), len(prepared)).repeat(candidates.shape[1])
    found = blend.breakdown(prepared, prepared, queries, candidates.ravel())[1]
    for weight in WEIGHTS:
        scores = (weight * found["meaning"] + (1 - weight) * found["structure"]).reshape(candidates.shape)
        yield trial.grade(
            trial.vote(np.take_along_axis(candidates, np.argsort(-scores)[:, : trial.neighbours], 1))
        )


if __name__ == "__main__":
    blend = samesay.load("blend")
    suite = {
        "Sentiment140": [trials.tweets(seed, dev=True) for seed in range(3)],
        "TREC": [trials.questions(dev=True)],
        "paraKQC": [trials.intentions(0, dev=True)],
        "NSMC": [trials.reviews(0, dev=True)],
    }
    table = np.array([np.mean([list(figures(blend, one)) for one in some], 0) for some in suite.values()]).T
    print_header("Weight of meaning", *suite, "Mean")
    for weight, row in zip(WEIGHTS, table, strict=True):
        print_row(f"{weight:g}", *(f"{figure:.1f}" for figure in (*row, row.mean())))
    print_header("NMI with purpose / topic (clusters)", *crossed.headings())
    for weight in WEIGHTS:
        crossed.print_clusters(f"{weight:g}", samesay.Blend(*blend.members, weight), dev=True)
