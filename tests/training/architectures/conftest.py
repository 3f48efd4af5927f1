import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import samesay
from samesay.architectures import ARCHITECTURES, CROSS_ENCODER
from samesay.training.examples import Pair

SLOTS = [
    words.split()
    for words in ("red blue big small", "dog cat man woman", "saw bit eats", "fish bread river gate")
]


@pytest.fixture(scope="session")
def toy_pairs():
    """Train and dev. Only the second word decides the rating, which no untrained model can know."""
    chance = random.Random(0)
    pairs = []
    while len(pairs) < 400:
        left, right = ([chance.choice(slot) for slot in SLOTS] for _ in range(2))
        if chance.random() < 0.3:
            right[1] = left[1]
        if left != right:
            pairs.append(Pair(" ".join(left), " ".join(right), 0.9 if left[1] == right[1] else 0.1))
    return pairs[:320], pairs[320:]


@dataclass
class Trained:
    folder: Path
    model: samesay.Measure
    checks: list[float]


@pytest.fixture(scope="session")
def trained_as(toy_pairs, toy_folder, tmp_path_factory):
    from samesay.training.architectures.training import train_architecture

    @cache
    def train(name):
        folder, statuses = tmp_path_factory.mktemp(name), []
        encoder = str(toy_folder(window=24)) if name == CROSS_ENCODER else None
        epochs = 20 if encoder else 5
        train_architecture(name, *toy_pairs, folder, encoder=encoder, epochs=epochs, report=statuses.append)
        return Trained(folder, samesay.load(folder), statuses[-1].dev)

    return train


@pytest.fixture(params=ARCHITECTURES)
def trained(request, trained_as):
    return trained_as(request.param)
