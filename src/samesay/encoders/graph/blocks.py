"""The weights of an encoder's blocks, with the adapter merged in."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from samesay.encoders.plan import GraphPlan
from samesay.encoders.spec import ACTIVATIONS
from samesay.encoders.weights import Weights


@dataclass(frozen=True)
class Linear:
    matrix: np.ndarray
    """In shape (outputs, inputs)."""

    bias: np.ndarray | None = None


@dataclass(frozen=True)
class Norm:
    scale: np.ndarray
    shift: np.ndarray


@dataclass(frozen=True)
class Block:
    """Attention's four projections, then the feed-forward layer's two."""

    query: Linear
    key: Linear
    value: Linear
    output: Linear
    attention_norm: Norm
    up: Linear
    activation: tuple[str, dict[str, Any]]
    down: Linear
    output_norm: Norm
    input_scales: np.ndarray | None = None
    attended_scales: np.ndarray | None = None
    """For int8: the static scale of each channel of the input, and of the attention's output."""


def read_norm(weights: Weights, name: str) -> Norm:
    return Norm(weights[f"{name}.weight"], weights[f"{name}.bias"])


def read_blocks(plan: GraphPlan, weights: Weights) -> Iterator[Block]:
    """One at a time, since together they may take gigabytes."""
    return (_read_block(plan, weights, f"encoder.layer.{layer}") for layer in range(plan.spec.layers))


def _read_block(plan: GraphPlan, weights: Weights, name: str) -> Block:
    def matrix(layer: str) -> np.ndarray:
        return plan.adapter.merged(f"{name}.{layer}", weights[f"{name}.{layer}.weight"])

    def bias(layer: str) -> np.ndarray:
        return weights[f"{name}.{layer}.bias"]

    # The key's bias cancels in the softmax, and the value's passes through it into the output projection's.
    output = matrix("attention.output.dense")
    carried = output.astype(np.float64) @ bias("attention.self.value")
    return Block(
        query=Linear(matrix("attention.self.query"), bias("attention.self.query")),
        key=Linear(matrix("attention.self.key")),
        value=Linear(matrix("attention.self.value")),
        output=Linear(output, bias("attention.output.dense") + carried),
        attention_norm=read_norm(weights, f"{name}.attention.output.LayerNorm"),
        up=Linear(matrix("intermediate.dense"), bias("intermediate.dense")),
        activation=ACTIVATIONS[plan.spec.activation],
        down=Linear(matrix("output.dense"), bias("output.dense")),
        output_norm=read_norm(weights, f"{name}.output.LayerNorm"),
    )
