"""An encoder that runs an ONNX export."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from samesay.encoders.exported.spec import ExportSpec
from samesay.encoders.network import Network
from samesay.encoders.runtime import start_session
from samesay.errors import ModelError

# However many threads there are, only so many hold a long window's attention.
_LONG_WINDOW, _LONG_AT_ONCE = 512, 2
_PROBE_WINDOWS, _PROBE_LENGTH = 3, 7
# A GPU chooses its kernels by the batch's size, and so rounds in other ways.
_TOLERANCES = {"cpu": 0, "cuda": 1e-4}


class Export(Network):
    """Only equally long windows run together, so there is no padding for a graph to treat in its own way."""

    precision = "onnx"

    def __init__(self, spec: ExportSpec, device: str = "cpu", threads: int | None = None) -> None:
        super().__init__(spec, device, threads)
        self.spec, self._arguments = spec, (spec, device, threads)
        self.identity, self._token_width = f"{spec.identity} exported {spec.window}", spec.width
        self._long_windows = threading.BoundedSemaphore(_LONG_AT_ONCE)
        try:
            # All threads share it, as a copy of the weights may take gigabytes.
            self._session = start_session(spec.weights, device, optimise=True)
        except ModelError:
            raise
        except Exception as error:  # The runtime's errors have no common type.
            raise ModelError(f"ONNX Runtime cannot open {spec.weights}: {error!s:.400}") from error

        length = min(_PROBE_LENGTH, spec.window)
        probe = np.linspace(0, spec.vocabulary // 2, _PROBE_WINDOWS * length, dtype=np.int64)
        probe = probe.reshape(-1, length)
        alone = self._one_by_one(probe, 0)
        self.width = alone[0].shape[1]
        self._runs_together = self._agrees(probe, alone, _TOLERANCES[device])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def _agrees(self, ids: np.ndarray, alone: tuple[np.ndarray, ...], tolerance: float) -> bool:
        """A graph may refuse a batch, or quantise it with one scale and so tie each text to the others."""
        try:
            pairs = zip(self._together(ids, 0), alone, strict=True)
        except ModelError:
            return False
        return all(np.abs(one - other).max() <= tolerance * np.abs(other).max() for one, other in pairs)

    def _run(self, groups: Sequence[np.ndarray], opening: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for ids in groups:
            is_long = ids.shape[1] > _LONG_WINDOW
            # A product of one row takes another kernel, which rounds in another way.
            together = self._runs_together and ids.shape[1] > 1 and not is_long
            with self._long_windows if is_long else nullcontext():
                outputs = (self._together if together else self._one_by_one)(ids, opening)
            yield outputs

    def _one_by_one(self, ids: np.ndarray, opening: int) -> tuple[np.ndarray, np.ndarray]:
        pooled, states = zip(*(self._together(row, opening) for row in ids[:, None]), strict=True)
        return np.concatenate(pooled), np.concatenate(states)

    def _together(self, ids: np.ndarray, opening: int) -> tuple[np.ndarray, np.ndarray]:
        spec = self.spec
        try:
            outputs = self._session.run([spec.states, *filter(None, [spec.pooled])], self._feed(ids))
        except Exception as error:  # As above.
            raise ModelError(f"{spec.weights} failed on {ids.shape[1]} tokens: {error!s:.400}") from error
        states, *pooled = (np.asarray(output, np.float32) for output in outputs)
        if states.shape != (*ids.shape, spec.width):
            raise ModelError(
                f"{spec.weights} gives {spec.states} in the shape {states.shape}, not {spec.width} "
                "numbers for each token."
            )
        return pooled[0][:, : spec.truncated_width] if pooled else self._pooler(states, opening), states

    def _feed(self, ids: np.ndarray) -> dict[str, np.ndarray]:
        by_token = {
            "input_ids": ids,
            "attention_mask": 1,
            "token_type_ids": 0,
            "position_ids": np.arange(ids.shape[1]) + self.spec.first_position,
        }
        # The rest are a decoder's past, which is empty as its length is open, and its switch, which is off.
        return {
            name: np.full(ids.shape, by_token[name], taken.dtype)
            if name in by_token
            else np.zeros((len(ids), *taken.shape[1:]) if len(taken.shape) > 1 else 1, taken.dtype)
            for name, taken in self.spec.inputs.items()
        }
