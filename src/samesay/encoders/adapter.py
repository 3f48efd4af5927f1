"""Small fitted weights that specialise an encoder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np


@dataclass(frozen=True)
class Adapter:
    """Low-rank updates, and a readout from each token's states to a short vector and a weight.

    `<layer>.down` and `<layer>.up` add `up @ down` to that layer's weight. `readout.weight` and
    `readout.bias` map a token's last state, joined to its first, to its vector and then its log weight.
    """

    arrays: Mapping[str, np.ndarray]

    @cached_property
    def digest(self) -> str:
        digest = sha256()
        for name in sorted(self.arrays):
            digest.update(name.encode() + self.arrays[name].tobytes())
        return digest.hexdigest()

    def merged(self, layer: str, weight: np.ndarray) -> np.ndarray:
        if f"{layer}.up" not in self.arrays:
            return weight
        # float64 sums of float16 products round alike on every machine, and so then do the int8 weights.
        up, down = (self.arrays[f"{layer}.{half}"].astype(np.float64) for half in ("up", "down"))
        return (weight + up @ down).astype(np.float32)

    @cached_property
    def readout(self) -> tuple[np.ndarray, np.ndarray] | None:
        if "readout.weight" not in self.arrays:
            return None
        return self.arrays["readout.weight"].astype(np.float32), self.arrays["readout.bias"].astype(
            np.float32
        )
