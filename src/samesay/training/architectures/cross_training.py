"""Fitting the cross-encoder: low-rank updates to a frozen encoder, and its head."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from samesay.architectures.cross_encoder import CrossHead, CrossHybrid, Joined, Joiner
from samesay.encoders.adapter import Adapter
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.tokens import Splitter
from samesay.meaning.head import Head
from samesay.meaning.stored import MeaningModel
from samesay.text import normalise
from samesay.training.adapting import SAMPLED_CHARACTERS
from samesay.training.examples import Pair
from samesay.training.loop import Learner, Schedule, Status, best_device, fit
from samesay.training.transformer import Transformer

EPOCHS = 2
_LEARNING_RATE = 7e-4
# Checking every dev pair after each epoch would add a sixth to the time, only to pick among a few epochs.
_MOST_DEV_PAIRS = 400


class CrossLearner(Learner):
    def __init__(self, spec: EncoderSpec, sample: Sequence[Pair], seed: int) -> None:
        """`sample` centres and scales the head's first scores."""
        super().__init__()
        torch.manual_seed(seed)
        self.identity, self.splitter = spec.identity, Splitter(spec)
        self.transformer = Transformer(spec, Adapter({}))
        sample = [Pair(pair.left[:SAMPLED_CHARACTERS], pair.right[:SAMPLED_CHARACTERS], 0) for pair in sample]
        self.join, self.head = Joiner(self.splitter, spec.window), CrossHead(spec.width)
        self.to(best_device()).eval()
        with torch.no_grad():
            nearness = self.head.nearness(*self._read(sample)[0])
            self.head.slope /= nearness.std(correction=0) + 0.1
            self.head.bias -= self.head.slope * nearness.mean()

    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        read, counts = self._read(pairs)
        return torch.stack([scores.mean() for scores in self.head(*read).split(counts)])

    def _read(self, pairs: Sequence[Pair]) -> tuple[tuple[torch.Tensor, list[int], list[Joined]], list[int]]:
        """What the head takes, and how many of its windows each pair has."""
        ids = self.splitter.split([normalise(text) for pair in pairs for text in pair.texts]).ids
        runs = [ids.run(position).tolist() for position in range(len(ids))]
        of_pairs = [list(self.join(left, right)) for left, right in zip(runs[::2], runs[1::2], strict=True)]
        windows = [window for of_pair in of_pairs for window in of_pair]
        states, _, starts = self.transformer([window.ids + self.splitter.closing for window in windows])
        return (states, starts, windows), list(map(len, of_pairs))


def fit_cross_encoder(
    spec: EncoderSpec,
    train: Sequence[Pair],
    dev: Sequence[Pair],
    *,
    epochs: int | None,
    seed: int,
    checkpoint: Path | None,
    report: Callable[[Status], None],
    threads: int | None = None,
) -> CrossHybrid:
    learner = CrossLearner(spec, train[:: len(train) // 64 + 1], seed)
    plan = [[(pair,) for pair in train]] * (epochs or EPOCHS)
    checked = dev[:: len(dev) // _MOST_DEV_PAIRS + 1]
    fit(learner, plan, checked, Schedule(_LEARNING_RATE, seed=seed), checkpoint, report)
    updates = {name: value.half().numpy() for name, value in learner.transformer.arrays().items()}
    return CrossHybrid(MeaningModel(spec, Adapter(updates), Head.plain(0)), learner.head, threads)
