"""Fitting a Siamese network on frozen word vectors."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from samesay.architectures.morphemes import split_morphemes
from samesay.architectures.networks import NETWORKS
from samesay.architectures.siamese import SiameseHybrid, read_states
from samesay.architectures.word_vectors import WordVectors
from samesay.text import normalise
from samesay.training.examples import Group, Pair, texts_of
from samesay.training.loop import Learner, Schedule, Status, best_device, fit
from samesay.training.transformer import quickest_dtype


class Recipe(NamedTuple):
    learning_rate: float
    pairs_per_batch: int


EPOCHS = 10
RECIPES = {
    "lstm": Recipe(5e-3, 32),
    "cnn-lstm": Recipe(3e-3, 64),
    "gcnn-gru": Recipe(2e-3, 64),
    "capsule": Recipe(6e-4, 64),
}
_TYPICAL_DISTANCE = 0.7  # exp(−0.7) is the middle of the scale.


class SiameseLearner(Learner):
    def __init__(self, architecture: str, vectors: WordVectors, pairs: Sequence[Pair], seed: int) -> None:
        """`pairs` are all that it will be asked about. A sample of them sets the scale of its distances."""
        super().__init__()
        torch.manual_seed(seed)
        self.identity, self.vectors = f"{architecture} {vectors.digest}", vectors
        self.codes = {text: vectors.codes(split_morphemes(normalise(text)).forms) for text in texts_of(pairs)}
        self.network = NETWORKS[architecture](vectors.width).to(best_device())
        self.dtype = quickest_dtype()
        with torch.no_grad():
            distances = self.network.distances(*self._states(pairs[:: len(pairs) // 128 + 1]))
            self.network.log_scales += torch.log(_TYPICAL_DISTANCE / (distances.mean(0) + 1e-6))

    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        return self.network.similarity(*self._states(pairs))

    def length(self, pair: Pair) -> int:
        return max(len(self.codes[pair.left]), len(self.codes[pair.right]))

    def _states(self, pairs: Sequence[Pair]) -> tuple[torch.Tensor, ...]:
        texts = [self.codes[pair.left] for pair in pairs] + [self.codes[pair.right] for pair in pairs]
        with torch.autocast(best_device().type, self.dtype, enabled=self.dtype != torch.float32):
            return read_states(self.network, self.vectors, texts).chunk(2)


def fit_siamese(
    architecture: str,
    vectors: WordVectors,
    train: Sequence[Pair],
    dev: Sequence[Pair],
    *,
    epochs: int | None,
    seed: int,
    checkpoint: Path | None,
    report: Callable[[Status], None],
) -> SiameseHybrid:
    recipe, shuffler = RECIPES[architecture], random.Random(seed)
    learner = SiameseLearner(architecture, vectors, [*train, *dev], seed)

    def batches() -> list[Group]:
        """Pairs of about one length, so that little time goes on padding."""
        ordered = sorted(train, key=lambda pair: learner.length(pair) * shuffler.uniform(0.85, 1.15))
        size = recipe.pairs_per_batch
        return [tuple(ordered[start : start + size]) for start in range(0, len(ordered), size)]

    schedule = Schedule(recipe.learning_rate, texts_per_batch=1, seed=seed)
    plan = [batches() for _ in range(epochs or EPOCHS)]
    fit(learner, plan, sorted(dev, key=learner.length), schedule, checkpoint, report)
    return SiameseHybrid(architecture, learner.network, vectors)
