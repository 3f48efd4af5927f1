"""An encoder's weights, by name, whatever prefix and number type they were saved with."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from samesay.errors import ModelError
from samesay.files.arrays import map_arrays

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"


class Weights:
    def __init__(self, path: Path) -> None:
        try:
            arrays = map_arrays(path)
        except SafetensorError as error:
            raise ModelError(f"{path} is damaged: {error}") from error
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
        return self.mapped(name).astype(np.float32)

    def mapped(self, name: str) -> np.ndarray:
        """The array as stored, read from disk only where it is touched."""
        if name not in self._arrays:
            raise ModelError(f"{self._path} has no weights named {name}.")
        return self._arrays[name]
