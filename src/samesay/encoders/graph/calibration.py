"""Readying blocks for int8, from what their values are on a sample.

Static quantisation scales cost no time when the graph runs, and cannot tie a text to its batch.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from samesay.encoders.graph.blocks import Block, Linear, Norm
from samesay.encoders.graph.layers import Layers
from samesay.encoders.graph.sample import sample_feed
from samesay.encoders.runtime import start_session
from samesay.encoders.spec import EncoderSpec
from samesay.encoders.tokens import Splitter

# Chosen for the least change of dev scores from fp32.
_HEADROOM, _OWN_SHARE = 1.2, 0.7

# GELU(x) is close to _GAIN * SiLU(_SLOPE * x + _SHIFT) plus a constant, and SiLU runs three times as fast.
_SLOPE, _SHIFT, _GAIN = 1.67, -0.048, 0.613
# L2 regularisation, which holds near _GAIN the gain of a unit that the sample hardly stirs.
_L2 = 0.01
_SILU = ("QuickGelu", {"alpha": 1.0})


def calibrate(
    spec: EncoderSpec, splitter: Splitter, opening: Norm, blocks: Iterable[Block]
) -> Iterator[Block]:
    """Each block, rewritten for int8. The sample passes through the exact blocks, one at a time."""
    feed = sample_feed(spec, splitter)
    layers = Layers(spec, "fp32")
    (states,) = start_session(layers.finish(layers.norm(layers.inputs, opening))).run(None, feed)
    for block in blocks:
        layers = Layers(spec, "fp32")
        session = start_session(layers.finish(*vars(layers.block(layers.inputs, block)).values()))
        context, attended, projected, activated, outputs = session.run(None, feed | {"embedded": states})
        if block.activation[0] == "Gelu":
            block = _with_silu(block, projected, activated)
        # Attention only averages the values, so they can be divided by the context's scales from the start.
        context_scales = _scales(context)
        yield replace(
            block,
            value=Linear(block.value.matrix / context_scales[:, None]),
            output=Linear(block.output.matrix * context_scales, block.output.bias),
            input_scales=_scales(states),
            attended_scales=_scales(attended),
        )
        states = outputs


def _scales(values: np.ndarray) -> np.ndarray:
    """A few channels are ten times as large as the rest, and would crowd them out of their levels.

    Scales in proportion to each channel's peak would hand that trouble to the weights. A geometric mean with
    the highest peak shares it out, and leaves most channels room for values far beyond the sample's.
    """
    peaks = np.maximum(np.abs(values).max(axis=0), 1e-6)
    return _HEADROOM * peaks**_OWN_SHARE * peaks.max() ** (1 - _OWN_SHARE) / 127


def _with_silu(block: Block, projected: np.ndarray, activated: np.ndarray) -> Block:
    """Replace GELU by SiLU, with each unit's gain and offset fitted by least squares."""
    assert block.up.bias is not None
    sloped = _SLOPE * projected + _SHIFT
    silu = sloped * (1 + np.tanh(sloped / 2)) / 2
    means = silu.mean(axis=0)
    silu -= means
    gains = ((silu * activated).mean(axis=0) + _L2 * _GAIN) / (np.square(silu).mean(axis=0) + _L2)
    offsets = activated.mean(axis=0) - gains * means
    return replace(
        block,
        up=Linear(block.up.matrix * _SLOPE, block.up.bias * _SLOPE + _SHIFT),
        activation=_SILU,
        down=Linear(block.down.matrix * gains, block.down.bias + (block.down.matrix * offsets).sum(axis=1)),
    )
