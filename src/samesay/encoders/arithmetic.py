"""Where an encoder runs, and in which numbers."""

from dataclasses import dataclass
from typing import Self

from samesay.errors import InputError

# The default comes first.
_PRECISIONS = {"cpu": ("int8", "fp32"), "cuda": ("fp16", "fp32")}


@dataclass(frozen=True)
class Arithmetic:
    device: str
    precision: str

    @classmethod
    def choose(cls, device: str = "cpu", precision: str | None = None) -> Self:
        if device not in _PRECISIONS:
            raise InputError(
                f"Unknown device {device!r}. Choose cpu or cuda; CUDA_VISIBLE_DEVICES picks the GPU."
            )
        offered = _PRECISIONS[device]
        if precision not in (None, *offered):
            raise InputError(f"Unknown precision {precision!r} for {device}. Choose {' or '.join(offered)}.")
        return cls(device, precision or offered[0])
