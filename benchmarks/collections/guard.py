"""Wrong merges of real sentences with one change made by rule, which the guard was not written against.

python benchmarks/collections/guard.py {dev,test}
"""

import argparse
import random
import re

import numpy as np
from common import corpora, print_row
from contrasts import NEGATED, OTHER_NUMBER, SWAPPED, contrasts
from kiwipiepy import Kiwi

import samesay
from samesay.tasks.deduping import DEFAULT_THRESHOLD
from samesay.tasks.guard import find_difference


def renamed(texts, find_names, count=300):
    """Each text with one of its names exchanged for a name from another text."""
    chance = random.Random(0)
    named = [
        (text, spans)
        for text in chance.sample(texts, min(len(texts), 4 * count))
        if (spans := find_names(text))
    ]
    names = sorted({text[start:end] for text, spans in named for start, end in spans})
    for text, spans in named[:count]:
        start, end = chance.choice(spans)
        yield text, text[:start] + chance.choice([name for name in names if name not in text]) + text[end:]


def changes(split):
    made = [pair for group in contrasts(split, 900) for pair in group]
    for kind, rating in (("negation", NEGATED), ("number", OTHER_NUMBER), ("roles", SWAPPED)):
        yield kind, [(pair.left, pair.right) for pair in made if pair.rating == rating]
    kiwi = Kiwi(num_workers=1)
    korean, english = ([pair.left for pair in pairs(split)] for pairs in (corpora.korsts, corpora.stsb))
    yield (
        "name, Korean",
        list(renamed(korean, lambda text: [t.span for t in kiwi.tokenize(text) if t.tag == "NNP"])),
    )
    pairs = list(
        renamed(english, lambda text: [it.span() for it in re.finditer(r"(?<=[a-z] )[A-Z][a-z]+\b", text)])
    )
    yield "name, English", pairs
    yield "name, English in lower case", [(left.lower(), right.lower()) for left, right in pairs]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("split", choices=["dev", "test"])
    split, model = parser.parse_args().split, samesay.load("fast")
    print_row("Change", "Pairs", "Pass the threshold", "Pass the guard", "Merged")
    for kind, pairs in changes(split):
        close = model.score(*zip(*pairs, strict=True)) >= DEFAULT_THRESHOLD
        missed = np.array([not find_difference(*pair) for pair in pairs])
        print_row(kind, len(pairs), *(int(passed.sum()) for passed in (close, missed, close & missed)))
        if split == "dev":
            print(*(f"  {left} | {right}\n" for left, right in np.array(pairs)[missed]), sep="", end="")
