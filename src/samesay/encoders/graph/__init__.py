"""Building an encoder's ONNX graph straight from its weights."""

import numpy as np
from onnx import TensorProto, helper

from samesay.encoders.graph.blocks import read_blocks, read_norm
from samesay.encoders.graph.calibration import calibrate
from samesay.encoders.graph.layers import Layers
from samesay.encoders.graph.nodes import Nodes
from samesay.encoders.plan import GraphPlan
from samesay.encoders.tokens import Splitter
from samesay.encoders.weights import Weights


def build_graph(plan: GraphPlan, splitter: Splitter, seven_bits: bool) -> bytes:
    """The graph takes a `Feeder`'s inputs. It gives each token's last state, and then its own vector."""
    spec, precision, weights = plan.spec, plan.arithmetic.precision, Weights(plan.spec.weights)
    opening, blocks = read_norm(weights, "embeddings.LayerNorm"), read_blocks(plan, weights)
    if precision == "int8":
        blocks = calibrate(spec, splitter, opening, blocks)

    layers = Layers(spec, precision, seven_bits)
    states = [layers.norm(layers.inputs, opening)]
    for block in blocks:
        states.append(layers.block(states[-1], block).outputs)
    return layers.finish(states[-1], _token_vectors(plan, layers, states))


def build_probe() -> bytes:
    """Multiplies 64 columns of `levels` by the largest signed weights."""
    node = Nodes([helper.make_tensor_value_info("levels", TensorProto.UINT8, ["rows", 64])])
    return node.finish(node("MatMulInteger", "levels", np.full((64, 64), 127, np.int8)))


def _token_vectors(plan: GraphPlan, layers: Layers, states: list[str]) -> str:
    node, number = layers.node, layers.number
    if plan.mean_of_layers:
        return node("Div", node("Sum", *states[1:]), number(len(states) - 1))
    if (readout := plan.adapter.readout) is None:
        return states[-1]
    from_last, from_first = np.split(number(readout[0]).T, 2)
    both = node("Add", node("MatMul", states[-1], from_last), node("MatMul", states[0], from_first))
    return node("Add", both, number(readout[1]))
