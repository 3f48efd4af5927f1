"""Building an encoder's ONNX graph straight from its weights.

The graph takes `embedded`, a row of summed embeddings for each token, with no padding. Only attention must
know where windows end. It runs once for each of `groups`: for equally long windows, the places of their
heads in shape (windows, heads, length). The outputs `last` and `tokens` have a row for each token. No
operation mixes values of different windows, which is why a score does not depend on its batch.
"""

from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, ValueInfoProto, helper, numpy_helper

from samesay.encoders.plan import GraphPlan
from samesay.encoders.spec import ACTIVATIONS
from samesay.encoders.weights import Weights

_CONTRIB_OPERATORS = {"FusedMatMul", "MatMulIntegerToFloat"}
# GELU never falls below -0.17, so its outputs can have nearly all 256 levels above zero.
_ACTIVATION_FLOOR, _ACTIVATION_ZERO = 0.17, 16


@dataclass(frozen=True)
class _Operand:
    """The left side of a matrix product. In int8: `(values - zero) * scales`, with a scale for each token."""

    values: str
    scales: str = ""
    zero: int = 0


def build_graph(plan: GraphPlan, unsigned_weights: bool) -> bytes:
    return _Builder(plan, unsigned_weights).build()


def build_probe() -> bytes:
    """Multiplies 64 columns of `levels` by the largest signed weights."""
    model = _empty_model([helper.make_tensor_value_info("levels", TensorProto.UINT8, ["rows", 64])], "sums")
    model.graph.initializer.append(numpy_helper.from_array(np.full((64, 64), 127, np.int8), "weights"))
    model.graph.node.append(helper.make_node("MatMulInteger", ["levels", "weights"], ["sums"]))
    return bytes(model.SerializeToString())


def _empty_model(takes: list[ValueInfoProto], *gives: str) -> ModelProto:
    return helper.make_model(
        helper.make_graph(
            [], "samesay", takes, [helper.make_empty_tensor_value_info(name) for name in gives]
        ),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )


class _Builder:
    def __init__(self, plan: GraphPlan, unsigned_weights: bool) -> None:
        self.plan, self.spec, self.unsigned_weights = plan, plan.spec, unsigned_weights
        self.weights = Weights(plan.spec.weights)
        takes = [
            helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["tokens", self.spec.width]),
            helper.make_tensor_sequence_value_info("groups", TensorProto.INT64, None),
        ]
        self.model = _empty_model(takes, "last", "tokens")
        self.graph = self.model.graph
        self.numbers = count()
        self.small_constants: dict[tuple[Any, ...], str] = {}
        if plan.precision == "int8":
            tokens = self.node("Shape", "embedded", end=1)
            self.zeros = {
                zero: self.node("Expand", np.uint8(zero), tokens) for zero in (128, _ACTIVATION_ZERO)
            }

    def build(self) -> bytes:
        states = [self.norm("embedded", "embeddings.LayerNorm")]
        for layer in range(self.spec.layers):
            states.append(self.block(states[-1], f"encoder.layer.{layer}"))
        for name, value in (("last", states[-1]), ("tokens", self.token_output(states))):
            self.model.graph.node.append(helper.make_node("Identity", [value], [name]))
        return bytes(self.model.SerializeToString())

    def token_output(self, states: list[str]) -> str:
        if self.plan.mean_of_layers:
            return self.node("Mean", *states[1:])
        if (readout := self.plan.adapter.readout) is None:
            return states[-1]
        from_last, from_first = np.split(readout[0].T, 2)
        last, first = self.node("MatMul", states[-1], from_last), self.node("MatMul", states[0], from_first)
        return self.node("Add", self.node("Add", last, first), readout[1])

    def block(self, inputs: str, name: str) -> str:
        attended = self.norm(
            self.node("Add", self.attention(inputs, name), inputs), f"{name}.attention.output.LayerNorm"
        )
        operator, attributes = ACTIVATIONS[self.spec.activation]
        hidden = self.node(
            operator, self.dense(self.operand(attended), f"{name}.intermediate.dense"), **attributes
        )
        outputs = self.dense(self.operand(hidden, activated=True), f"{name}.output.dense")
        # Add and LayerNormalization apart are eight times as quick as the runtime's fusion of them.
        return self.norm(self.node("Add", outputs, attended), f"{name}.output.LayerNorm")

    def attention(self, inputs: str, name: str) -> str:
        operand = self.operand(inputs)
        # The key's bias cancels in the softmax, and the value's passes through it into the output's.
        mixed = self.attend(
            self.dense(operand, f"{name}.attention.self.query"),
            self.product(operand, f"{name}.attention.self.key"),
            self.product(operand, f"{name}.attention.self.value"),
        )
        output = f"{name}.attention.output.dense"
        carried = self.matrix(output).astype(np.float64) @ self.weights[f"{name}.attention.self.value.bias"]
        bias = (self.weights[f"{output}.bias"] + carried).astype(np.float32)
        return self.node("Add", self.product(self.operand(mixed), output), bias)

    def attend(self, *projections: str) -> str:
        """Scaled dot-product attention, in a loop over the groups."""
        head_width = self.spec.width // self.spec.heads
        by_head = [self.node("Reshape", projected, np.array([-1, head_width])) for projected in projections]
        turn, going, done = (f"loop_{next(self.numbers)}" for _ in range(3))
        takes = [
            helper.make_tensor_value_info(turn, TensorProto.INT64, []),
            helper.make_tensor_value_info(going, TensorProto.BOOL, []),
            helper.make_tensor_sequence_value_info(done, TensorProto.FLOAT, None),
        ]
        self.graph = body = helper.make_graph([], turn, takes, [])
        places = self.node("SequenceAt", "groups", turn)
        query, key, value = (self.node("Gather", heads, places) for heads in by_head)
        weights = self.node("Softmax", self.node("FusedMatMul", query, key, transB=1, alpha=head_width**-0.5))
        mixed = self.node("Transpose", self.node("MatMul", weights, value), perm=[0, 2, 1, 3])
        joined = self.node(
            "SequenceInsert", done, self.node("Reshape", mixed, np.array([-1, self.spec.width]))
        )
        body.output.extend(map(helper.make_empty_tensor_value_info, (self.node("Identity", going), joined)))

        self.graph = self.model.graph
        turns, nothing = self.node("SequenceLength", "groups"), self.node("SequenceEmpty")
        return self.node("ConcatFromSequence", self.node("Loop", turns, np.True_, nothing, body=body), axis=0)

    def norm(self, inputs: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.node("LayerNormalization", inputs, scale, shift, epsilon=float(self.spec.epsilon))

    def operand(self, values: str, activated: bool = False) -> _Operand:
        if self.plan.precision != "int8":
            return _Operand(values)
        zero, least = (_ACTIVATION_ZERO, _ACTIVATION_FLOOR / _ACTIVATION_ZERO) if activated else (128, 1e-12)
        columns = np.array([1])
        peaks = self.node("ReduceMax", values if activated else self.node("Abs", values), columns, keepdims=0)
        scales = self.node("Max", self.node("Mul", peaks, np.float32(1 / (255 - zero))), np.float32(least))
        levels = self.node("QuantizeLinear", values, scales, self.zeros[zero], axis=0)
        return _Operand(levels, self.node("Unsqueeze", scales, columns), zero)

    def dense(self, operand: _Operand, layer: str) -> str:
        return self.node("Add", self.product(operand, layer), self.weights[f"{layer}.bias"])

    def product(self, operand: _Operand, layer: str) -> str:
        matrix = self.matrix(layer).T
        if self.plan.precision != "int8":
            return self.node("MatMul", operand.values, matrix)
        scales = np.maximum(np.abs(matrix).max(axis=0) / 127, 1e-12)
        levels = np.rint(matrix / scales)
        zeros = [np.uint8(operand.zero), np.uint8(128)] if self.unsigned_weights else [np.uint8(operand.zero)]
        levels = (levels + 128).astype(np.uint8) if self.unsigned_weights else levels.astype(np.int8)
        return self.node("MatMulIntegerToFloat", operand.values, levels, operand.scales, scales, *zeros)

    def matrix(self, layer: str) -> np.ndarray:
        return self.plan.adapter.merged(layer, self.weights[f"{layer}.weight"])

    def node(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(np.asarray(value)) for value in inputs]
        output = f"{operator}_{next(self.numbers)}"
        domain = "com.microsoft" if operator in _CONTRIB_OPERATORS else ""
        self.graph.node.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        if array.size <= 2:
            known = self.small_constants.setdefault((array.dtype, array.shape, array.tobytes()), name)
            if known != name:
                return known
        self.model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name
