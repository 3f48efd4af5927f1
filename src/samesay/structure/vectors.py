"""Directional sense vectors, with the statistics that go with them, and their saved form."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Self

import numpy as np

from samesay.storage.arrays import map_arrays, require_finite, save_arrays
from samesay.storage.folders import read_folder, save_folder
from samesay.storage.manifest import Saved, field, require
from samesay.structure.migration import FORMAT_1_TABLES, migrate
from samesay.structure.tables import Tables, check_tables
from samesay.structure.vocabulary import EDGE, UNKNOWN, Vocabulary

KIND, FORMAT = "structure", 2


@dataclass(frozen=True)
class SenseVectors:
    """All that `structure` has learnt from a corpus."""

    vocabulary: Vocabulary
    tables: Tables

    def save(self, folder: Path) -> None:
        listed = json.dumps({"words": self.vocabulary.words}, ensure_ascii=False, separators=(",", ":"))
        with save_folder(folder, KIND, FORMAT, {"digest": _digest(listed.encode(), self.tables)}) as content:
            (content / "vocabulary.json").write_bytes(listed.encode())
            save_arrays(self.tables._asdict(), content / "tables.safetensors")

    @classmethod
    def load(cls, folder: Path) -> tuple[Self, str]:
        """The vectors, and a digest of their content."""
        return read_folder(folder, KIND, FORMAT, cls._read)

    @classmethod
    def _read(cls, saved: Saved) -> tuple[Self, str]:
        saved.verify()
        listed, digest = (saved.content / "vocabulary.json").read_bytes(), field(saved.details, "digest", str)
        words, arrays = json.loads(listed)["words"], map_arrays(saved.content / "tables.safetensors")
        if saved.checksums is None:
            found = _digest(listed, (arrays[name] for name in FORMAT_1_TABLES))
            require(found == digest, "its files do not match their digest")
        require_finite(arrays)
        require(words[:2] == [EDGE, UNKNOWN], "its vocabulary starts wrongly")
        words, tables = migrate(words, arrays) if saved.format == 1 else (words, Tables(**arrays))
        check_tables(tables, len(words))
        return cls(Vocabulary(words), tables), digest


def _digest(vocabulary: bytes, tables: Iterable[np.ndarray]) -> str:
    digest = blake2b(vocabulary, digest_size=8)
    for table in tables:
        digest.update(np.ascontiguousarray(table).data)
    return digest.hexdigest()
