"""Directional sense vectors, with the statistics that go with them, and their saved form."""

import json
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from samesay.storage.arrays import map_arrays, require_finite, save_arrays
from samesay.storage.folders import read_folder, save_folder
from samesay.storage.manifest import Saved, field, require
from samesay.structure.vocabulary import Vocabulary

KIND, FORMAT = "structure", 1

HALF = 64
"""A vector's first half describes the words before it, and its second half the words after it."""

UNIT = 360
"""The length of each half in int8 steps. Whole numbers make every machine agree on a cosine."""


class Tables(NamedTuple):
    """The arrays of a model. Word `w` owns `senses[first_sense[w]:first_sense[w + 1]]`."""

    senses: np.ndarray
    first_sense: np.ndarray
    contexts: np.ndarray
    """For each word, what it says of a word that it precedes (first half) or follows (second half)."""
    rarity: np.ndarray
    """For each word, the negative log of its share of the texts in its script."""
    word_feeling: np.ndarray
    pairs: np.ndarray
    """The sorted `pair_keys` of neighbouring words that the corpus repeats."""
    pair_familiarity: np.ndarray
    pair_feeling: np.ndarray


_TYPES = ("int8", "int32", "int8", "float32", "float32", "int64", "uint8", "float32")


def pair_keys(words: np.ndarray) -> np.ndarray:
    """One number for each word and the next."""
    return words[:-1].astype(np.int64) << 32 | words[1:]


def find_pairs(pairs: np.ndarray, words: np.ndarray) -> np.ndarray:
    """For each word and the next, the position in `pairs`. Position 0 stands for any other pair."""
    keys = pair_keys(words)
    found = np.searchsorted(pairs, keys, side="right") - 1
    return np.where(pairs[found] == keys, found, 0)


@dataclass(frozen=True)
class SenseVectors:
    """All that `structure` knows of a language."""

    vocabulary: Vocabulary
    tables: Tables

    def save(self, folder: Path) -> None:
        vocabulary = {"words": self.vocabulary.words, "piece_costs": self.vocabulary.piece_costs}
        listed = json.dumps(vocabulary, ensure_ascii=False, separators=(",", ":")).encode()
        with save_folder(folder, KIND, FORMAT, {"digest": _digest(listed, self.tables)}) as content:
            (content / "vocabulary.json").write_bytes(listed)
            save_arrays(self.tables._asdict(), content / "tables.safetensors")

    @classmethod
    def load(cls, folder: Path) -> tuple[Self, str]:
        """The vectors, and a digest of their content."""
        return read_folder(folder, KIND, FORMAT, cls._read)

    @classmethod
    def _read(cls, saved: Saved) -> tuple[Self, str]:
        saved.verify()
        listed, digest = (saved.content / "vocabulary.json").read_bytes(), field(saved.details, "digest", str)
        tables = Tables(**map_arrays(saved.content / "tables.safetensors"))
        if saved.checksums is None:
            require(_digest(listed, tables) == digest, "its files do not match their digest")
        vocabulary = Vocabulary(**json.loads(listed))
        _check(tables, len(vocabulary.words))
        return cls(vocabulary, tables), digest


def _digest(vocabulary: bytes, tables: Tables) -> str:
    digest = blake2b(vocabulary, digest_size=8)
    for table in tables:
        digest.update(np.ascontiguousarray(table).data)
    return digest.hexdigest()


def _check(tables: Tables, words: int) -> None:
    """Compiled kernels do not check bounds, so this does."""
    for name, table, kind in zip(Tables._fields, tables, _TYPES, strict=True):
        require(table.dtype == kind, f"{name} holds {table.dtype} instead of {kind}")
    require_finite(tables._asdict())
    first = tables.first_sense
    require(
        first.shape == (words + 1,)
        and first[0] == 0
        and (first[1:] > first[:-1]).all()
        and tables.senses.shape == (first[-1], 2 * HALF)
        and tables.contexts.shape == (words, 2 * HALF)
        and tables.rarity.shape == tables.word_feeling.shape == (words,)
        and tables.pairs.shape == tables.pair_familiarity.shape == tables.pair_feeling.shape
        and tables.pairs.ndim == 1
        and tables.pairs[0] == 0,
        "its tables do not fit its vocabulary",
    )
