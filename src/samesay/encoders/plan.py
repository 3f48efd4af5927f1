"""What a graph is built from, and where it runs."""

from dataclasses import dataclass
from hashlib import sha256

from samesay.encoders.adapter import Adapter
from samesay.encoders.spec import EncoderSpec
from samesay.errors import InputError

PRECISIONS = {"cpu": ("int8", "fp32"), "cuda": ("fp16", "fp32")}
"""What each device computes in, the default first."""

# Raise it when the quick precisions round in another way, so that saved indexes are prepared again.
_ROUNDING = "rounded 2"


@dataclass(frozen=True)
class Arithmetic:
    device: str = "cpu"
    precision: str = "int8"

    @classmethod
    def choose(cls, device: str, precision: str | None) -> "Arithmetic":
        if device not in PRECISIONS:
            raise InputError(
                f"Unknown device {device!r}. Choose cpu or cuda; CUDA_VISIBLE_DEVICES picks the GPU."
            )
        offered = PRECISIONS[device]
        if precision not in (None, *offered):
            raise InputError(f"Unknown precision {precision!r} for {device}. Choose {' or '.join(offered)}.")
        return cls(device, precision or offered[0])


@dataclass(frozen=True)
class GraphPlan:
    spec: EncoderSpec
    adapter: Adapter
    arithmetic: Arithmetic = Arithmetic()
    mean_of_layers: bool = False
    """Give each token the mean of all blocks' states, rather than the last one or its readout."""

    @property
    def identity(self) -> str:
        """The same on every device, so that an index built on one opens on another."""
        rounding = "fp32" if self.arithmetic.precision == "fp32" else _ROUNDING
        parts = (self.spec.identity, self.adapter.digest, rounding, self.mean_of_layers)
        return sha256(repr(parts).encode()).hexdigest()
