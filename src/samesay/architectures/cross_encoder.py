"""Scoring with an encoder that reads both texts at once. It runs on the same engine as `accurate`."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from safetensors.torch import load_file, save, save_file
from torch.nn.functional import embedding_bag, normalize

from samesay.architectures import CROSS_ENCODER
from samesay.architectures.hybrid import NetworkHybrid
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.tokens import Splitter
from samesay.meaning.loading import start_model
from samesay.meaning.stored import MeaningModel
from samesay.measure import Evidence, Progress, ignore_progress
from samesay.prepared import Prepared, Ragged
from samesay.storage.arrays import map_arrays, require_finite
from samesay.storage.manifest import Damage
from samesay.torch_threads import torch_threads

_ENCODER, _HEAD = "encoder", "head.safetensors"
_WINDOWS_AT_ONCE = 1024


class Joined(NamedTuple):
    """[CLS] first [SEP] second, without the closing [SEP], and where the two texts are in it."""

    ids: list[int]
    first: range
    second: range


class Joiner:
    def __init__(self, splitter: Splitter, window: int) -> None:
        self._opening, self._separator = splitter.split([]).opening, splitter.closing
        self._room = window - len(self._opening) - 2 * len(self._separator)

    def __call__(self, left: list[int], right: list[int]) -> Iterator[Joined]:
        """The shorter text always goes first, so the score is symmetric at the cost of one pass.

        Texts that overfill the window are cut evenly, and their parts are paired in step.
        """
        short, long = sorted([left, right], key=lambda ids: (len(ids), ids))
        firsts = _cut(short, self._room // 2)
        seconds = _cut(long, self._room - max(map(len, firsts)))
        count = max(len(firsts), len(seconds))
        for step in range(count):
            first, second = firsts[step * len(firsts) // count], seconds[step * len(seconds) // count]
            ids = self._opening + first + self._separator + second
            start = len(self._opening)
            yield Joined(ids, range(start, start + len(first)), range(len(ids) - len(second), len(ids)))


def _cut(ids: list[int], most: int) -> list[list[int]]:
    count = max(-(-len(ids) // most), 1)
    return [ids[len(ids) * part // count : len(ids) * (part + 1) // count] for part in range(count)]


class CrossHead(torch.nn.Module):
    """The paper's equation 5, with one more input: how near the two texts' mean states are.

    That input is useful from the first step, whereas the [CLS] state needs epochs to become so.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(width))
        self.slope, self.bias = torch.nn.Parameter(torch.ones(())), torch.nn.Parameter(torch.zeros(()))

    def forward(self, states: torch.Tensor, starts: Sequence[int], windows: Sequence[Joined]) -> torch.Tensor:
        """A score for each window, whose token states begin at its row of `starts`."""
        summaries = (states[list(starts)] * self.weight).sum(1)
        return torch.sigmoid(summaries + self.slope * self.nearness(states, starts, windows) + self.bias)

    @staticmethod
    def nearness(states: torch.Tensor, starts: Sequence[int], windows: Sequence[Joined]) -> torch.Tensor:
        rows: list[int] = []
        offsets = []
        for start, window in zip(starts, windows, strict=True):
            for places in (window.first, window.second):
                offsets.append(len(rows))
                rows += [start + place for place in places]
        bags = (torch.tensor(values, dtype=torch.long, device=states.device) for values in (rows, offsets))
        means = normalize(embedding_bag(next(bags), states, next(bags), mode="mean"), dim=1)
        return -torch.log((means[::2] - means[1::2]).square().sum(1) + 1e-3)


class CrossHybrid(NetworkHybrid):
    """The alignment comes from the same fitted encoder, reading each text alone."""

    def __init__(self, model: MeaningModel, head: CrossHead, threads: int | None = None) -> None:
        self.model, self.head = model, head.cpu().requires_grad_(False)
        self.threads = threads
        if not isinstance(model.spec, EncoderSpec):
            raise Damage("its encoder is not a transformer")
        self._alone = start_model(CROSS_ENCODER, model, threads=threads)
        self._join = Joiner(self._alone.reader.encoder.splitter, model.spec.window)
        super().__init__(CROSS_ENCODER, sha256(save(head.state_dict())).hexdigest() + self._alone.identity)

    @classmethod
    def read(cls, content: Path, threads: int | None) -> Self:
        model = MeaningModel.open(content / _ENCODER)
        head = CrossHead(model.spec.width)
        require_finite(map_arrays(content / _HEAD))
        head.load_state_dict(load_file(content / _HEAD))
        return cls(model, head, threads)

    def _write(self, content: Path) -> None:
        self.model.save_inside(content / _ENCODER)
        save_file(self.head.state_dict(), content / _HEAD)

    def keys(self, prepared: Prepared) -> np.ndarray:
        return self._alone.keys(prepared)

    def check_prepared(self, prepared: Prepared) -> None:
        self._alone.check_prepared(prepared)

    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        alone, ids = (
            self._alone._prepare(texts, progress),
            self._alone.reader.encoder.splitter.split(texts).ids,
        )
        return Prepared(
            alone.fixed, {**alone.ragged, "ids": Ragged(ids.values.astype(np.int32), ids.offsets)}
        )

    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]:
        ours, theirs = left.ragged["ids"], right.ragged["ids"]
        waiting = (
            (pair, window)
            for pair, (row, column) in enumerate(zip(rows, columns, strict=True))
            for window in self._join(ours.run(row).tolist(), theirs.run(column).tolist())
        )
        totals, counts = np.zeros((2, len(rows)))
        while batch := list(islice(waiting, _WINDOWS_AT_ONCE)):
            pairs, windows = [pair for pair, _ in batch], [window for _, window in batch]
            ids = [window.ids for window in windows]
            joined = Ragged.from_lengths(np.concatenate(ids), list(map(len, ids)))
            encoded = self._alone.reader.encoder.encode(joined, [], ignore_progress)
            starts = joined.offsets[:-1].tolist()
            with torch_threads(self.threads):
                np.add.at(totals, pairs, self.head(torch.from_numpy(encoded.tokens), starts, windows).numpy())
            np.add.at(counts, pairs, 1)
        return self._alone._breakdown(left, right, rows, columns)[1] | {
            "sentence": (totals / counts).astype(np.float32)
        }

    def _link(self, left: str, right: str, prepared: Prepared) -> Evidence:
        return self._alone._explain(left, right, prepared)
