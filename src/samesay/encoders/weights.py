"""An encoder's weights, by name, whatever prefix and number type they were saved with."""

import json
from pathlib import Path

import numpy as np

from samesay.errors import ModelError
from samesay.storage.arrays import map_arrays, require_finite
from samesay.storage.folders import reading

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
SCALES = ".row_scales"
SHARD_INDEX = "model.safetensors.index.json"


def as_bytes(name: str, matrix: np.ndarray) -> dict[str, np.ndarray]:
    """The arrays from which `Weights` reads `matrix` back, at a quarter of its size."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 127
    return {name: np.rint(matrix / scales[:, None]).astype(np.int8), name + SCALES: scales.astype(np.float32)}


def shard_names(index: Path) -> list[str]:
    with reading(index):
        return sorted(set(json.loads(index.read_bytes())["weight_map"].values()))


class Weights:
    def __init__(self, path: Path) -> None:
        """`path` is a safetensors file, or the index of some shards."""
        shards = [path.parent / name for name in shard_names(path)] if path.name == SHARD_INDEX else [path]
        arrays: dict[str, np.ndarray] = {}
        for shard in shards:
            with reading(shard):
                arrays |= map_arrays(shard)
        prefix = next(
            (name.removesuffix(WORD_EMBEDDINGS) for name in arrays if name.endswith(WORD_EMBEDDINGS)), ""
        )
        self._path = path
        # The first BERT checkpoints call a norm's weight and bias gamma and beta.
        self._arrays = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): array
            for name, array in arrays.items()
        }

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def __getitem__(self, name: str) -> np.ndarray:
        array = self.rows(name, slice(None))
        with reading(self._path):
            require_finite({name: array})
        return array

    def rows(self, name: str, chosen: np.ndarray | slice) -> np.ndarray:
        """Some rows in float32. An array of bytes has a scale for each row."""
        rows = self.mapped(name)[chosen].astype(np.float32)
        return rows * self._arrays[name + SCALES][chosen][..., None] if name + SCALES in self else rows

    def check_shape(self, name: str, *sizes: int | None) -> tuple[int, ...]:
        """The shape of an array that must have these sizes, where None is any."""
        array = self.mapped(name)
        if name + SCALES in self:
            self.check_shape(name + SCALES, len(array))
        elif array.dtype.kind in "iub":
            raise ModelError(
                f"{self._path} holds {name} as {array.dtype}. Use the model's unquantised weights."
            )
        if array.ndim != len(sizes) or not all(
            found == (size or max(found, 1)) for found, size in zip(array.shape, sizes, strict=True)
        ):
            raise ModelError(
                f"{self._path} does not have the sizes that the model's settings give: "
                f"{name} has the shape {array.shape}."
            )
        return array.shape

    def mapped(self, name: str) -> np.ndarray:
        """The array as stored, read from disk only where it is touched."""
        if name not in self._arrays:
            raise ModelError(f"{self._path} has no weights named {name}.")
        return self._arrays[name]
