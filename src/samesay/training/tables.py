"""Training a table of piece vectors as a meaning model."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import embedding, embedding_bag, softplus

from samesay.encoders.adapter import Adapter
from samesay.encoders.source import FolderSource
from samesay.encoders.table import TABLE_FILE, TOKEN_WIDTH, VECTORS, WEIGHTS, TableSpec, read_table_spec
from samesay.encoders.tokens import Splitter
from samesay.encoders.weights import Weights, as_bytes
from samesay.storage.arrays import save_arrays
from samesay.training.loop import best_device
from samesay.training.objective import HybridLearner, Read

# Adam moves every number about as far, and a weight must move further than one number of a unit vector.
_WEIGHT_GAIN = 8.0


def write_table(folder: Path, tokenizer: Path, vectors: np.ndarray, weights: np.ndarray) -> TableSpec:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    save_arrays(as_bytes(VECTORS, vectors) | {WEIGHTS: weights.astype(np.float16)}, folder / TABLE_FILE)
    return read_table_spec(FolderSource(folder))


class TableLearner(HybridLearner):
    """Each row holds a piece's direction, then its log weights in the sentence and in the alignment."""

    def __init__(self, spec: TableSpec, folds: bool) -> None:
        super().__init__(folds)
        self.spec, self.splitter, self.identity = spec, Splitter(spec), spec.identity
        stored = Weights(spec.weights)
        vectors, weights = torch.from_numpy(stored[VECTORS]), torch.from_numpy(stored[WEIGHTS])
        lengths = vectors.norm(dim=1, keepdim=True).clamp(min=1e-6)
        logs = torch.cat([lengths, weights[:, None].expm1()], 1).log() / _WEIGHT_GAIN
        rows = torch.cat([vectors / lengths, logs], 1).to(best_device())
        self.table = torch.nn.Embedding.from_pretrained(rows, freeze=False, sparse=True)
        self.to(best_device())

    def read(self, texts: Sequence[str]) -> Read:
        ids = self.splitter.split(texts).ids
        distinct, places, starts, lengths = (
            torch.from_numpy(values).to(best_device())
            for values in (*np.unique(ids.values, return_inverse=True), ids.offsets[:-1], ids.lengths)
        )
        vectors, log_weights = self._unpack(self.table(distinct))
        tokens = embedding(places, torch.cat([vectors[:, :TOKEN_WIDTH], log_weights[:, None]], 1))
        return Read(embedding_bag(places, vectors, starts, mode="sum"), tokens, lengths)

    def export(self, scratch: Path) -> tuple[TableSpec, Adapter]:
        vectors, log_weights = self._unpack(self.table.weight.detach().cpu())
        weights = softplus(log_weights).numpy() + 1e-4
        return write_table(scratch, self.spec.tokenizer, vectors.numpy(), weights), Adapter({})

    @staticmethod
    def _unpack(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return rows[:, :-2] * (_WEIGHT_GAIN * rows[:, -2:-1]).exp(), _WEIGHT_GAIN * rows[:, -1]
