"""What a graph is built from, and where it runs."""

from dataclasses import dataclass
from hashlib import sha256

from samesay.encoders.adapter import Adapter
from samesay.encoders.arithmetic import Arithmetic
from samesay.encoders.spec import EncoderSpec

# Raise it when the quick precisions round in another way, so that saved indexes are prepared again.
_ROUNDING = "rounded 2"


@dataclass(frozen=True)
class GraphPlan:
    spec: EncoderSpec
    adapter: Adapter
    arithmetic: Arithmetic
    mean_of_layers: bool = False
    """Give each token the mean of all blocks' states, rather than the last one or its readout."""

    @property
    def identity(self) -> str:
        """The same on every device, so that an index built on one opens on another."""
        rounding = "fp32" if self.arithmetic.precision == "fp32" else _ROUNDING
        parts = (self.spec.identity, self.adapter.digest, rounding, self.mean_of_layers)
        return sha256(repr(parts).encode()).hexdigest()
