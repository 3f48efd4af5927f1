"""Distilling `accurate` into `fast`: groups about like things are joined, and `accurate` rates across them.

The student encodes each text once anyway, so these model-labelled pairs cost it almost nothing.
"""

import csv
import random
from itertools import combinations

import numpy as np
from corpora import DATA, read_table

import samesay
from samesay.training.examples import Pair, texts_of

NEIGHBOURS, PAIRS_PER_TEXT, WEIGHT = 12, 2.5, 0.3


def premises_with_hypotheses():
    """KorNLI's texts, without their labels."""
    by_premise = {}
    for row in read_table("nli/ko-xnli-dev.tsv"):
        by_premise.setdefault(row["premise"], [row["premise"]]).append(row["hypothesis"])
    return list(by_premise.values())


def everyday_remarks():
    with (DATA / "chatbot-ko/ChatbotData.csv").open(encoding="utf-8", newline="") as file:
        return list(dict.fromkeys(row["Q"] for row in csv.DictReader(file)))


def taught(epochs):
    inferences, remarks = premises_with_hypotheses(), everyday_remarks()
    texts = texts_of(pair for groups in epochs for group in groups for pair in group)
    texts += [text for group in inferences for text in group] + remarks
    teacher, row_of = samesay.load("accurate"), {text: row for row, text in enumerate(texts)}
    prepared = teacher.prepare(texts)
    vectors, chance = teacher.keys(prepared), random.Random(0)

    def rated_across(texts, known=()):
        skipped = {frozenset((pair.left, pair.right)) for pair in known}
        pairs = [pair for pair in combinations(texts, 2) if frozenset(pair) not in skipped]
        pairs = chance.sample(pairs, min(len(pairs), int(PAIRS_PER_TEXT * len(texts))))
        rows, columns = ([row_of[pair[side]] for pair in pairs] for side in (0, 1))
        scores = teacher.compare(prepared, prepared, rows, columns).tolist()
        return (*known, *(Pair(*pair, score, WEIGHT) for pair, score in zip(pairs, scores, strict=True)))

    def neighbourhoods(texts, size):
        """The positions of `texts`, in sets of about `size` that lie close together."""
        places, free = vectors[[row_of[text] for text in texts]], np.ones(len(texts), bool)
        for first in chance.sample(range(len(texts)), len(texts)):
            if free[first]:
                free[first] = False
                distances = np.where(free, -(places @ places[first]), 2)
                nearest = np.argsort(distances)[: min(NEIGHBOURS, free.sum())].tolist()
                others = chance.sample(nearest, min(size - 1, len(nearest)))
                free[others] = False
                yield [first, *others]

    def enriched(groups):
        for near in neighbourhoods([group[0].left for group in groups], 3):
            known = [pair for place in near for pair in groups[place]]
            yield rated_across(texts_of(known), known)
        yield from map(rated_across, inferences)
        some = chance.sample(remarks, len(remarks) // 2)
        yield from (rated_across([some[place] for place in near]) for near in neighbourhoods(some, 6))

    return [list(enriched(groups)) for groups in epochs]
