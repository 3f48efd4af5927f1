"""Search for better `Settings`, one at a time, on development data only. Prints each step that helps.

python benchmarks/structure/tune.py [ROUNDS [FOLDER]]
"""

import sys
from dataclasses import replace

import numpy as np
import trials
from corpora import rows

import samesay
from samesay.evaluation.metrics import spearman
from samesay.structure import Structure
from samesay.structure.reading import Words
from samesay.text import normalise

LEAST_GAIN = 0.06
SHARES = {
    "lighter_partner",
    "threshold",
    "other_word",
    "other_sense",
    "same_marker",
    "unseen",
    "moved",
    "feeling",
}
SHARES |= {"focus_reach", "feeling_in_questions"}
KOREAN_ONLY = {"korean_question_word", "choice", "companion", "contrast", "prohibition"}
ENGLISH_ONLY = {"question_word", "focus", "focus_reach"}


class Neighbours:
    """Accuracy, and a steadier figure: how many of the nearest examples have the right label."""

    def __init__(self, model, trial, shortlist=None):
        self.trial, self.shortlist = trial, shortlist
        self.words = Words.of([normalise(text) for text in trial.examples + trial.queries], model.vectors)

    def refresh(self, model):
        """Keep only the likely neighbours, so that a try takes a fraction of a second."""
        prepared, examples = model.prepare_words(self.words), len(self.trial.examples)
        self.candidates = np.tile(np.arange(examples), (len(self.trial.queries), 1))
        if self.shortlist:
            wider = self.trial.shortlist(model, prepared, 5 * self.shortlist)
            self.candidates = self.trial.ranked(model._compare, prepared, wider)[:, : self.shortlist]

    def __call__(self, model):
        trial, ranked = (
            self.trial,
            self.trial.ranked(model._compare, model.prepare_words(self.words), self.candidates),
        )
        right = trial.labels[ranked] == trial.answers[:, None]
        discount = (1 - 1 / trial.neighbours) ** np.arange(ranked.shape[1])
        precision = 100 * (right @ discount).mean() / discount.sum()
        return 0.75 * precision + 0.25 * trial.grade(trial.vote(ranked[:, : trial.neighbours]))


class Ratings:
    """Agreement with people's ratings of meaning, which keeps the measure from ignoring content."""

    def __init__(self, model, pairs):
        left, right, ratings = zip(*pairs, strict=True)
        self.ratings = np.array(ratings, float)
        self.words = Words.of([normalise(text) for text in left + right], model.vectors)

    def refresh(self, model):
        pass

    def __call__(self, model):
        prepared = model.prepare_words(self.words)
        return 100 * spearman(
            model._compare(prepared, prepared, *np.arange(len(prepared)).reshape(2, -1)), self.ratings
        )


def checks(model):
    """For each name: the check, its weight and whether it is Korean."""

    def smaller(trial):
        return replace(trial, examples=trial.examples[:150], labels=trial.labels[:150], neighbours=7)

    korsts = [(row["sentence1"], row["sentence2"], row["score"]) for row in rows("korsts/sts-train.tsv")]
    return {
        "tweets": (Neighbours(model, smaller(trials.tweets(0, dev=True))), 0.7, False),
        "TREC": (Neighbours(model, trials.questions(dev=True), 30), 1.0, False),
        "STS-B": (Ratings(model, rows("stsb-en/stsb-en-train.csv", False)[::4]), 0.2, False),
        "banking77": (Neighbours(model, trials.banking(0, dev=True), 30), 0.3, False),
        "reviews": (Neighbours(model, smaller(trials.reviews(0, dev=True))), 0.3, True),
        "paraKQC": (Neighbours(model, trials.intentions(0, dev=True), 40), 1.0, True),
        "KorSTS": (Ratings(model, korsts[::4]), 0.1, True),
    }


def nudged(name, value, direction):
    if name in SHARES:
        return round(min(max(value + 0.1 * direction, 0.05), 0.95), 2)
    return round(max(value * 1.5**direction, 0.02), 2)


def tune(model, rounds, names=None):
    suite, best = checks(model), model.settings

    def run(settings, skipped=None):
        trying = Structure(model.vectors, "", "", settings=settings)
        return {name: check(trying) for name, (check, _, korean) in suite.items() if korean != skipped}

    for _ in range(rounds):
        for check, _, _ in suite.values():
            check.refresh(Structure(model.vectors, "", "", settings=best))
        figures = run(best)
        print("start", *(f"{check} {figure:.1f}" for check, figure in figures.items()), flush=True)
        for name in names or best._fields:
            skipped = False if name in KOREAN_ONLY else True if name in ENGLISH_ONLY else None
            for direction in (1, -1):
                start = best
                while (
                    tried := best._replace(**{name: nudged(name, getattr(best, name), direction)})
                ) != best:
                    found = figures | run(tried, skipped)
                    if sum(suite[check][1] * (found[check] - figures[check]) for check in suite) < LEAST_GAIN:
                        break
                    best, figures = tried, found
                    print(
                        name,
                        getattr(best, name),
                        *(f"{figure:.1f}" for figure in figures.values()),
                        flush=True,
                    )
                if best != start:
                    break
    return best


if __name__ == "__main__":
    print(
        tune(
            samesay.load(sys.argv[2] if sys.argv[2:] else "structure"),
            int(sys.argv[1]) if sys.argv[1:] else 1,
        )
    )
