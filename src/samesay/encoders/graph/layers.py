"""An encoder's layers as nodes, in any precision.

No operation mixes values of different windows, which is why a score does not depend on its batch.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper

from samesay.encoders.graph.blocks import Block, Linear, Norm
from samesay.encoders.graph.nodes import Nodes
from samesay.encoders.spec import EncoderSpec

_MIDDLE = 128
# No activation falls below -0.28, so its outputs can have nearly all 256 levels above zero.
_ACTIVATION_FLOOR, _ACTIVATION_ZERO = 0.28, 16


@dataclass(frozen=True)
class Stages:
    """The names of a block's values, in the order in which it computes them."""

    context: str
    attended: str
    projected: str
    activated: str
    outputs: str


@dataclass(frozen=True)
class _Operand:
    """The left side of a matrix product. In int8 it stands for `(values - zero) * scales * token_scales`."""

    values: str
    zero: int = _MIDDLE
    scales: np.ndarray | None = None
    token_scales: str | None = None


class Layers:
    def __init__(self, spec: EncoderSpec, precision: str, seven_bits: bool = False) -> None:
        self._spec, self._quantised, self._largest_weight = (
            spec,
            precision == "int8",
            63 if seven_bits else 127,
        )
        self._number_type = np.dtype(np.float16 if precision == "fp16" else np.float32)
        self._tensor_type = helper.np_dtype_to_tensor_dtype(self._number_type)
        self.node = Nodes(
            [
                helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["tokens", spec.width]),
                helper.make_tensor_sequence_value_info("queries", TensorProto.INT64, None),
                helper.make_tensor_sequence_value_info("keys", TensorProto.INT64, None),
            ]
        )
        self.inputs = self.node("Cast", "embedded", to=self._tensor_type)

    def finish(self, *outputs: str) -> bytes:
        return self.node.finish(*(self.node("Cast", output, to=TensorProto.FLOAT) for output in outputs))

    def number(self, values: ArrayLike) -> np.ndarray:
        return np.asarray(values, self._number_type)

    def block(self, inputs: str, block: Block) -> Stages:
        operand = self._operand(inputs, block.input_scales)
        context = self._attend(
            *(self._linear(operand, part) for part in (block.query, block.key, block.value))
        )
        # Add and LayerNormalization apart are eight times as quick on a CPU as the runtime's fusion of them.
        summed = self.node("Add", self._linear(self._operand(context), block.output), inputs)
        attended = self.norm(summed, block.attention_norm)

        projected = self._linear(self._operand(attended, block.attended_scales), block.up)
        activated = self.node(block.activation[0], projected, **block.activation[1])
        summed = self.node("Add", self._linear(self._activated_operand(activated), block.down), attended)
        return Stages(context, attended, projected, activated, self.norm(summed, block.output_norm))

    def norm(self, inputs: str, norm: Norm) -> str:
        scale, shift = self.number(norm.scale), self.number(norm.shift)
        return self.node("LayerNormalization", inputs, scale, shift, epsilon=float(self._spec.epsilon))

    def _attend(self, *projections: str) -> str:
        """Scaled dot-product attention, in a loop over the `Feeder`'s runs of queries."""
        node, width = self.node, self._spec.width
        head_width = width // self._spec.heads
        by_head = [node("Reshape", projected, np.array([-1, head_width])) for projected in projections]
        turn, going, done = (node.new_name("loop") for _ in range(3))
        takes = [
            helper.make_tensor_value_info(turn, TensorProto.INT64, []),
            helper.make_tensor_value_info(going, TensorProto.BOOL, []),
            helper.make_tensor_sequence_value_info(done, self._tensor_type, None),
        ]
        node.graph = body = helper.make_graph([], turn, takes, [])
        queries, keys = node("SequenceAt", "queries", turn), node("SequenceAt", "keys", turn)
        query, key, value = map(partial(node, "Gather"), by_head, (queries, keys, keys))
        weights = node("Softmax", node("FusedMatMul", query, key, transB=1, alpha=head_width**-0.5))
        context = node("Transpose", node("MatMul", weights, value), perm=[0, 2, 1, 3])
        node.give(
            node("Identity", going),
            node("SequenceInsert", done, node("Reshape", context, np.array([-1, width]))),
        )

        node.graph = node.model.graph
        turns, nothing = node("SequenceLength", "keys"), node("SequenceEmpty", dtype=self._tensor_type)
        return node("ConcatFromSequence", node("Loop", turns, np.True_, nothing, body=body), axis=0)

    def _operand(self, values: str, scales: np.ndarray | None = None) -> _Operand:
        """In int8, values with no `scales` are already divided by theirs."""
        if not self._quantised:
            return _Operand(values)
        # The runtime's own quantisation by channel is a hundred times as slow as these two nodes.
        levels = values if scales is None else self.node("Mul", values, self.number(1 / scales))
        return _Operand(self.node("QuantizeLinear", levels, np.float32(1), np.uint8(_MIDDLE)), scales=scales)

    def _activated_operand(self, values: str) -> _Operand:
        """Activations are too sparse and peaked for static scales, so each token gets its own."""
        if not self._quantised:
            return _Operand(values)
        node, columns, zero = self.node, np.array([1]), _ACTIVATION_ZERO
        peaks = node("ReduceMax", values, columns, keepdims=0)
        scales = node(
            "Max", node("Mul", peaks, np.float32(1 / (255 - zero))), np.float32(_ACTIVATION_FLOOR / zero)
        )
        levels = node(
            "QuantizeLinear", values, scales, node("Expand", np.uint8(zero), node("Shape", scales)), axis=0
        )
        return _Operand(levels, zero, token_scales=node("Unsqueeze", scales, columns))

    def _linear(self, operand: _Operand, linear: Linear) -> str:
        bias = None if linear.bias is None else self.number(linear.bias)
        if not self._quantised:
            product = self.node("MatMul", operand.values, self.number(linear.matrix.T))
        elif operand.token_scales is None:
            return self._integer_product(operand, linear.matrix, bias)
        else:
            # The runtime would multiply a bias of its own by the tokens' scales.
            product = self._integer_product(operand, linear.matrix, None)
        return product if bias is None else self.node("Add", product, bias)

    def _integer_product(self, operand: _Operand, matrix: np.ndarray, bias: np.ndarray | None) -> str:
        weights = self.number(matrix if operand.scales is None else matrix * operand.scales).T
        scales = np.maximum(np.abs(weights).max(axis=0) / self._largest_weight, 1e-12)
        return self.node(
            "MatMulIntegerToFloat",
            operand.values,
            np.rint(weights / scales).astype(np.int8),
            operand.token_scales or np.float32(1),
            scales,
            np.uint8(operand.zero),
            "",
            "" if bias is None else bias,
        )
