"""From texts with labels, or queries with their FAQ entry, to batches and to pairs for measuring."""

import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samesay.errors import InputError
from samesay.measure import Measure
from samesay.text import normalise
from samesay.training.examples import DEV_SHARE, FEWEST_PAIRS, Group, Intent, Pair

_TEXTS_PER_BATCH, _FEWEST_BATCHES = 64, 15
_MOST_ANCHORS, _MOST_RIVALS = 750, 3000


@dataclass(frozen=True)
class Labelled:
    train: list[list[str]]
    """The texts of each label, its FAQ entry first if it has one."""

    dev: list[list[str]]

    @classmethod
    def of(cls, texts: Sequence[str], labels: Sequence[Hashable], entries: bool, seed: int) -> Self:
        """A fifth of the texts is set aside. One with several labels would rival itself, and is left out."""
        if len(texts) != len(labels):
            raise InputError(f"There are {len(texts):,} texts and {len(labels):,} labels.")
        labels_of: dict[str, dict[Hashable, None]] = {}
        for position, (text, label) in enumerate(zip(map(normalise, texts), labels, strict=True)):
            if not text or label is None or label != label or not str(label).strip():
                raise InputError(f"The row at position {position} has an empty text or label.")
            labels_of.setdefault(text, {})[normalise(label) if isinstance(label, str) else label] = None
        groups: dict[Hashable, list[str]] = {}
        chance = random.Random(seed)
        for text, (label, *others) in chance.sample(list(labels_of.items()), len(labels_of)):
            group = groups.setdefault(label, [str(label)] * entries)
            if not others and text not in group[:1]:
                group.append(text)

        train = [group for group in groups.values() if group]
        spare = [(label, text) for label, group in enumerate(train) for text in group[1:]]
        if len(train) < 2 or len(spare) < FEWEST_PAIRS:
            raise InputError(
                f"Training needs at least 2 labels, and {FEWEST_PAIRS} texts that share theirs with an "
                f"earlier text or an entry; there are {len(train):,} and {len(spare):,}."
            )
        aside = {text for _, text in chance.sample(spare, min(round(DEV_SHARE * len(spare)), _MOST_ANCHORS))}
        kept, dev = (
            [[text for text in group if (text in aside) == held] for group in train] for held in (False, True)
        )
        return cls(kept, dev)

    def epoch(self, chance: random.Random) -> list[Group]:
        """Batches in which no label comes twice, and the larger ones come more often."""
        each = max(3, _TEXTS_PER_BATCH // len(self.train))

        def batch() -> Group:
            ranked = sorted(self.train, key=lambda group: chance.expovariate(len(group)))
            chosen = ranked[: _TEXTS_PER_BATCH // each]
            return tuple(Intent(tuple(chance.sample(group, min(each, len(group))))) for group in chosen)

        return [batch() for _ in range(max(sum(map(len, self.train)) // _TEXTS_PER_BATCH, _FEWEST_BATCHES))]

    def pairs(self, measure: Measure, seed: int) -> tuple[list[Pair], list[Pair]]:
        """Train and dev: texts beside a training text of their label (1) and the nearest of another (0)."""
        chance = random.Random(seed)

        def sample(groups: list[list[str]], most: int) -> list[tuple[int, str]]:
            rows = [(label, text) for label, group in enumerate(groups) for text in group]
            return chance.sample(rows, min(len(rows), most))

        firsts = [(label, group[0]) for label, group in enumerate(self.train[:2])]
        rival_labels, rivals = zip(*firsts, *sample(self.train, _MOST_RIVALS), strict=True)
        vectors = measure.encode(rivals)

        def pairs_of(groups: list[list[str]]) -> list[Pair]:
            labels, anchors = zip(*sample(groups, _MOST_ANCHORS), strict=True)
            nearness = np.where(np.equal.outer(labels, rival_labels), -2, measure.encode(anchors) @ vectors.T)
            found = []
            for label, anchor, nearest in zip(labels, anchors, nearness.argmax(axis=1), strict=True):
                found.append(Pair(anchor, rivals[nearest], 0))
                if fellows := [text for text in self.train[label] if text != anchor]:
                    found.append(Pair(anchor, chance.choice(fellows), 1))
            return found

        return pairs_of(self.train), pairs_of(self.dev)
