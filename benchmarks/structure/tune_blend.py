"""The development figures behind the blend's default weight.

python benchmarks/structure/tune_blend.py
"""

import numpy as np
import trials
from report import print_header, print_row

import samesay

WEIGHTS = np.linspace(0, 1, 11)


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
        "Sentiment140": trials.tweets(0, dev=True),
        "TREC": trials.questions(dev=True),
        "paraKQC": trials.intentions(0, dev=True),
        "NSMC": trials.reviews(0, dev=True),
    }
    table = np.array([list(figures(blend, trial)) for trial in suite.values()]).T
    print_header("Weight of meaning", *suite, "Mean")
    for weight, row in zip(WEIGHTS, table, strict=True):
        print_row(*(f"{figure:.1f}" for figure in (weight, *row, row.mean())))
