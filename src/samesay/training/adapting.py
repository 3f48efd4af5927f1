"""The trainable twin of the engine: a frozen encoder with low-rank updates and a token readout."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

import torch
from torch.nn.functional import linear, normalize, softplus
from transformers import AutoModel
from transformers.utils import logging

from samesay.encoders.adapter import Adapter
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.tokens import Splitter
from samesay.errors import ModelError
from samesay.text import normalise
from samesay.training.examples import Pair, texts_of
from samesay.training.loop import Learner, best_device

RANK = 16
TOKEN_WIDTH = 64
_ADAPTED = ("attention.self.query", "attention.self.value", "intermediate.dense", "output.dense")
_ROW_STEP = 16
SAMPLED_CHARACTERS = 300
"""How much of a text is read to choose starting weights."""


class LowRankLinear(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(RANK, frozen.in_features) * frozen.in_features**-0.5)
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        flat = inputs.flatten(0, -2)
        outputs = self.frozen(flat).addmm_(linear(flat, self.down.to(flat.dtype)), self.up.to(flat.dtype).T)
        return outputs.unflatten(0, inputs.shape[:-1])


def load_transformer(spec: EncoderSpec, dtype: torch.dtype) -> torch.nn.Module:
    # Its report of the unused pooler, and its progress bar, would only alarm. The settings are the caller's.
    with ExitStack() as stack:
        stack.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        if logging.is_progress_bar_enabled():
            stack.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()
        # On a CPU the backward pass of plain attention is more than twice as quick as the fused one's.
        return AutoModel.from_pretrained(
            spec.weights.parent, dtype=dtype, attn_implementation="eager", add_pooling_layer=False
        )


def quickest_dtype() -> torch.dtype:
    if best_device().type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class LowRankEncoder(Learner):
    """A frozen encoder with trainable low-rank updates."""

    def __init__(self, spec: EncoderSpec, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.spec, self.splitter, self.identity = spec, Splitter(spec), spec.identity
        transformer = load_transformer(spec, quickest_dtype()).requires_grad_(False)
        self.embeddings, self.encoder = transformer.embeddings, transformer.encoder
        for block in self.encoder.layer:
            for name in _ADAPTED:
                block.set_submodule(name, LowRankLinear(block.get_submodule(name)))

    def train(self, mode: bool = True) -> Self:
        """Dropout stays off: on a CPU it would take longer than the matrix products."""
        return super().train(False)

    def adapter(self) -> Adapter:
        return Adapter({name: value.detach().half().cpu().numpy() for name, value in self.trained().items()})

    def _run(self, windows: list[list[int]]) -> tuple[torch.Tensor, list[int]]:
        """Pack windows into rows, masked from each other, so that little time goes on padding."""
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
        ids, steps, owners = table.view(3, -1, length).to(best_device())
        first = self.embeddings(
            input_ids=ids, position_ids=steps + self.spec.first_position, token_type_ids=torch.zeros_like(ids)
        )
        apart = (owners[:, None, :, None] != owners[:, None, None, :]).to(first.dtype) * -1e4
        last = self.encoder(first, attention_mask=apart)[0]
        return torch.cat([last, first], -1).flatten(0, 1).float(), starts


class AdaptedEncoder(LowRankEncoder):
    """Scores a pair by the mean of its sentence cosine and its weighted alignment."""

    def __init__(self, spec: EncoderSpec, start: Adapter, sample: Sequence[str], seed: int = 0) -> None:
        """Continue from `start`. Where that has no readout, `sample` shapes a new one."""
        if spec.pooling not in (("mean",), ("cls",)) or any(spec.after_pooling):
            raise ModelError(
                f"An adapter needs plain mean or CLS pooling, which {spec.source} does not have. "
                "Fit its head alone, with --head-only."
            )
        super().__init__(spec, seed)
        self.identity += start.digest
        self.readout = torch.nn.Linear(2 * spec.width, TOKEN_WIDTH + 1)
        self.load_state_dict(
            {name: torch.tensor(array) for name, array in start.arrays.items()}, strict=False
        )
        self.to(best_device()).eval()
        if start.readout is None:
            self._start_readout([text[:SAMPLED_CHARACTERS] for text in sample])

    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        return self.terms(pairs).mean(0)

    def loss(self, pairs: Sequence[Pair], ratings: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        """1 − Pearson, for each term and for their mean. The head sets the scale afterwards."""
        terms = self.terms(pairs)
        series = torch.cat([terms, terms.mean(0, keepdim=True), ratings[None]])
        centred = normalize(
            (series - (series * weights).sum(1, keepdim=True)) * weights.sqrt(), dim=1, eps=1e-4
        )
        return 1 - (centred[:-1] @ centred[-1]).mean()

    def terms(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """Two rows: the sentence cosines and the alignments."""
        texts = texts_of(pairs)
        states, pooled, aligned = self._states(texts)
        sentences = normalize((states[..., : self.spec.width] * pooled[..., None]).sum(1), dim=-1)
        outputs = self.readout(states)
        tokens = normalize(outputs[..., :-1], dim=-1)
        weights = normalize(softplus(outputs[..., -1]) * aligned, p=1, dim=-1)

        row_of = {text: row for row, text in enumerate(texts)}
        left, right = [row_of[pair.left] for pair in pairs], [row_of[pair.right] for pair in pairs]
        cosines = (tokens[left] @ tokens[right].mT).masked_fill(
            ~(aligned[left, :, None] & aligned[right, None]), -1
        )
        alignment = (cosines.amax(2) * weights[left]).sum(1) + (cosines.amax(1) * weights[right]).sum(1)
        return torch.stack([(sentences[left] * sentences[right]).sum(1), alignment / 2])

    def _states(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Each token's last and first state, padded by text, with masks of those pooled and those aligned."""
        split = self.splitter.split([normalise(text) for text in texts])
        windows = [self.splitter.windows(pieces) for pieces in split]
        states, starts = self._run([window for of_text in windows for window in of_text])

        places, pooled, aligned = [], [], []
        next_start = iter(starts)
        for pieces, of_text in zip(split, windows, strict=True):
            steps = torch.cat([torch.arange(len(window)) for window in of_text])
            ends = torch.tensor([len(window) for window in of_text for _ in window])
            places.append(torch.cat([next(next_start) + torch.arange(len(window)) for window in of_text]))
            first = 0 if self.spec.pool_prompt or not self.spec.prompt else len(pieces.opening)
            pooled.append(steps == first if self.spec.pooling == ("cls",) else steps >= first)
            aligned.append((steps >= len(pieces.opening)) & (steps < ends - len(self.splitter.closing)))
        place, pool, align = (
            torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(states.device)
            for rows in (places, pooled, aligned)
        )
        return torch.nn.functional.embedding(place, states), pool, align

    @torch.no_grad()
    def _start_readout(self, sample: Sequence[str]) -> None:
        """Begin with the main directions of the last states, less of the first's, and even weights."""
        batches = [self._states(sample[start : start + 64]) for start in range(0, len(sample), 64)]
        states = torch.cat([states[aligned] for states, _, aligned in batches])
        centre = states.mean(0)
        self.readout.weight.zero_()
        self.readout.bias.zero_()
        for half, share in ((slice(0, self.spec.width), 1.0), (slice(self.spec.width, None), 0.5)):
            centred = (states - centre)[:, half]
            directions = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :TOKEN_WIDTH].T
            spread = (centred @ directions.T).square().sum(1).mean().sqrt()
            self.readout.weight[: len(directions), half] = directions * share * TOKEN_WIDTH**0.5 / spread
        self.readout.bias -= self.readout.weight @ centre
