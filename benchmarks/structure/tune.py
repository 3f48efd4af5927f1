"""Search on from the shipped settings, one at a time, on development data only.

python benchmarks/structure/tune.py [ROUNDS [FOLDER]]
"""

import sys
from dataclasses import replace

import crossed
import numpy as np
import treebanks
import trials

import samesay
from samesay.structure import Structure
from samesay.structure.reading import Reading
from samesay.structure.settings import Settings
from samesay.structure.tone import agreements
from samesay.text import normalise

OF_TONE = Settings._fields[Settings._fields.index("feeling") :]
SHARES = {
    "near_word": 0.9,
    "same_slot": 0.97,
    "other_word": 0.9,
    "focus_spent": 0.9,
    "phrases": 1,
    "moved": 1,
    "purpose_hides_feeling": 1,
}
SHARES |= dict.fromkeys(OF_TONE[: OF_TONE.index("mood_gain")], 0.9)
LEAST_GAIN = 0.02


class Task:
    """Pairs of texts, and a figure for their scores."""

    def __init__(self, vectors, texts, rows, columns, grade):
        self.reading = Reading.of(list(map(normalise, texts)), vectors)
        self.rows, self.columns = np.broadcast_arrays(rows, columns)
        self.pairs, self.grade = (self.rows.ravel(), self.columns.ravel()), grade

    def frames(self, model):
        prepared = model.prepare_reading(self.reading)
        return model._frame_parts(prepared, prepared, *self.pairs).sum(0).astype(np.float32)

    def figure(self, frames, settings):
        levels = self.reading.tones(settings)
        kept = agreements(*(levels.take(side, axis=0) for side in self.pairs), settings).prod(0)
        return 100 * self.grade((frames * kept).reshape(self.rows.shape))


def voting(vectors, trial, examples, queries):
    """Accuracy, steadied by the share of right neighbours."""
    kept = trials.sample(range(len(trial.examples)), examples, 0)
    barred = False if trial.barred is None else trial.barred[:queries, kept]
    trial = replace(trial, labels=trial.labels[kept], answers=trial.answers[:queries])

    def grade(scores):
        nearest = np.argpartition(np.where(barred, 1, -scores), trial.neighbours)[:, : trial.neighbours]
        right = trial.labels[nearest] == trial.answers[:, None]
        return (np.mean(trial.vote(nearest) == trial.answers) + right.mean()) / 2

    texts = [trial.examples[at] for at in kept] + trial.queries[:queries]
    return Task(vectors, texts, examples + np.arange(queries)[:, None], np.arange(examples), grade)


def twins(vectors, language):
    texts, *others = treebanks.triplets(language, dev=True)
    places = np.arange(3 * len(texts)).reshape(3, -1)
    everything = [*texts, *others[0], *others[1]]
    return Task(vectors, everything, places[0], places[1:], lambda scores: np.mean(scores[0] > scores[1]))


def square(vectors, texts, grade):
    return Task(vectors, texts, np.arange(len(texts))[:, None], np.arange(len(texts)), grade)


def neighbours(vectors, language):
    texts, likeness = treebanks.class_likeness(language, dev=True)
    return square(vectors, texts, lambda scores: treebanks.neighbour_gains(scores, likeness).mean())


def purposes(vectors, language):
    """How often a pair with one purpose outscores a pair with two."""
    texts, labels, _ = crossed.posts(language, dev=True)
    same = labels[:, None] == labels
    alike = same & ~np.eye(len(texts), dtype=bool)
    return square(vectors, texts, lambda scores: np.mean(scores[alike][:, None] > scores[~same]))


def weighted_tasks(vectors):
    tasks = {
        "tweets": (1.5, voting(vectors, trials.tweets(0, dev=True), 400, 500)),
        "reviews": (0.2, voting(vectors, trials.reviews(0, dev=True), 250, 250)),
        "TREC": (1.0, voting(vectors, trials.questions(dev=True), 2000, 300)),
        "paraKQC": (1.0, voting(vectors, trials.intentions(0, dev=True), 2500, 600)),
    }
    for language in treebanks.FILES:
        tasks[f"twins {language}"] = 0.7, twins(vectors, language)
        tasks[f"neighbours {language}"] = 0.25, neighbours(vectors, language)
        tasks[f"purposes {language}"] = 0.6, purposes(vectors, language)
    return tasks


def search(vectors, best, rounds, names=Settings._fields):
    tasks = weighted_tasks(vectors)

    def try_out(settings, frames=None):
        model = Structure(vectors, "tuning", "", 1, settings)
        frames = frames or {name: task.frames(model) for name, (_, task) in tasks.items()}
        figures = {name: task.figure(frames[name], settings) for name, (_, task) in tasks.items()}
        return sum(weight * figures[name] for name, (weight, _) in tasks.items()), figures, frames

    def report(change):
        print(
            f"{change}: {most:.2f}",
            *(f"{name} {figure:.1f}," for name, figure in figures.items()),
            flush=True,
        )

    most, figures, frames = try_out(best)
    report("start")
    for name in names * rounds:
        for factor in (1.6, 0.55):
            start = best
            while (value := min(round(getattr(best, name) * factor, 2), SHARES.get(name, 9))) != getattr(
                best, name
            ):
                tried = best._replace(**{name: value})
                found = try_out(tried, frames if name in OF_TONE else None)
                if found[0] < most + LEAST_GAIN:
                    break
                best, (most, figures, frames) = tried, found
            if best != start:
                report(f"{name} = {getattr(best, name)}")
                break
    return best


if __name__ == "__main__":
    shipped = samesay.load(sys.argv[2] if sys.argv[2:] else "structure")
    print(search(shipped.vectors, shipped.settings, int(sys.argv[1]) if sys.argv[1:] else 1))
