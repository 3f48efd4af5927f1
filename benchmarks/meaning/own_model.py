"""What `samesay train meaning` gains on yes/no pairs drawn from banking77."""

import argparse
import csv
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "recipes" / "meaning"))
from corpora import DATA

from samesay.evaluation import evaluate
from samesay.training.meaning import train_meaning


def draw_pairs(split, count):
    """Half share an intent. The others have different intents whose names share a word, so they are hard."""
    by_intent = {}
    with (DATA / f"banking77/{split}.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            by_intent.setdefault(row["category"], []).append(row["text"])
    chance, intents, pairs = random.Random(0), sorted(by_intent), []
    for number in range(count):
        intent = chance.choice(intents)
        others = [other for other in intents if other != intent]
        near = [other for other in others if set(other.split("_")) & set(intent.split("_"))]
        left, right = chance.sample(by_intent[intent], 2)
        pairs.append(
            (
                left,
                right if number % 2 else chance.choice(by_intent[chance.choice(near or others)]),
                number % 2,
            )
        )
    return list(zip(*pairs, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=2000)
    train, test = draw_pairs("train", parser.parse_args().pairs), draw_pairs("test", 2000)

    def show(label, model):
        result = evaluate(*test, model)
        print(f"{label}: AUC {result.auc:.3f}, error {result.mae:.3f}", flush=True)

    show("fast", "fast")
    for head_only in (True, False):
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            training = train_meaning(*train, folder, head_only=head_only)
            show(f"{training.fitted}, {time.process_time() - start:.0f} CPU seconds", folder)


if __name__ == "__main__":
    main()
