"""A vector for every morpheme, whether Word2Vec saw it or not."""

import json
from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b, sha256, shake_128
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors import safe_open

from samesay.atomic import atomic_file
from samesay.encoders.pooling import unit
from samesay.storage.arrays import map_arrays, require_finite, save_arrays
from samesay.storage.folders import reading
from samesay.storage.manifest import require

PADDING = 0


class WordVectors:
    def __init__(self, words: Sequence[str], table: np.ndarray) -> None:
        """`table` has zeros for `PADDING`, then a row for each word, at most of unit length."""
        if table.ndim != 2 or len(table) != len(words) + 1:
            raise ValueError(f"{len(words):,} words cannot have vectors of shape {table.shape}")
        self.words, self.table, self.width = words, table, table.shape[1]
        self._rows = {word: row for row, word in enumerate(words, 1)}

    @classmethod
    def open(cls, path: Path) -> Self:
        with reading(path), safe_open(path, "np") as file:
            require_finite(arrays := map_arrays(path))
            require(arrays["table"].dtype.kind == "f", "its vectors are whole numbers")
            return cls(json.loads(file.metadata()["words"]), arrays["table"])

    def save(self, path: Path) -> None:
        with atomic_file(path) as draft:
            save_arrays({"table": self.table}, draft, {"words": json.dumps(self.words, ensure_ascii=False)})

    @cached_property
    def digest(self) -> str:
        digest = sha256(" ".join(self.words).encode())
        digest.update(self.table.data)
        return digest.hexdigest()

    def codes(self, forms: Sequence[str]) -> np.ndarray:
        """A known word's row, and for an unknown one a negative hash."""
        return np.array([self._rows.get(form) or _hash(form) for form in forms], np.int64)

    def look_up(self, codes: np.ndarray) -> torch.Tensor:
        """An unknown word gets a direction drawn from its hash, so it matches itself and nothing else."""
        # Torch widens float16 several times as fast as NumPy.
        vectors = torch.from_numpy(self.table[np.maximum(codes, PADDING)]).float()
        if unknown := codes[codes < 0].tolist():
            noise = b"".join(shake_128(str(code).encode()).digest(self.width) for code in unknown)
            vectors.numpy()[codes < 0] = unit(np.frombuffer(noise, np.uint8).reshape(-1, self.width) - 127.5)
        return vectors


def _hash(form: str) -> int:
    return -1 - int.from_bytes(blake2b(form.encode(), digest_size=7).digest())
