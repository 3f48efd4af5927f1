"""Training a transformer as a meaning model: its pooled vector, and a readout of its tokens."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import embedding, embedding_bag

from samesay.encoders.adapter import Adapter
from samesay.encoders.exported.spec import ExportSpec
from samesay.encoders.pooling import unpooled
from samesay.encoders.source import FolderSource
from samesay.encoders.spec import EncoderSpec, read_spec
from samesay.encoders.table import TOKEN_WIDTH, TableSpec
from samesay.encoders.tokens import Splitter
from samesay.encoders.weights import WORD_EMBEDDINGS
from samesay.encoders.windows import Windows
from samesay.errors import ModelError
from samesay.meaning.stored import MeaningModel
from samesay.prepared import Ragged
from samesay.storage.arrays import save_arrays
from samesay.training.loop import best_device
from samesay.training.objective import HybridLearner, Read
from samesay.training.tables import TableLearner
from samesay.training.transformer import RANK, Transformer

SAMPLED_CHARACTERS = 300
"""How much of a text is read to choose starting weights."""


def learner_for(
    model: MeaningModel, sample: Sequence[str], seed: int = 0, rank: int | None = RANK
) -> HybridLearner:
    """Continue training `model`. `sample` shapes a readout where it has none; no `rank` frees all weights."""
    if isinstance(model.spec, TableSpec):
        return TableLearner(model.spec, model.folds)
    if isinstance(model.spec, ExportSpec):
        raise ModelError(
            f"{model.spec.source} runs from an ONNX export, whose weights cannot be trained. "
            "Fit its head alone, with --head-only."
        )
    return AdaptedEncoder(model.spec, model.adapter, sample, seed, model.folds, rank)


class AdaptedEncoder(HybridLearner):
    def __init__(
        self,
        spec: EncoderSpec,
        start: Adapter,
        sample: Sequence[str],
        seed: int = 0,
        folds: bool = False,
        rank: int | None = RANK,
    ) -> None:
        if spec.pooling not in (("mean",), ("cls",)) or any(spec.after_pooling):
            raise ModelError(
                f"An adapter needs plain mean or CLS pooling, which {spec.source} does not have. "
                "Fit its head alone, with --head-only."
            )
        super().__init__(folds)
        torch.manual_seed(seed)
        self.spec, self.splitter, self.identity = spec, Splitter(spec), spec.identity + start.digest
        self.transformer = Transformer(spec, start, rank)
        self.readout = torch.nn.Linear(2 * spec.width, TOKEN_WIDTH + 1)
        self.to(best_device())
        if readout := start.readout:
            self.readout.load_state_dict(
                dict(zip(("weight", "bias"), map(torch.tensor, readout), strict=True))
            )
        else:
            self._start_readout(self.as_read([text[:SAMPLED_CHARACTERS] for text in sample]))

    def export(self, scratch: Path) -> tuple[EncoderSpec, Adapter]:
        spec, arrays = self.spec, self.transformer.arrays()
        if WORD_EMBEDDINGS in arrays:
            shutil.copytree(spec.weights.parent, scratch, dirs_exist_ok=True)
            save_arrays(
                {name: value.numpy() for name, value in arrays.items()}, scratch / "model.safetensors"
            )
            spec, arrays = read_spec(FolderSource(scratch)), {}
        arrays |= self.readout.state_dict(prefix="readout.")
        return spec, Adapter({name: value.half().cpu().numpy() for name, value in arrays.items()})

    def read(self, texts: Sequence[str]) -> Read:
        sentences, states, lengths = self._states(texts)
        return Read(sentences, self.readout(states), lengths)

    def _states(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The pooled vectors, each piece's last and first state, and how many pieces each text has."""
        spec, split = self.spec, self.splitter.split(texts)
        windows = Windows.cut(split.ids, split.opening, self.splitter.closing, spec.window)
        inputs = [
            [*windows.opening, *windows.pieces.run(row).tolist(), *windows.closing]
            for row in range(len(windows))
        ]
        last, first, starts = self.transformer(inputs)

        skipped = unpooled(spec, len(split.opening))
        sizes = np.ones(len(windows), np.int64) if spec.pooling == ("cls",) else windows.lengths - skipped
        pooled = Ragged.counting(sizes, np.add(starts, skipped))
        own = Ragged.counting(windows.pieces.lengths, np.add(starts, len(split.opening)))
        bags, bag_starts, rows, lengths = (
            torch.from_numpy(values).to(last.device)
            for values in (
                pooled.values,
                pooled.offsets[:-1][windows.is_first],
                own.values,
                split.ids.lengths,
            )
        )
        sentences = embedding_bag(bags, last, bag_starts, mode="mean")[:, : spec.truncated_width]
        return sentences, embedding(rows, torch.cat([last, first], 1)), lengths

    @torch.no_grad()
    def _start_readout(self, sample: Sequence[str]) -> None:
        """Begin with the main directions of the last states, less of the first's, and even weights."""
        states = torch.cat(
            [self._states(sample[start : start + 64])[1] for start in range(0, len(sample), 64)]
        )
        centre = states.mean(0)
        self.readout.weight.zero_()
        self.readout.bias.zero_()
        for half, share in ((slice(0, self.spec.width), 1.0), (slice(self.spec.width, None), 0.5)):
            centred = (states - centre)[:, half]
            directions = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :TOKEN_WIDTH].T
            spread = (centred @ directions.T).square().sum(1).mean().sqrt()
            self.readout.weight[: len(directions), half] = directions * share * TOKEN_WIDTH**0.5 / spread
        self.readout.bias -= self.readout.weight @ centre
