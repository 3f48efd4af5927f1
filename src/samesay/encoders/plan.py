"""What a graph is built from."""

from dataclasses import dataclass
from hashlib import sha256

from samesay.encoders.adapter import Adapter
from samesay.encoders.spec import EncoderSpec
from samesay.errors import InputError

PRECISIONS = ("int8", "fp32")


@dataclass(frozen=True)
class GraphPlan:
    spec: EncoderSpec
    adapter: Adapter
    precision: str = "int8"
    mean_of_layers: bool = False
    """Give each token the mean of all blocks' states, rather than the last one or its readout."""

    def __post_init__(self) -> None:
        if self.precision not in PRECISIONS:
            raise InputError(f"Unknown precision {self.precision!r}. Choose {' or '.join(PRECISIONS)}.")

    @property
    def identity(self) -> str:
        parts = (self.spec.identity, self.adapter.digest, self.precision, self.mean_of_layers)
        return sha256(repr(parts).encode()).hexdigest()
