"""The `structure` measure."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from samesay.errors import InputError
from samesay.measure import Composite, Evidence, Progress, check_aligned
from samesay.parallel import thread_count
from samesay.prepared import Prepared
from samesay.structure.division import DIVISIONS
from samesay.structure.explaining import explain_phrases
from samesay.structure.grid import SENSE
from samesay.structure.keys import text_keys
from samesay.structure.reading import Words, read_words
from samesay.structure.settings import Settings
from samesay.structure.vectors import SenseVectors

DEFAULT_METHOD = "exact"
_TEXTS_AT_ONCE = 20_000


class Structure(Composite):
    """How alike two texts are built: their phrases, matched by context, and their feeling."""

    threads: int

    def __init__(
        self,
        vectors: SenseVectors,
        name: str,
        digest: str,
        method: str | None = None,
        threads: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.method = method or DEFAULT_METHOD
        if self.method not in DIVISIONS:
            raise InputError(f"'{name}' has no method {method!r}. Choose from: {', '.join(DIVISIONS)}.")
        self.vectors, self.name = vectors, name
        self.threads = thread_count(threads)
        self.settings = Settings(*map(float, settings or Settings()))
        self.options = {} if self.method == DEFAULT_METHOD else {"method": self.method}
        tag = blake2b(f"{digest}{self.settings}".encode(), digest_size=6).hexdigest()
        self.identity = f"structure/{self.method}/{tag}"

    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        parts = []
        for start in range(0, len(texts) or 1, _TEXTS_AT_ONCE):
            batch = texts[start : start + _TEXTS_AT_ONCE]
            parts.append(self.prepare_words(Words.of(batch, self.vectors)))
            progress(len(batch))
        return Prepared.concatenate(parts)

    def prepare_words(self, words: Words) -> Prepared:
        """The part of `prepare` that depends on the settings."""
        prepared = read_words(words, self.vectors.tables, self.settings)
        everyone = np.arange(len(prepared))
        own_worth, _ = self._worths(prepared, prepared, everyone, everyone)
        return replace(
            prepared, fixed={**prepared.fixed, "worth": np.maximum(own_worth, 1e-9).astype(np.float32)}
        )

    def _worths(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        senses = self.vectors.tables.senses
        return DIVISIONS[self.method].worths(left, right, rows, columns, senses, self.settings, self.threads)

    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]:
        ours, theirs = self._worths(left, right, rows, columns)
        ours, theirs = ours / left.fixed["worth"][rows], theirs / right.fixed["worth"][columns]
        gap = np.abs(left.fixed["feeling"][rows] - right.fixed["feeling"][columns])
        phrases = 2 * ours * theirs / np.maximum(ours + theirs, 1e-9)
        return {"phrases": np.minimum(phrases, 1), "feeling": 1 - gap / 2}

    def _combine(self, found: dict[str, np.ndarray]) -> np.ndarray:
        return found["phrases"] * (1 - self.settings.feeling * (1 - found["feeling"]))

    def _explain(self, left: str, right: str, prepared: Prepared) -> Evidence:
        pair = (prepared, prepared, np.array([0]), np.array([1]))
        scores, found = self._breakdown(*pair)
        phrases = float(found["phrases"][0])
        # The phrases of each text account for half.
        ours, theirs = (phrases / 2 / worth[0] if worth[0] else 0.0 for worth in self._worths(*pair))
        division = DIVISIONS[self.method]
        evidence = explain_phrases(
            (left, right), prepared, (ours, theirs), division, self.vectors, self.settings
        )
        return replace(evidence, parts={**evidence.parts, "feeling": float(scores[0]) - phrases})

    def check_prepared(self, prepared: Prepared) -> None:
        check_aligned(prepared, *prepared.ragged)
        senses = prepared.ragged["words"].values[:, SENSE].view(np.uint32)
        if senses.max(initial=0) >= len(self.vectors.tables.senses):
            raise InputError("it has a word that its model lacks")

    def keys(self, prepared: Prepared) -> np.ndarray:
        return text_keys(prepared, self.vectors.tables.senses, self.settings)
