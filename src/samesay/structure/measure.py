"""The `structure` measure."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from samesay.errors import InputError
from samesay.measure import Composite, Evidence, Progress, Thresholds, check_aligned
from samesay.parallel import runs_within, thread_count
from samesay.prepared import Prepared
from samesay.structure import alignment
from samesay.structure.batching import Aligner
from samesay.structure.explaining import Phrase, aligned_phrases, describe
from samesay.structure.keys import text_keys
from samesay.structure.reading import Reading
from samesay.structure.settings import Settings
from samesay.structure.tone import LEVELS, TONES, agreements, moods_digest
from samesay.structure.vectors import SenseVectors

_CHARACTERS_AT_ONCE = 500_000


class Structure(Composite):
    """How alike two texts are built: their slots and phrases, in the best alignment, and their tone."""

    method = "exact"
    thresholds = Thresholds(cluster=0.18)
    threads: int

    def __init__(
        self,
        vectors: SenseVectors,
        name: str,
        digest: str,
        threads: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.vectors, self.name = vectors, name
        self.threads = thread_count(threads)
        self.settings = Settings(*map(float, settings or Settings()))
        self.options = {} if self.method == Structure.method else {"method": self.method}
        tag = blake2b(f"{digest}{moods_digest()}{self.settings}".encode(), digest_size=6).hexdigest()
        self.identity = f"structure/{self.method}/{tag}"

    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        parts = []
        for run in runs_within(map(len, texts), _CHARACTERS_AT_ONCE) or [slice(0)]:
            parts.append(self.prepare_reading(Reading.of(texts[run], self.vectors)))
            progress(len(parts[-1]))
        return Prepared.concatenate(parts)

    def prepare_reading(self, reading: Reading) -> Prepared:
        """The part of `prepare` that depends on the settings."""
        prepared = reading.prepared(self.vectors.tables, self.settings)
        worths = alignment.own_worths(prepared.ragged["weights"], self.settings)
        return replace(prepared, fixed={**prepared.fixed, "worth": worths.astype(np.int32)})

    def _worths(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """What the matches of each pair are worth to both texts together: in order, and in any order."""
        aligner = Aligner(self.vectors.tables.senses, self.settings, self.threads)
        return aligner.worths(left, right, rows, columns)

    def _frame_parts(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        """What the phrases in order add to the score, and what the moved ones do."""
        in_order, in_any_order = self._worths(left, right, rows, columns)
        wholes = np.maximum(left.fixed["worth"][rows] + right.fixed["worth"][columns], 1)
        return np.stack([in_order, self.settings.moved * (in_any_order - in_order)]) / wholes

    def _agreements(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        ours, theirs = left.fixed["tones"].take(rows, axis=0), right.fixed["tones"].take(columns, axis=0)
        return agreements(ours, theirs, self.settings)

    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]:
        pair = left, right, rows, columns
        return {"phrases": self._frame_parts(*pair).sum(0), "tone": self._agreements(*pair).prod(0)}

    def _combine(self, found: dict[str, np.ndarray]) -> np.ndarray:
        return found["phrases"] * found["tone"]

    def _phrases(self, prepared: Prepared) -> list[Phrase]:
        """The matched phrases of the texts at positions 0 and 1."""
        return aligned_phrases(prepared, self.vectors.tables, self.settings)

    def _parts(self, prepared: Prepared) -> dict[str, float]:
        pair = prepared, prepared, np.array([0]), np.array([1])
        in_order, moved = self._frame_parts(*pair)[:, 0].tolist()
        parts = {"phrases in order": in_order, "moved phrases": moved}
        for tone, kept in zip(TONES, self._agreements(*pair)[:, 0].tolist(), strict=True):
            parts[tone] = sum(parts.values()) * (kept - 1)
        return parts

    def _explain(self, left: str, right: str, prepared: Prepared) -> Evidence:
        (name, first), *others = self._parts(prepared).items()
        parts = {name: first} | {name: share for name, share in others if share}
        return describe((left, right), prepared, self._phrases(prepared), parts, self.vectors.tables)

    def check_prepared(self, prepared: Prepared) -> None:
        check_aligned(prepared, *prepared.ragged)
        if prepared.ragged["senses"].values.view(np.uint32).max(initial=0) >= len(self.vectors.tables.senses):
            raise InputError("it has a word that its model lacks")
        if prepared.fixed["tones"].max(initial=0) > LEVELS:
            raise InputError("it has a tone out of range")

    def keys(self, prepared: Prepared) -> np.ndarray:
        return text_keys(prepared, self.vectors.tables.senses, self.settings)
