"""The trainable twin of the engine's graph: an encoder with low-rank updates, or free in all its weights."""

import json
from collections.abc import Sequence

import torch
from torch.func import functional_call
from torch.nn.functional import linear
from transformers import AutoConfig, AutoModel

from samesay.encoders.adapter import Adapter
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.weights import Weights
from samesay.training.loop import best_device

RANK = 16
_ADAPTED = ("attention.self.query", "attention.self.value", "intermediate.dense", "output.dense")
_ROW_STEP = 16


def quickest_dtype() -> torch.dtype:
    if best_device().type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class LowRankLinear(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(rank, frozen.in_features) * frozen.in_features**-0.5)
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        flat = inputs.flatten(0, -2)
        return self.frozen(flat).addmm_(linear(flat, self.down), self.up.T).unflatten(0, inputs.shape[:-1])


class Transformer(torch.nn.Module):
    """Its parameters have the names that the weights' file and an `Adapter` give them."""

    def __init__(self, spec: EncoderSpec, start: Adapter, rank: int | None = RANK) -> None:
        """Continue `start`'s updates at `rank`, or at their own if it is higher. None frees all weights."""
        super().__init__()
        self.spec, self.dtype = spec, quickest_dtype()
        settings = json.loads((spec.weights.parent / "config.json").read_bytes())
        with torch.device("meta"):
            # On a CPU the backward pass of plain attention is more than twice as quick as the fused one's.
            model = AutoModel.from_config(AutoConfig.for_model(**settings), attn_implementation="eager")
        self.embeddings, self.encoder = model.embeddings, model.encoder
        self.embeddings._buffers.clear()  # Default positions and types, which `forward` does not need.
        weights, dtype = Weights(spec.weights), self.dtype if rank else torch.float32
        arrays = {name: torch.from_numpy(weights[name]).to(dtype) for name in self.state_dict()}
        self.load_state_dict(arrays, assign=True)
        self.requires_grad_(not rank)
        self.embeddings.word_embeddings.sparse = True
        for layer, block in enumerate(self.encoder.layer if rank else ()):
            for name in _ADAPTED:
                begun = start.arrays.get(f"encoder.layer.{layer}.{name}.down", ())
                update = LowRankLinear(block.get_submodule(name), max(rank or 0, len(begun)))
                block.set_submodule(name, update)
                if len(begun):
                    update.down.data[: len(begun)] = torch.tensor(begun)
                    up = start.arrays[f"encoder.layer.{layer}.{name}.up"]
                    update.up.data[:, : len(begun)] = torch.tensor(up)
        self.eval()

    def train(self, mode: bool = True) -> "Transformer":
        """Dropout stays off: on a CPU it would take longer than the matrix products."""
        return super().train(False)

    def arrays(self) -> dict[str, torch.Tensor]:
        return {name: value.detach().cpu() for name, value in self.named_parameters() if value.requires_grad}

    def forward(self, windows: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor, list[int]]:
        """Each token's last and first state, and the row at which each window starts."""
        (ids, steps, owners), starts = _pack(windows)
        parts = self.embeddings
        summed = parts.word_embeddings(ids) + parts.position_embeddings(steps + self.spec.first_position)
        first = parts.LayerNorm(summed + parts.token_type_embeddings.weight[0]).to(self.dtype)
        apart = (owners[:, None, :, None] != owners[:, None, None, :]).to(self.dtype) * -1e4
        # Trained weights stay in float32, where small steps are not rounded away.
        quick = {name: value.to(self.dtype) for name, value in self.encoder.named_parameters()}
        last = functional_call(self.encoder, quick, (first,), {"attention_mask": apart})[0]
        return last.flatten(0, 1).float(), first.flatten(0, 1).float(), starts


def _pack(windows: Sequence[list[int]]) -> tuple[torch.Tensor, list[int]]:
    """Ids, positions and owners in rows that hold several windows, so that little time goes on padding."""
    length = -(-max(map(len, windows)) // _ROW_STEP) * _ROW_STEP
    filled: list[int] = []
    starts = [0] * len(windows)
    for index in sorted(range(len(windows)), key=lambda index: -len(windows[index])):
        size = len(windows[index])
        row = next((row for row, used in enumerate(filled) if used + size <= length), len(filled))
        if row == len(filled):
            filled.append(0)
        starts[index] = row * length + filled[row]
        filled[row] += size

    table = torch.zeros(3, len(filled) * length, dtype=torch.long)
    for owner, (start, window) in enumerate(zip(starts, windows, strict=True), 1):
        columns = [window, range(len(window)), [owner] * len(window)]
        table[:, start : start + len(window)] = torch.tensor(columns)
    return table.view(3, -1, length).to(best_device()), starts
