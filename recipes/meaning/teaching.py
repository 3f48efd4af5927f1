"""Distilling `accurate` into `fast`: groups about like things are joined, and `accurate` rates across them.

The student encodes each text once anyway, so these model-labelled pairs cost it almost nothing.
"""

import random
from itertools import combinations

import numpy as np
from corpora import read_tsv

import samesay
from samesay.training.examples import Pair, texts_of

GROUPS_JOINED, NEIGHBOURS, PAIRS_PER_TEXT, WEIGHT = 3, 12, 2.5, 0.3


def unrated_groups():
    """KorNLI's premises, each with its three hypotheses. Their labels are not used."""
    by_premise = {}
    for row in read_tsv("nli/ko-xnli-dev.tsv"):
        by_premise.setdefault(row["premise"], [row["premise"]]).append(row["hypothesis"])
    return list(by_premise.values())


def taught(epochs):
    unrated = unrated_groups()
    texts = texts_of(pair for groups in epochs for group in groups for pair in group)
    texts += [text for group in unrated for text in group]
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

    def joined(groups):
        places, free = vectors[[row_of[group[0].left] for group in groups]], np.ones(len(groups), bool)
        for first in chance.sample(range(len(groups)), len(groups)):
            if free[first]:
                free[first] = False
                nearest = np.argsort(np.where(free, -places @ places[first], 2))[
                    : min(NEIGHBOURS, free.sum())
                ]
                others = chance.sample(nearest.tolist(), min(GROUPS_JOINED - 1, len(nearest)))
                free[others] = False
                known = [pair for place in (first, *others) for pair in groups[place]]
                yield rated_across(texts_of(known), known)

    return [[*joined(groups), *map(rated_across, unrated)] for groups in epochs]
